"""Commands that solve, measure and compare, and need no robot."""
