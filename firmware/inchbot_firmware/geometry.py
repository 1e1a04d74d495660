"""The reference robot. Generated from dimensions.toml by `python -m hardware`."""

# Pulse widths at gx's first and last position, then at gy's. Towards the last position gx
# reaches the foot forward and gy lifts it.
LIMITS_US = (1145, 1855, 1145, 1855)
COUNTS_PER_M = 32595
RATED_US_PER_S = 6660  # a servo's top speed with no load
