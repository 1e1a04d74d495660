"""Commands that start, watch or stop a run."""
