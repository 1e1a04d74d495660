"""Commands that find, flash and set up a robot."""
