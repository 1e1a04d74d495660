"""The way each cable takes with the arm at its horn angles, and the ties that hold it there."""

import numpy as np
from build123d import Edge, Part
from trimesh import Trimesh

from hardware.cad import arm, chassis, wheels
from hardware.cad.bought import BOARD_TOP, PLUG_TOP
from hardware.cad.shapes import Array, Point3, Span, about, box, cut, tube
from hardware.cad.sizes import ARM, CASE, DECK_TOP, SIDE

RADIUS = 1.1
ARM_EDGE = arm.MOUNT_WIDTH / 2


def _into_plug(y: float) -> list[Point3]:
    x = chassis.BOARD_X[1] - 8.3
    return [(x + 9, y, PLUG_TOP + 8), (x, y, PLUG_TOP + 1.2)]


def routes(upper_arm: Array) -> dict[str, list[Point3]]:
    """The points that each cable passes through, given the matrix that places the upper arm."""
    x, z = ARM.shoulder_mm
    outlet = CASE.length_mm / 2 - CASE.shaft_offset_mm + 1.2  # from the shaft, near the base
    edge_y, elbow = sum(arm.thickness(arm.ELBOW_Y)) / 2, ARM.upper_arm_mm
    on_arm = [
        (elbow + outlet, arm.ELBOW_Y + CASE.base_mm - 4, 0),
        (elbow + outlet + 2, 12, 8),
        (elbow - 6, 4, ARM_EDGE + 3),
        (arm.TIE_X + 6, edge_y, ARM_EDGE + 1.4),
        (arm.TIE_X - 3, edge_y, ARM_EDGE + 1.4),
    ]
    placed = [(a, b, c) for a, b, c, _ in (np.c_[on_arm, np.ones(5)] @ upper_arm.T).tolist()]
    # It spans the cells in a free arch, which gives as the shoulder turns.
    arch = [(x + 2, -3, z + 20), (x - 35, 3, z + 36)]
    rear_tie, front_tie = chassis.RAIL_TIES
    rail = [
        (float(along), sum(chassis.RAIL_Y) / 2, chassis.RAIL_TOP + 1.6)
        for along in np.linspace(front_tie + 4, rear_tie - 4, 9)
    ]
    shoulder = [(x, SIDE - 4, z + outlet), (x - 5, SIDE + 2, z + 11), (x - 10, SIDE + 3, z - 4)]
    front, (switch_x, switch_z) = chassis.BOARD_X[1], chassis.SWITCH_AT
    return {
        "shoulder servo lead": [
            *shoulder,
            *rail,
            (rear_tie - 15, SIDE - 3, BOARD_TOP),
            *_into_plug(14),
        ],
        "elbow servo lead": placed + arch + _into_plug(9),
        "sensor wires": [
            (7, wheels.MODULE_BACK + 1.2, 0),
            (9, wheels.PLATE_Y[1] + 4, 4),
            (20, wheels.PLATE_Y[1], 20),
            (front - 20, SIDE, PLUG_TOP + 7),
            (front - 20, 19, PLUG_TOP + 1.2),
        ],
        "switch wires": [
            (switch_x, -SIDE + 18, switch_z),
            (switch_x + 10, -6, switch_z + 2),
            (front + 3, -10, BOARD_TOP - 7),
            (front + 4, -14, BOARD_TOP + 3),
            (front - 3, -14, BOARD_TOP + 5),
        ],
    }


def path(route: list[Point3]) -> Edge:
    return Edge.make_spline(list(route))


def cable(route: list[Point3]) -> Trimesh:
    curve = path(route)
    return tube([tuple(curve @ float(at)) for at in np.linspace(0, 1, 60)], RADIUS)


def _tie(x: float, y: Span, z: Span) -> Part:
    outside = box(about(x, 2.5), (y[0] - 1, y[1] + 1), (z[0] - 1, z[1] + 1))
    return cut(outside, box(about(x, 2.5), y, z))


def ties() -> list[tuple[str, Part]]:
    """Each tie, with the frame that it moves in."""
    rail = about(sum(chassis.RAIL_Y) / 2, 3.2), (DECK_TOP + 3.5, chassis.RAIL_TOP + 3.2)
    return [
        *(("chassis", _tie(x, *rail)) for x in chassis.RAIL_TIES),
        ("upper_arm", _tie(arm.TIE_X, arm.thickness(arm.ELBOW_Y), (4.5, ARM_EDGE + 2.8))),
    ]
