"""Commands that make a policy, or move one to or from a robot."""
