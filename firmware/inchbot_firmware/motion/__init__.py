"""Ways of moving that the modes share. Each steers the `Run` that it is given."""
