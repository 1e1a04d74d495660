"""The default learner. docs/learner.md explains it, and learner.py joins the parts."""
