"""A robot's twin: the fast model, with its parameters fitted to what the robot's wheel showed."""
