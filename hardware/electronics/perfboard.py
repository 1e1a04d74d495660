"""Where each lead of the Pico build goes on the perfboard, and the wires that join them.

A hole is (column, row): columns count from the robot's rear, rows from its right.
"""

from hardware.electronics.circuit import PICO_EDGE
from inchbot_firmware.boards import BOARDS

Hole = tuple[int, int]
COLUMNS, ROWS = 24, "ABCDEFGHIJKLMNOPQR"


def pico_hole(pin: int) -> Hole:
    """Pins 1 to 20 run towards the nose, and 21 to 40 back along the other edge."""
    return (pin, 6) if pin <= 20 else (41 - pin, 13)


def _signal(setting: str) -> Hole:
    return pico_hole(PICO_EDGE[BOARDS["RP2040"].pins[setting]])


VSYS, GROUND, LOGIC, NEAR_GROUND = (pico_hole(pin) for pin in (39, 38, 36, 18))
# The hole of each lead of each part.
PARTS: dict[str, dict[str, Hole]] = {
    "battery": {"+": (23, 5), "−": (23, 3)},
    "C1": {"+": (23, 9), "−": (24, 9)},
    "elbow": {"S": (22, 13), "+": (23, 13), "−": (24, 13)},
    "shoulder": {"S": (22, 15), "+": (23, 15), "−": (24, 15)},
    "U1": {"OUT": (6, 17), "IN": (7, 17), "GND": (8, 17)},
    "C2": {"1": (7, 15), "2": (8, 15)},
    "C3": {"1": (3, 17), "2": (1, 17)},
    "D1": {"band": (1, 15), "2": (5, 15)},
    "R1": {"1": (14, 15), "2": (10, 15)},
    "R2": {"1": (10, 16), "2": (14, 16)},
    "C4": {"1": (10, 18), "2": (12, 18)},
    "sensor": {"GND": (17, 17), "VCC": (18, 17), "SDA": (19, 17), "SCL": (20, 17)},
    "R3": {"1": (2, 4), "2": (6, 4)},
    "R4": {"1": (4, 2), "2": (8, 2)},
    "R5": {"1": (20, 5), "2": (20, 1)},
    "R6": {"1": (23, 11), "2": (24, 11)},
    "D2": {"long": (18, 1), "2": (17, 1)},
    "button": {"1": (18, 4), "2": (17, 4)},
}


def _holes(leads: str) -> list[Hole]:
    return [PARTS[part][lead] for part, lead in (name.split(".") for name in leads.split())]


# Each is one run of wire, soldered at every hole it lists. Only these two carry servo current.
HEAVY = {
    "SERVO+": _holes("battery.+ C1.+ R6.1 elbow.+ shoulder.+"),
    "servo ground": _holes("battery.− C1.− R6.2 elbow.− shoulder.−"),
}
LIGHT = {
    "supply": _holes("shoulder.+ R1.1 C2.1 U1.IN"),
    "ground": [*_holes("shoulder.− sensor.GND R2.2 C4.2 U1.GND C2.2"), GROUND, *_holes("C3.2")],
    "regulator out": _holes("C3.1 U1.OUT D1.2"),
    "VSYS": [*_holes("D1.band"), VSYS],
    "3V3": [LOGIC, *_holes("sensor.VCC")],
    "battery sense": [_signal("pin_battery"), *_holes("R1.2 R2.1 C4.1")],
    "SDA": [_signal("pin_a"), *_holes("sensor.SDA")],
    "SCL": [_signal("pin_b"), *_holes("sensor.SCL")],
    "elbow pin": [_signal("pin_gx"), *_holes("R3.1")],
    "elbow signal": _holes("R3.2 elbow.S"),
    "shoulder pin": [_signal("pin_gy"), *_holes("R4.1")],
    "shoulder signal": _holes("R4.2 shoulder.S"),
    "button": [_signal("pin_button"), *_holes("button.1")],
    "LED pin": [_signal("pin_led"), *_holes("R5.1")],
    "LED": _holes("R5.2 D2.long"),
    "button and LED ground": [NEAR_GROUND, *_holes("button.2 D2.2")],
}
WIRES = HEAVY | LIGHT


def hole_name(hole: Hole) -> str:
    return f"{ROWS[hole[1] - 1]}{hole[0]}"
