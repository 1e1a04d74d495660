"""The default learner. Start with learner.py; docs/learner.md explains each part."""
