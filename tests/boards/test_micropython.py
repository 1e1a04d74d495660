"""The shipped, compiled firmware on real MicroPython, driven through pyserial."""

import json
import time
from itertools import pairwise
from pathlib import Path

import pytest

from boards.interpreter import run_script
from inchbot.client import connect
from inchbot.flashing.bundle import architecture_of, compile_firmware
from inchbot_firmware.boards import BOARDS, chip_of
from inchbot_firmware.learners import LEARNERS
from inchbot_protocol.errors import InchbotError
from inchbot_sim.virtual.robot import calibration

# sys.implementation._machine, from each board's mpconfigboard.h and its variants.
MACHINES = {
    "Raspberry Pi Pico with RP2040": "RP2040",
    "Raspberry Pi Pico W with RP2040": "RP2040",
    "Raspberry Pi Pico2 with RP2350": "RP2350",
    "Raspberry Pi Pico 2 W with RP2350-RISCV": "RP2350",
    "Generic ESP32 module with ESP32": "ESP32",
    "Generic ESP32 module with SPIRAM with ESP32": "ESP32",
    "Generic ESP32 module with ESP32-UNICORE": "ESP32",
    "Generic ESP32S3 module with ESP32S3": "ESP32S3",
    "Generic ESP32S3 module with ESP32-S3": "ESP32S3",
    "ESP32C3 module with ESP32C3": "ESP32C3",
    "ESP32C3 module with ESP32-C3": "ESP32C3",
}
ONE_OF_EACH = {chip: machine for machine, chip in MACHINES.items()}


def steps_and_gaits(log):
    """Times count from the first step: a real loop starts a run between two ticks."""
    records = map(json.loads, Path(log).read_text().splitlines())
    records = [record for record in records if record["type"] in ("step", "gait")]
    return [record | {"t_ms": record["t_ms"] - records[0]["t_ms"]} for record in records]


def calibrated(board, **settings):
    with connect(board.power_on().port) as robot:
        robot.configure(calibration(board.rig) | settings)
    return board


@pytest.mark.parametrize("learner", list(LEARNERS))
def test_a_whole_run_in_192_kb_takes_the_same_steps_as_under_cpython(cli, stand_in, learner):
    board = calibrated(stand_in(heap="192k"))
    run = ("learn", "--learner", learner, "--seed", 7, "--steps", 160)
    cli(*run, "--port", board.port, "--log", "micropython.jsonl")
    cli(*run, "--port", "sim://", "--log", "cpython.jsonl")
    records = steps_and_gaits("micropython.jsonl")
    assert records[-1]["step"] == 160
    assert records == steps_and_gaits("cpython.jsonl")

    cli("download", "micropython.json", "--port", board.power_on().port)
    cli("download", "cpython.json", "--port", "sim://")
    assert Path("micropython.json").read_text() == Path("cpython.json").read_text()


@pytest.mark.parametrize("chip", BOARDS)
def test_each_chip_passes_the_doctor_learns_and_walks(cli, stand_in, chip):
    board = calibrated(stand_in(board=ONE_OF_EACH[chip]), name="Zoë’s")
    board.most_speed = 10
    assert cli.json("doctor", "--port", board.port)["checks"][0]["reading"].startswith("Zoë’s")
    board.most_speed = 0
    cli("learn", "--seconds", 10, "--seed", 1, "--port", board.port)
    assert cli.json("walk", "--seconds", 3, "--port", board.port)["speed_mm_s"] > 10
    assert board.rig.pulses_us == [0, 0]


def test_the_other_modes_and_explorations_run_on_micropython(cli, stand_in):
    port = ("--port", calibrated(stand_in()).port)
    for explore in ("softmax", "vdbe"):
        cli("learn", "--learner", "q", "--explore", explore, "--steps", 10, *port)
    cli("learn", "--fresh", "--seconds", 10, "--seed", 1, *port)
    cli("tune", "--seconds", 8, *port)
    assert cli.json("walk", "--backward", "--seconds", 2, *port)["distance_mm"] < 0


def test_half_a_request_and_a_host_that_goes_away_do_not_stall_a_run(stand_in):
    board = calibrated(stand_in())
    with connect(board.port) as robot:
        robot.link.request("start", "learn", {"steps": 100})
        robot.link.port.write(b'#1234 ["sta')
    deadline = time.monotonic() + 60
    while not board.rig.body.pose().x_mm or any(board.rig.pulses_us):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    with connect(board.port) as robot:
        assert robot.status()["ending"] == "steps"


def test_an_esp32_counts_a_quadrature_encoder(cli, stand_in):
    board = calibrated(stand_in(board=ONE_OF_EACH["ESP32"]), encoder="quadrature")
    result = cli.json("learn", "--seconds", 10, "--seed", 1, "--port", board.port)
    assert result["distance_mm"] == pytest.approx(board.rig.wheel_counts() / 32.595, abs=1)
    assert result["distance_mm"] > 50
    with connect(board.port) as robot:
        assert robot.sense()["encoder"] == {"lost_edges": 0}


def test_a_c3_refuses_a_quadrature_encoder(cli, stand_in):
    board = stand_in(board=ONE_OF_EACH["ESP32C3"]).power_on()
    assert "has no counter" in cli.error("config", "encoder=quadrature", "--port", board.port)


def test_the_virtual_robot_takes_a_quadrature_encoder(cli):
    cli("config", "encoder=quadrature", "--port", "sim://")
    assert cli.json("learn", "--seconds", 10, "--seed", 1, "--port", "sim://")["distance_mm"] > 50
    checks = cli.json("doctor", "--port", "sim://")["checks"]
    assert [check["reading"] for check in checks if check["name"] == "encoder edges"] == ["0 lost"]


def test_every_offered_pin_is_accepted_and_the_stand_ins_are_strict(micropython):
    assert run_script("try_pins.py") == "done\n"


def test_chips_are_known_by_every_name_that_micropython_gives_them():
    assert {machine: chip_of(machine) for machine in MACHINES} == MACHINES
    for stranger in ("ESP32C6 module with ESP32-C6", "PYBv1.1 with STM32F405RG"):
        with pytest.raises(InchbotError, match=r"does not know the chip.*ESP32, .*RP2350"):
            chip_of(stranger)


@pytest.mark.parametrize("number", [4, 7, 10, 11], ids=["RP2040", "RP2350", "ESP32", "RISC-V"])
def test_the_firmware_compiles_for_each_processor(number):
    files = compile_firmware(architecture_of(6 | 3 << 8 | number << 10))
    headers = {data[:3] for data in files.values()}
    assert headers == {b"M\x06\x00", b"M\x06" + bytes([number << 2 | 3])}


def test_an_experiment_is_recorded_at_every_tick(cli, stand_in, hasty_searches):
    result = cli.json("fit", "--jobs", 1, "--port", calibrated(stand_in()).port)
    log = [json.loads(line) for line in Path(result["logs"][0]).read_text().splitlines()]
    full = [each for each in log if len(each.get("path", ())) == 8]
    assert min(b["t_ms"] - a["t_ms"] for a, b in pairwise(full)) == 80 and len(full) > 100
    assert not any(each["type"] == "gap" for each in log)
