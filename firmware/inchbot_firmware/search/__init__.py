"""Looking for a fast stride. This is arithmetic alone: `motion/` plays what it proposes."""
