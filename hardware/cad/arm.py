"""The two links. Each lies along x from its own pivot, at its true y.

Both shafts point to the robot's right, so a longer pulse raises either joint's angle.
"""

from build123d import Part

from hardware.cad.shapes import Span, about, box, cut, join, ring_groove, rod_y, taper_y
from hardware.cad.sizes import ARM, AXLE, CASE, FIT, HORN, PLASTIC, SCREW_CLEARANCE, SIDE, Fit

# The face of each servo's tabs. A link's inner face is one horn further to the right.
SHOULDER_Y = SIDE - CASE.base_mm
ELBOW_Y = SHOULDER_Y - HORN.face_mm + HORN.thickness_mm
FOREARM_Y = ELBOW_Y - HORN.face_mm + HORN.thickness_mm

TAB_HOLES = about(-CASE.shaft_offset_mm, CASE.hole_pitch_mm)  # along a servo, from its shaft
HORN_SCREWS = (HORN.reach_mm - 8, HORN.reach_mm - 2)  # along a link, from its pivot
FOOT_RINGS = (-4.0, 4.0)  # either side of the robot's middle, so that it pulls straight
MOUNT_WIDTH = CASE.width_mm + 6  # of the plastic round a servo
HUB = HORN.hub_mm + 7  # the width of a link at its pivot
TIE_X = HORN.reach_mm + 8  # of the cable tie on the upper arm


def thickness(inner_y: float) -> Span:
    """The y that a link or wall takes up, given its left face."""
    return inner_y - PLASTIC.link_mm, inner_y


def servo_seat(shaft_x: float, y: Span, fit: Fit = FIT) -> list[Part]:
    """A window for the gear housing and two pilot holes. The cable never has to pass through."""
    length, width = CASE.length_mm + fit.loose_mm, CASE.width_mm + fit.loose_mm
    window = box(about(shaft_x - CASE.shaft_offset_mm, length), y, about(0, width))
    return [window, *(rod_y((shaft_x + x, 0), y, fit.pilot_mm) for x in TAB_HOLES)]


def _horn_seat(inner_y: float) -> list[Part]:
    """Horns differ, so the pocket is long and the screws pass through a slot."""
    through = thickness(inner_y)
    pocket = taper_y(
        (0, HORN.reach_mm + 2),
        (inner_y - HORN.thickness_mm, inner_y),
        (HORN.hub_mm + FIT.loose_mm, HORN.tip_mm + FIT.loose_mm),
    )
    slot = (HORN_SCREWS[0] - 1.5, HORN_SCREWS[1] + 1.5)
    return [
        pocket,
        rod_y((0, 0), through, HORN.hub_mm - 1.6),
        taper_y(slot, through, (SCREW_CLEARANCE, SCREW_CLEARANCE)),
    ]


def upper_arm() -> Part:
    y = thickness(ELBOW_Y)
    plate = taper_y((0, ARM.upper_arm_mm + TAB_HOLES[0]), y, (HUB, MOUNT_WIDTH))
    mount = taper_y(
        (ARM.upper_arm_mm + TAB_HOLES[0], ARM.upper_arm_mm + TAB_HOLES[1] - 3),
        y,
        (MOUNT_WIDTH, MOUNT_WIDTH),
    )
    tie_slot = box(about(TIE_X, 3.2), y, (3, 5))
    return cut(join(plate, mount), *servo_seat(ARM.upper_arm_mm, y), *_horn_seat(ELBOW_Y), tie_slot)


def forearm() -> Part:
    """The foot is a peg that reaches back to the robot's middle and carries two O-rings."""
    y, foot = thickness(FOREARM_Y), (ARM.forearm_mm, 0)
    peg = 2 * ARM.foot_radius_mm - AXLE.cord_mm + 0.2
    body = join(
        taper_y((0, ARM.forearm_mm), y, (HUB, peg)), rod_y(foot, (y[0], FOOT_RINGS[1] + 3.2), peg)
    )
    grooves = (
        ring_groove(at, ARM.foot_radius_mm, AXLE.cord_mm).translate((ARM.forearm_mm, 0, 0))
        for at in FOOT_RINGS
    )
    return cut(body, *grooves, *_horn_seat(FOREARM_Y))
