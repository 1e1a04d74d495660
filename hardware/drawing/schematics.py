"""The circuit diagrams. Every GPIO number comes from the firmware's table of boards."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import schemdraw.elements as elm
from schemdraw import Drawing
from schemdraw.elements import Element

from hardware.electronics.circuit import DIVIDER_KOHM, PICO_EDGE
from inchbot_firmware.boards import BOARDS

Point = tuple[float, float]
RED, BLUE, GREY = "#c22", "#16a", "#666"


class Variant(NamedTuple):
    """What differs between the Pico build and the ESP32 build."""

    chip: str
    title: str
    regulator: str
    supply_pin: str
    logic_pin: str
    ground_pin: str

    def pin(self, setting: str) -> str:
        number = BOARDS[self.chip].pins[setting]
        return f"GP{number} (pin {PICO_EDGE[number]})" if self.chip == "RP2040" else f"GPIO{number}"


VARIANTS = {
    "pico": Variant(
        "RP2040",
        "Raspberry Pi Pico",
        "U1 MCP1702-3302\n3.3 V",
        "VSYS (pin 39)",
        "3V3 (pin 36)",
        "GND (pin 38)",
    ),
    "esp32": Variant("ESP32", "ESP32-DevKitC", "U1 S7V7F5\n5 V step-up/down", "5V", "3V3", "GND"),
}


class _Diagram:
    """A drawing on which everything is placed by its coordinates."""

    def __init__(self) -> None:
        self.drawing = Drawing(canvas="svg", show=False)
        self.drawing.config(
            font="Arial, Liberation Sans, sans-serif", fontsize=11, lw=1.5, bgcolor="white"
        )
        self.drawing.config(inches_per_unit=0.45, margin=0.4)

    def text(self, at: Point, text: str, align: str = "center", colour: str = "black") -> None:
        label = elm.Label().at(at).theta(0)
        self.drawing.add(label.label(text, halign=align, valign="center", ofst=0, color=colour))  # type: ignore[arg-type]

    def wire(self, *points: Point, colour: str = "black", width: float = 1.5) -> None:
        for start, end in pairwise(points):
            self.drawing.add(elm.Line(color=colour, lw=width).endpoints(start, end))

    def part(self, kind: type[elm.Element2Term], start: Point, end: Point, name: str) -> None:
        self.drawing.add(kind().endpoints(start, end))
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        if start[0] == end[0]:
            self.text((x + 0.55, y), name, "left")
        else:
            self.text((x, y + 0.75), name)

    def mark(self, kind: type[Element], *points: Point) -> None:
        for point in points:
            self.drawing.add(kind().at(point).theta(0))

    def box(self, left: float, bottom: float, right: float, top: float, name: str) -> None:
        self.wire((left, bottom), (left, top), (right, top), (right, bottom), (left, bottom))
        self.text(((left + right) / 2, top + 0.4 + 0.2 * name.count("\n")), name)


def _servo_supply(diagram: _Diagram) -> None:
    """The heavy loop along the top: cells, fuse, switch, capacitor and both servos."""
    diagram.part(elm.Battery, (0, 0), (0, -4), "4 NiMH\ncells")
    diagram.text((-0.4, -1.2), "+")
    diagram.part(elm.Fuse, (0, 0), (3, 0), "F1 1.85 A PTC")
    diagram.part(elm.Switch, (3, 0), (6, 0), "S1 power")
    diagram.wire((6, 0), (24, 0), (24, -1), colour=RED, width=4)
    diagram.wire((0, -4), (24, -4), (24, -3), width=4)
    diagram.text((15, 0.5), "SERVO+ (22 AWG wire)", colour=RED)
    diagram.text((15, -4.5), "GND (22 AWG wire)")
    diagram.mark(elm.Dot, (7, 0), (9, 0), (9, -4), (12.5, 0), (12.5, -4), (18, 0), (18, -4))
    diagram.drawing.add(elm.Capacitor2(polar=True).endpoints((9, 0), (9, -4)))
    diagram.text((9.55, -2), "C1\n1000 µF", "left")
    diagram.part(elm.Resistor, (12.5, 0), (12.5, -4), "R6\n1 kΩ")
    diagram.wire((18, 0), (18, -1), colour=RED, width=4)
    diagram.wire((18, -4), (18, -3), width=4)
    for x, name, net in ((18, "elbow servo", "GX"), (24, "shoulder servo", "GY")):
        diagram.box(x - 1.6, -3, x + 1.6, -1, "")
        diagram.text((x, -2), f"red\n{name}\nbrown")
        diagram.wire((x + 1.6, -2), (x + 3, -2), colour=BLUE)
        diagram.text((x + 2.35, -1.65), "orange", colour=GREY)
        diagram.text((x + 3.1, -2), net, "left", BLUE)
    diagram.mark(elm.Ground, (9, -4))


def _board_supply(diagram: _Diagram, variant: Variant) -> None:
    """The lower left: the regulator, its diode and the battery's divider."""
    diagram.wire((7, 0), (7, -3.7), colour=RED)
    diagram.wire((7, -4.3), (7, -5.4), (0, -5.4), (0, -14), colour=RED)
    diagram.wire((0, -8), (2.4, -8), colour=RED)
    diagram.box(2.4, -9, 5.8, -7.5, variant.regulator)
    diagram.text((2.55, -8), "IN", "left")
    diagram.text((5.65, -8), "OUT", "right")
    diagram.text((4.1, -8.65), "GND")
    diagram.wire((4.1, -9), (4.1, -11))
    diagram.wire((5.8, -8), (6.8, -8))
    diagram.part(elm.Schottky, (6.8, -8), (11, -8), "D1 1N5819, band →")
    diagram.part(elm.Capacitor, (1.2, -8), (1.2, -11), "C2\n1 µF")
    diagram.part(elm.Capacitor, (6.8, -8), (6.8, -11), "C3\n1 µF")
    diagram.wire((1.2, -11), (11, -11))
    diagram.part(elm.Resistor, (0, -14), (4.1, -14), f"R1 {DIVIDER_KOHM[0]} kΩ")
    diagram.part(elm.Resistor, (4.1, -14), (4.1, -17), f"R2\n{DIVIDER_KOHM[1]} kΩ")
    diagram.part(elm.Capacitor, (6.8, -14), (6.8, -17), "C4\n1 µF")
    diagram.wire((4.1, -14), (11, -14))
    diagram.mark(elm.Dot, (0, -8), (1.2, -8), (6.8, -8), (4.1, -11), (6.8, -11))
    diagram.mark(elm.Dot, (4.1, -14), (6.8, -14))
    diagram.mark(elm.Ground, (4.1, -11), (4.1, -17), (6.8, -17))


