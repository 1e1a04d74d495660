"""The worker that plays logs."""
