"""The wheels, and the bracket that holds the sensor over the magnet in the left one."""

import math

from build123d import Part, Plane

from hardware.cad.shapes import about, box, cut, join, ring_groove, rod, rod_y
from hardware.cad.sizes import (
    AXLE,
    CHASSIS,
    DECK_TOP,
    FIT,
    SCREW,
    SCREW_CLEARANCE,
    SENSOR,
    SIDE,
    WHEEL,
)

# Each _Y is on the left side, from the inner face to the outer.
RIM_Y = about(WHEEL.track_mm / 2, WHEEL.width_mm)
BEARING_Y = (RIM_Y[0] - 8 - AXLE.bearing_mm[1], RIM_Y[0] - 8)
HUB_Y = (BEARING_Y[1] + 1.2, RIM_Y[0])
SET_SCREW_Y = sum(HUB_Y) / 2
MAGNET_Y = (RIM_Y[1] - SENSOR.magnet_mm[1], RIM_Y[1])
AXLE_Y = (MAGNET_Y[0] - 1.5 - AXLE.length_mm, MAGNET_Y[0] - 1.5)

# The sensor's module faces the magnet, and the bracket's plate stands behind it.
MODULE_FRONT = RIM_Y[1] + SENSOR.air_gap_mm + SENSOR.chip_mm
MODULE_BACK = MODULE_FRONT + SENSOR.thickness_mm
PLATE_Y = (MODULE_BACK + 2.4, MODULE_BACK + 5)
_CORNER = SENSOR.hole_pitch_mm / 2
MODULE_SCREWS = ((_CORNER, _CORNER), (-_CORNER, -_CORNER))
MODULE_PEGS = ((_CORNER, -_CORNER), (-_CORNER, _CORNER))
BRACKET_X = (WHEEL.radius_mm + 3, WHEEL.radius_mm + 15)
BRACKET_TOP = DECK_TOP + SCREW.length_mm - CHASSIS.thickness_mm
BRACKET_SCREWS = tuple((sum(BRACKET_X) / 2, y) for y in (SIDE + 5, PLATE_Y[0] - 5))
GAP_TRAVEL = 1.0  # how far the bracket slides each way


def _left_wheel(bore_end: float) -> Part:
    rim = WHEEL.radius_mm - AXLE.cord_mm / 2
    body = join(
        rod_y((0, 0), RIM_Y, 2 * rim + 0.4),
        rod_y((0, 0), HUB_Y, 10),
        # Narrow enough to touch only the bearing's inner ring.
        rod_y((0, 0), (BEARING_Y[1] + AXLE.play_mm, HUB_Y[0]), AXLE.diameter_mm + 1.8),
    )
    spread = (5 + rim - AXLE.cord_mm / 2) / 2
    windows = (
        rod_y((spread * math.sin(turn), spread * math.cos(turn)), RIM_Y, spread * 0.8)
        for turn in (math.tau * (n + 0.5) / 6 for n in range(6))
    )
    return cut(
        body,
        ring_groove(WHEEL.track_mm / 2, WHEEL.radius_mm, AXLE.cord_mm),
        rod_y((0, 0), (0, bore_end), AXLE.diameter_mm + FIT.snug_mm),
        rod((0, SET_SCREW_Y, 0), (0, SET_SCREW_Y, 6), FIT.pilot_mm),
        *windows,
    )


def encoder_wheel() -> Part:
    """The bore is blind, which keeps the steel axle back from the magnet."""
    return cut(_left_wheel(AXLE_Y[1]), rod_y((0, 0), MAGNET_Y, SENSOR.magnet_mm[0] + FIT.snug_mm))


def plain_wheel() -> Part:
    return _left_wheel(RIM_Y[1]).mirror(Plane.XZ)


def sensor_bracket() -> Part:
    half, shank = SENSOR.side_mm / 2, SCREW_CLEARANCE
    body = join(
        box((-half - 2, BRACKET_X[1]), PLATE_Y, (DECK_TOP, half)),
        box(BRACKET_X, (SIDE + GAP_TRAVEL + 0.2, PLATE_Y[0]), (DECK_TOP, BRACKET_TOP)),
        *(rod_y(at, (MODULE_BACK, PLATE_Y[0]), 4.6) for at in MODULE_SCREWS + MODULE_PEGS),
        *(
            rod_y(at, (MODULE_FRONT, MODULE_BACK), SENSOR.hole_mm - FIT.snug_mm)
            for at in MODULE_PEGS
        ),
    )
    foot = (DECK_TOP, BRACKET_TOP)
    return cut(
        body,
        box(about(0, SENSOR.side_mm - 2), PLATE_Y, about(0, SENSOR.hole_pitch_mm - 5.4)),
        box((half + 3, BRACKET_X[1]), PLATE_Y, (0, half)),
        *(rod_y(at, (MODULE_BACK, PLATE_Y[1]), FIT.pilot_mm) for at in MODULE_SCREWS),
        *(box(about(x, shank), about(y, shank + 2 * GAP_TRAVEL), foot) for x, y in BRACKET_SCREWS),
    )
