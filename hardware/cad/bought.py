"""Stand-ins for the bought parts: true where they meet a printed part, rough elsewhere."""

from build123d import Part, Rot, Torus

from hardware.cad import arm, chassis, wheels
from hardware.cad.shapes import Point3, about, along, box, cut, join, rod, rod_y, rod_z, taper_y
from hardware.cad.sizes import (
    AXLE,
    BATTERY,
    BOARD,
    CASE,
    DECK_TOP,
    FIT,
    HORN,
    PANEL,
    PLASTIC,
    SCREW,
    SENSOR,
    SIDE,
)

BOARD_TOP = chassis.BOARD_Z + BOARD.size_mm[2]
PLUG_TOP = BOARD_TOP + 16
SPLINE_TOP = -HORN.face_mm + 1.3
SCREW_CORE = SCREW.diameter_mm * 0.75  # screws are drawn without the thread, which cuts its way


def servo() -> Part:
    """Its shaft is on the y axis and points right; the face of its tabs is at y = 0."""
    middle, width = -CASE.shaft_offset_mm, about(0, CASE.width_mm)
    body = join(
        box(about(middle, CASE.length_mm), (-1.8, CASE.base_mm), width),
        box(about(middle, CASE.tab_span_mm), (0, CASE.tab_mm), width),
        taper_y((-6, 0), (-CASE.top_mm, 0), (5, CASE.width_mm - 0.6)),
        rod_y((0, 0), (SPLINE_TOP, 0), CASE.spline_mm),
    )
    return cut(
        body,
        *(rod_y((x, 0), (0, CASE.tab_mm), SCREW.diameter_mm + 0.2) for x in arm.TAB_HOLES),
        rod_y((0, 0), (SPLINE_TOP, SPLINE_TOP + SCREW.length_mm), FIT.pilot_mm),
    )


def horn() -> Part:
    """In the servo's axes."""
    blade = (-HORN.face_mm, -HORN.face_mm + HORN.thickness_mm)
    body = join(
        taper_y((0, HORN.reach_mm), blade, (HORN.hub_mm - 1, HORN.tip_mm)),
        rod_y((0, 0), (blade[0], -CASE.top_mm - 0.8), HORN.hub_mm),
    )
    return cut(
        body,
        rod_y((0, 0), (SPLINE_TOP, 0), CASE.spline_mm + 0.05),
        rod_y((0, 0), blade, SCREW.diameter_mm + 0.3),
        *(rod_y((x, 0), blade, FIT.pilot_mm) for x in arm.HORN_SCREWS),
    )


def screw(seat: Point3, inward: Point3) -> Part:
    """`seat` is the middle of the head's underside."""
    return join(
        rod(seat, along(seat, inward, -SCREW.head_mm[1]), SCREW.head_mm[0]),
        rod(seat, along(seat, inward, SCREW.length_mm), SCREW_CORE),
    )


def o_ring(x: float, y: float, outer_radius: float) -> Part:
    cord = AXLE.cord_mm / 2
    # Stretching thins the cord a little.
    return (Rot(X=90) * Torus(outer_radius - cord, cord - 0.03)).translate((x, y, 0))


def bearing(side: int) -> Part:
    """Side 1 is the left, and -1 the right."""
    y = (side * wheels.BEARING_Y[0], side * wheels.BEARING_Y[1])
    outside = AXLE.bearing_mm[0] - 0.05  # so that a fit of zero is no overlap of facets
    return cut(rod_y((0, 0), y, outside), rod_y((0, 0), y, AXLE.diameter_mm + 0.02))


def sensor() -> Part:
    side, y = about(0, SENSOR.side_mm), (wheels.MODULE_FRONT, wheels.MODULE_BACK)
    module = join(box(side, y, side), box(about(0, 4), (y[0] - SENSOR.chip_mm, y[0]), about(0, 5)))
    holes = wheels.MODULE_SCREWS + wheels.MODULE_PEGS
    return cut(module, *(rod_y(at, y, SENSOR.hole_mm) for at in holes))


def switch() -> Part:
    (x, z), (width, height) = chassis.SWITCH_AT, PANEL.switch_mm
    return join(
        box(about(x, width - 0.2), (-SIDE, -SIDE + 10), about(z, height - 0.2)),
        box(about(x, 15), (-SIDE - 1.5, -SIDE), about(z, 10.5)),
        box(about(x, 10), (-SIDE - 4, -SIDE), about(z, 6)),
        *(box(about(lug, 0.6), (-SIDE, -SIDE + 16), about(z, 3.5)) for lug in about(x, 7)),
    )


def button() -> Part:
    at, inside = chassis.BUTTON_AT, -SIDE + PLASTIC.wall_mm
    return join(
        rod_y(at, (inside, inside + 13), 9.5),
        rod_y(at, (-SIDE - 4.5, inside), PANEL.button_mm),
        rod_y(at, (-SIDE - 10, inside), 5.5),
    )


def button_nut() -> Part:
    y = (-SIDE - 2, -SIDE)
    return cut(rod_y(chassis.BUTTON_AT, y, 10), rod_y(chassis.BUTTON_AT, y, PANEL.button_mm + 0.1))


def battery() -> Part:
    (rear, front), (_, width, height) = chassis.BATTERY_X, BATTERY.size_mm
    pitch, middle = (width - 3) / 4, DECK_TOP + height / 2
    tray = cut(
        box((rear, front), about(0, width), (DECK_TOP, DECK_TOP + height)),
        box((rear + 2, front - 2), about(0, width - 3), (middle, DECK_TOP + height)),
    )
    rows = ((n - 1.5) * pitch for n in range(4))
    cells = (rod((rear + 4, y, middle), (front - 4, y, middle), pitch - 1) for y in rows)
    return join(tray, *cells)


def perfboard() -> Part:
    z = (chassis.BOARD_Z, BOARD_TOP)
    sheet = box(chassis.BOARD_X, about(0, BOARD.size_mm[1]), z)
    return cut(sheet, *(rod_z(at, z, SCREW.diameter_mm + 0.3) for at in chassis.BOARD_SCREWS))


def pico() -> Part:
    """On its sockets, with the USB port to the rear."""
    rear, z = chassis.BOARD_X[0] + 4, BOARD_TOP + 11
    length = (rear, rear + 51)
    return join(
        box(length, about(0, 21), (z, z + 1)),
        box((rear - 1.3, rear + 4.5), about(0, 8), (z + 1, z + 3.7)),
        box(about(rear + 27, 7), about(0, 7), (z + 1, z + 2)),
        *(box(length, about(y, 2.5), (BOARD_TOP, z)) for y in about(0, 17.78)),
    )


def components() -> Part:
    """The tall ones: capacitor, screw terminal and the plugs of the servos and the sensor."""
    front = chassis.BOARD_X[1]
    return join(
        rod_z((front - 8.3, -1.3), (BOARD_TOP, BOARD_TOP + 13), 8),
        box(about(front - 20, 10), about(19, 2.5), (BOARD_TOP, PLUG_TOP)),
        box(about(front - 8.3, 8), (-19, -9), (BOARD_TOP, BOARD_TOP + 10)),
        *(box(about(front - 8.3, 7.6), about(y, 2.5), (BOARD_TOP, PLUG_TOP)) for y in (9, 14)),
    )
