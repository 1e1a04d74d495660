"""The worker that runs a robot. Calls go one way: from `controls` down to `session`."""
