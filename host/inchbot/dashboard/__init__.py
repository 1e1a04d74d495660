"""`inchbot dashboard`. The page sends orders, workers obey and post, and the page only draws."""
