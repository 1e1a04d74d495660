"""Running the user's own learner. docs/own-learner.md describes what its file defines."""