def _board(diagram: _Diagram, variant: Variant) -> None:
    """The lower right: the board, with its servo signals, sensor, button and LED."""
    diagram.box(11, -19.2, 18, -7, variant.title)
    diagram.text((11.2, -8), variant.supply_pin, "left")
    diagram.text((11.2, -11), variant.ground_pin, "left")
    diagram.text((11.2, -14), variant.pin("pin_battery"), "left")
    diagram.text((10.8, -13.7), "pin_battery", "right", GREY)
    rows = {"pin_gx": -8, "pin_gy": -9.6, "pin_a": -13, "pin_b": -14}
    for setting, y in (rows | {"pin_button": -16.6, "pin_led": -18.4}).items():
        diagram.text((17.8, y), variant.pin(setting), "right")
        diagram.text((18.2, y + 0.3), setting, "left", GREY)
        diagram.wire((18, y), (20, y))
    for y, name, net in ((-8, "R3", "GX"), (-9.6, "R4", "GY")):
        diagram.part(elm.Resistor, (20, y), (24, y), f"{name} 1 kΩ")
        diagram.text((24.1, y), net, "left", BLUE)
    diagram.text((17.8, -12), variant.logic_pin, "right")
    diagram.box(23, -14.6, 26.4, -11.4, "AS5600")
    for y, start, name in ((-12, 18, "VCC"), (-13, 20, "SDA"), (-14, 20, "SCL")):
        diagram.wire((start, y), (23, y))
        diagram.text((23.2, y), name, "left")
    for y, name in ((-13, "DIR"), (-14, "GND")):
        diagram.wire((26.4, y), (27.2, y), (27.2, y - 1))
        diagram.text((26.2, y), name, "right")
    diagram.part(elm.Button, (20, -16.6), (27.2, -16.6), "S2 button")
    diagram.part(elm.Resistor, (20, -18.4), (23.6, -18.4), "R5 330 Ω")
    diagram.part(elm.LED, (23.6, -18.4), (27.2, -18.4), "")
    diagram.text((25.4, -19.2), "D2, long leg to R5")
    diagram.mark(elm.Dot, (27.2, -14))
    diagram.mark(elm.Ground, (27.2, -15), (27.2, -16.6), (27.2, -18.4))


def _svg(variant: Variant) -> bytes:
    diagram = _Diagram()
    _servo_supply(diagram)
    _board_supply(diagram, variant)
    _board(diagram, variant)
    return bytes(diagram.drawing.get_imagedata("svg"))


def write(folder: Path) -> None:
    for name, variant in VARIANTS.items():
        (folder / f"wiring-{name}.svg").write_bytes(_svg(variant))
