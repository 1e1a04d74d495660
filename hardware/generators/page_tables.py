"""The tables in the builder's pages: whatever stands between <!-- NAME --> and <!-- end -->."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence

from hardware import FOLDER
from hardware.cad import assembly, printed
from hardware.electronics import perfboard, power
from inchbot_firmware.boards import BOARDS
from inchbot_protocol.settings import PINS
from inchbot_sim.dimensions import DIMENSIONS

_BLOCK = re.compile(r"<!-- (\w+) -->\n.*?<!-- end -->", re.DOTALL)
_USES = {
    "pin_gx": "elbow servo, through R3",
    "pin_gy": "shoulder servo, through R4",
    "pin_a": "SDA, or quadrature A",
    "pin_b": "SCL, or quadrature B",
    "pin_button": "button, to ground",
    "pin_led": "LED, through R5",
    "pin_battery": "middle of the divider",
}


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (head, ["---"] * len(head), *rows)
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def parts_list() -> list[dict[str, str]]:
    with (FOLDER / "parts.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def cost_usd(build: str) -> float:
    rows = parts_list()
    return sum(int(row[f"{build}_quantity"]) * float(row["estimated_usd_each"]) for row in rows)


def _parts() -> str:
    rows = [list(row.values())[1:] for row in parts_list()]
    totals = (f"**US${cost_usd(build):.0f}**" for build in ("pico", "esp32"))
    head = ("Part", "What to buy", "Pico build", "ESP32 build", "US$ each, estimated")
    return _table(head, [*rows, ["**Estimated total**", "", *totals, ""]])


def _prints() -> str:
    rows = (
        (
            f"[{name}](stl/{printed.file_name(name)})",
            " × ".join(f"{side:.0f}" for side in printed.on_bed(name).extents),
            f"{printed.mass_g(name):.1f}",
        )
        for name in printed.PRINTED
    )
    return _table(("Part", "Size on the bed, mm", "PLA, g"), rows)


def _pins() -> str:
    rows = (
        (f"`{name}`", _USES[name], *(board.pins[name] for board in BOARDS.values()))
        for name in PINS
    )
    return _table(("Setting", "Goes to", *BOARDS), rows)


def _wires() -> str:
    rows = (
        (name, 22 if name in perfboard.HEAVY else 28, ", ".join(map(perfboard.hole_name, holes)))
        for name, holes in perfboard.WIRES.items()
    )
    return _table(("Wire", "AWG", "Holes, in order"), rows)


def _voltages() -> str:
    rows = (
        (name, v, "{:.1f} to {:.1f}".format(*power.vsys_range_v(v)), f"{power.sense_v(v):.1f}")
        for name, v in power.CELLS_V.items()
    )
    return _table(("Cells", "Servos, V", "VSYS, V (1.8 to 5.5)", "ADC pin, V (up to 3.3)"), rows)


def _currents() -> str:
    def total(servo_ma: int, board_ma: int) -> str:
        drawn = 2 * servo_ma + board_ma
        stalled = drawn >= 1000  # nobody runs it like that, so it has no run time
        return f"{drawn} mA" + ("" if stalled else f", {power.USABLE_MAH / drawn:.1f} h")

    rows = (
        (name, f"{servo_ma} mA", *(total(servo_ma, ma) for ma in power.BOARD_MA.values()))
        for name, servo_ma in power.SERVO_MA.items()
    )
    builds = (f"{name} build ({ma} mA of its own)" for name, ma in power.BOARD_MA.items())
    return _table(("Both servos", "Each servo", *builds), rows)


def _torques() -> str:
    volts = (DIMENSIONS.servo.rated_v, power.EMPTY_V)
    rows = (
        (joint, f"{need:.3f}", *(f"{power.stall_nm(v) / need:.1f}×" for v in volts))
        for joint, need in zip(("Shoulder", "Elbow"), power.worst_torques(), strict=True)
    )
    return _table(("Joint", "Worst load, N m", *(f"Margin at {v} V" for v in volts)), rows)


def _angles() -> str:
    joints = {
        "gy: upper arm above the deck": DIMENSIONS.gy,
        "gx: forearm from the line of the upper arm": DIMENSIONS.gx,
    }
    rows = (
        (name, *(f"{angle:g}°" for angle in (joint.first_deg, joint.horn_deg, joint.last_deg)))
        for name, joint in joints.items()
    )
    return _table(("Joint", "First position", "As fitted", "Last position"), rows)


def _balance() -> str:
    mass_g, (x, _, z) = assembly.mass_and_centre(assembly.items(), assembly.frames())
    simulated = DIMENSIONS.centre_of_mass_mm(DIMENSIONS.gx.horn_deg, DIMENSIONS.gy.horn_deg)
    rows = (
        (name, *(f"{value:.1f}" for value in values))
        for name, values in (
            ("CAD", (mass_g, x, z)),
            ("Simulator", (DIMENSIONS.mass_g, *simulated)),
        )
    )
    return _table(("", "Mass, g", "Centre of mass ahead of the axle, mm", "Above it, mm"), rows)


_TABLES: dict[str, Callable[[], str]] = {
    "parts": _parts,
    "prints": _prints,
    "pins": _pins,
    "wires": _wires,
    "voltages": _voltages,
    "currents": _currents,
    "torques": _torques,
    "angles": _angles,
    "balance": _balance,
}


def filled(page: str) -> str:
    return _BLOCK.sub(
        lambda block: f"<!-- {block[1]} -->\n\n{_TABLES[block[1]]()}\n<!-- end -->", page
    )


def write() -> None:
    for page in FOLDER.glob("*.md"):
        page.write_text(filled(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
