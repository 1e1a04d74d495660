"""A small print that tries every fit at three sizes, with a tongue that sets the air gap."""

from build123d import Axis, Part
from msgspec.structs import astuple

from hardware.cad.arm import MOUNT_WIDTH, servo_seat
from hardware.cad.shapes import about, box, cut, join, rod_z, teardrop_y
from hardware.cad.sizes import AXLE, CASE, FIT, SENSOR, Fit

STEP_MM = 0.15  # between the holes of one lane and the next
THICKNESS = 3.0
LANES = (-MOUNT_WIDTH, 0.0, MOUNT_WIDTH)  # the y of each row of holes
EDGE_X = -CASE.tab_span_mm / 2 - 3
WALL_X = (CASE.tab_span_mm / 2 + 9, CASE.tab_span_mm / 2 + 9 + AXLE.bearing_mm[1])


def _holes(lane: float, notches: int) -> list[Part]:
    """One notch marks the tight lane, two the sizes in dimensions.toml, three the wide lane."""
    fit = Fit(*(size + (notches - 2) * STEP_MM for size in astuple(FIT)))
    through = (0, THICKNESS)
    seat = servo_seat(CASE.shaft_offset_mm, through, fit)
    # Upright, as in the chassis: a hole prints to another size on its side.
    bearing = teardrop_y((0, THICKNESS + 6), WALL_X, AXLE.bearing_mm[0] + fit.snug_mm)
    holes = [
        *(hole.rotate(Axis.X, 90) for hole in seat),
        bearing.rotate(Axis.Z, -90),
        rod_z((WALL_X[0] - 5, -5), through, AXLE.diameter_mm + fit.snug_mm),
        rod_z((WALL_X[0] - 5, 3), through, SENSOR.magnet_mm[0] + fit.snug_mm),
        *(
            box((EDGE_X, EDGE_X + 1.5), about(3 * n - 1.5 * (notches - 1), 1.5), through)
            for n in range(notches)
        ),
    ]
    return [hole.translate((0, lane, 0)) for hole in holes]


def fit_gauge() -> Part:
    width = about(0, 3 * MOUNT_WIDTH)
    body = join(
        box((EDGE_X, WALL_X[1]), width, (0, THICKNESS)),
        box(WALL_X, width, (0, THICKNESS + AXLE.bearing_mm[0] + 5)),
        box(about(-8, 8), (width[1], width[1] + 26), (0, SENSOR.air_gap_mm)),
    )
    return cut(body, *(hole for n, lane in enumerate(LANES, 1) for hole in _holes(lane, n)))
