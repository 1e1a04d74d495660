"""The wiring pictures, the perfboard plan and the power figures."""

import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hardware.drawing import schematics
from hardware.electronics import circuit, perfboard, power
from hardware.generators import page_tables

from hardware import FOLDER
from inchbot_firmware.boards import BOARDS
from inchbot_protocol.settings import Settings


def labels(build):
    """Each text in the committed picture, with its place."""
    picture = ElementTree.parse(FOLDER / "pictures" / f"wiring-{build}.svg")
    return [
        (" ".join(text.itertext()), complex(float(text.get("x")), float(text.get("y"))))
        for text in picture.iterfind(".//{*}text")
    ]


@pytest.mark.parametrize(("build", "chip"), [("pico", "RP2040"), ("esp32", "ESP32")])
def test_each_wire_in_the_picture_starts_at_the_firmwares_pin(build, chip):
    texts = labels(build)
    pins = [(int(m[1]), at) for text, at in texts if (m := re.match(r"GP(?:IO)?(\d+)", text))]
    drawn = {
        text: min(pins, key=lambda pin: abs(pin[1] - at))[0]
        for text, at in texts
        if text.startswith("pin_")
    }
    assert drawn == BOARDS[chip].pins


@pytest.mark.parametrize("build", schematics.VARIANTS)
def test_the_parts_list_has_every_component_in_the_picture(build):
    reference = re.compile(r"\b[CDFRSU]\d\b")
    drawn = {name for text, _ in labels(build) for name in reference.findall(text)}
    listed = set()
    for row in page_tables.parts_list():
        names = reference.findall(row["specification"].partition(":")[0])
        if names and int(row[f"{build}_quantity"]):
            assert len(names) == int(row[f"{build}_quantity"])
            listed.update(names)
    assert drawn == listed


def test_the_picos_edge_is_numbered_as_in_its_datasheet():
    known = {0: 1, 2: 4, 5: 7, 15: 20, 16: 21, 22: 29, 26: 31, 28: 34}
    assert {number: circuit.PICO_EDGE[number] for number in known} == known


def test_the_perfboard_makes_the_schematics_connections_and_no_others():
    edge = {name: circuit.PICO_EDGE[number] for name, number in BOARDS["RP2040"].pins.items()}
    edge |= {"VSYS": 39, "GND": 38, "3V3": 36, "GND18": 18}
    leads = [(perfboard.pico_hole(pin), name) for name, pin in edge.items()]
    leads += [
        (hole, f"{part}.{lead}")
        for part, holes in perfboard.PARTS.items()
        for lead, hole in holes.items()
    ]
    assert max(Counter(hole for hole, _ in leads).values()) == 1
    nets = []
    for run in perfboard.WIRES.values():
        joined = {dict(leads)[hole] for hole in run}
        joined = joined.union(*(net for net in nets if net & joined))
        nets = [*(net for net in nets if not net & joined), joined]
    schematic = [
        "battery.+ C1.+ R6.1 elbow.+ shoulder.+ U1.IN C2.1 R1.1",
        "battery.− C1.− R6.2 elbow.− shoulder.− U1.GND C2.2 C3.2 R2.2 C4.2 sensor.GND GND",
        "U1.OUT C3.1 D1.2",
        "D1.band VSYS",
        "R1.2 R2.1 C4.1 pin_battery",
        "3V3 sensor.VCC",
        "pin_a sensor.SDA",
        "pin_b sensor.SCL",
        "pin_gx R3.1",
        "R3.2 elbow.S",
        "pin_gy R4.1",
        "R4.2 shoulder.S",
        "pin_button button.1",
        "pin_led R5.1",
        "R5.2 D2.long",
        "button.2 D2.2 GND18",
    ]
    assert sorted(map(sorted, nets)) == sorted(sorted(net.split()) for net in schematic)


def test_no_servo_current_can_pass_through_the_board():
    for heavy in perfboard.HEAVY.values():
        taps = [hole for run in perfboard.LIGHT.values() for hole in run if hole in heavy]
        assert len(taps) == 1


@pytest.mark.parametrize("cells_v", power.CELLS_V.values())
def test_the_board_stays_within_its_limits_on_any_cells(cells_v):
    lowest, highest = power.vsys_range_v(cells_v)
    assert 1.8 < lowest < highest < 5.5
    assert power.sense_v(cells_v) < 2.4  # where an ESP32's ADC, the narrowest, gives out
    assert power.sense_v(cells_v) * Settings().battery_divider / 1000 == pytest.approx(cells_v)


def test_the_servos_have_torque_to_spare_on_empty_cells():
    for need in power.worst_torques():
        assert 0.02 < need < power.stall_nm(power.EMPTY_V) / 1.5


def test_the_reference_build_costs_about_35_dollars():
    assert 28 < page_tables.cost_usd("pico") < 38
