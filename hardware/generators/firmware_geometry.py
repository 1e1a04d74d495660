"""The firmware's geometry.py, since a board cannot read dimensions.toml."""

from hardware import FOLDER
from inchbot_sim.bodies.build import Build
from inchbot_sim.dimensions import DIMENSIONS

TARGET = FOLDER.parent / "firmware" / "inchbot_firmware" / "geometry.py"


def source() -> str:
    wheel, servo = DIMENSIONS.wheel, DIMENSIONS.servo
    return f'''\
"""The reference robot. Generated from dimensions.toml by `python -m hardware`."""

# Pulse widths at gx's first and last position, then at gy's. Towards the last position gx
# reaches the foot forward and gy lifts it.
LIMITS_US = {Build().limits_us()}
COUNTS_PER_M = {round(wheel.encoder_counts * 1000 / wheel.circumference_mm)}
RATED_US_PER_S = {round(servo.speed_deg_s * servo.us_per_deg)}  # a servo's top speed with no load
'''


def write() -> None:
    TARGET.write_text(source(), encoding="utf-8", newline="\n")
