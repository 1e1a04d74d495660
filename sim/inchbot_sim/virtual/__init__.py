"""The virtual robot: the shipped firmware on simulated electronics and a simulated body."""
