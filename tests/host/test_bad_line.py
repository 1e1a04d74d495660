"""A noisy cable, and a host that freezes, dies or was never there."""

import os
import random
import sys

import pytest
import serial

from inchbot.client import connect
from inchbot_firmware.persistence import journal
from inchbot_protocol import events
from inchbot_protocol.errors import InchbotError
from inchbot_sim.protocol_sim import Serial
from support import make_lossy, packed, random_policy, records

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


def test_a_thousand_uploads_over_a_lossy_line_all_arrive_whole(robot, virtual):
    make_lossy(robot.link.port, 0.01, seed=1)
    for seed in range(1000):
        policy = random_policy(seed % 20)
        policy.q[0] = seed
        robot.upload(policy)
        assert packed(virtual.firmware.robot.memory.policy) == packed(policy)
    assert robot.link.retries > 10_000


def test_no_move_is_repeated_over_a_lossy_line(robot):
    make_lossy(robot.link.port, 0.01, seed=2)
    moves = ["right", "up", "left", "down"] * 50
    robot.start("manual", 3600, leash_mm=0)
    for move in moves:
        robot.step(move)
    robot.stop()
    assert [record["action"] for record in robot.feed() if record["type"] == "step"] == moves


def test_a_million_bytes_of_noise_move_nothing(robot, virtual):
    rng = random.Random(3)
    for number in range(1000):
        near_miss = b'\n#%d ["start","learn",{}] %08x\n' % (number, rng.getrandbits(32))
        robot.link.port.write(rng.randbytes(1000) + near_miss)
        virtual.advance(10)
        assert virtual.rig.pulses_us == [0, 0]
    assert robot.status()["mode"] == "idle"


def test_a_frozen_host_neither_stalls_the_robot_nor_loses_records(robot, virtual):
    robot.start("learn", 120, learner="q", leash_mm=0)
    virtual.advance(125_000)
    assert virtual.rig.pulses_us == [0, 0]
    assert not virtual.wire.to_host
    *log, end = robot.feed()
    assert (end["reason"], end["t_ms"]) == ("time", 120_000)
    steps = [record["step"] for record in log if record["type"] == "step"]
    assert steps == list(range(1, end["step"] + 1)) and len(steps) > 500


def test_records_that_the_robot_could_not_keep_are_marked(cli, monkeypatch):
    monkeypatch.setattr(journal, "_KEPT_SEGMENTS", 2)
    cli("learn", "--port", "sim://", "--learner", "q", "--steps", 900, "--leash-mm", 0)
    log = cli.json("log", "--port", "sim://")["log"]
    assert len(records(log, "gap")) == 1
    steps = [record["step"] for record in records(log, "step")]
    assert steps[0] > 1 and steps == list(range(steps[0], 901))


def test_a_cable_pulled_mid_run_keeps_the_log(cli, monkeypatch):
    read = Serial.read

    def pulled(port, size):
        if port.virtual.clock.now_ms > 3000:
            raise serial.SerialException("device disconnected")
        return read(port, size)

    monkeypatch.setattr(Serial, "read", pulled)
    assert "Check the cable" in cli.error("learn", "--port", "sim://", "--log", "run.jsonl")
    assert len(records("run.jsonl", "step")) > 8


def test_a_board_that_is_slow_to_start_a_run_is_waited_for(robot, virtual, monkeypatch):
    serve, busy_until = virtual.serve, virtual.clock.now_ms + 10_000
    monkeypatch.setattr(virtual, "serve", lambda: virtual.clock.now_ms > busy_until and serve())
    robot.start("learn", 1)
    assert robot.status()["run"] == 1 and robot.link.retries < 5


def test_an_upload_that_is_cut_off_changes_nothing(robot):
    robot.upload(random_policy(1))
    robot.link.request("begin", 123)
    robot.link.request("put", "AAAA")
    with pytest.raises(InchbotError, match="damaged"):
        robot.link.request("commit", "policy")
    assert packed(robot.download()) == packed(random_policy(1))


@pytest.mark.parametrize(
    "request_",
    [
        ("dance",),
        ("start",),
        ("start", "learn", {"gx_first_us": 500}),
        ("start", "learn", {"ms": 0}),
        ("start", "fly", {}),
        ("start", "learn", {"learner": "magic", "fresh": 1}),
        ("tell", "step", 0),
        ("get", "../settings", 0),
        ("peek", 99, 0),
        ("put", "AAAA"),
        ("commit", "main.py"),
    ],
)
def test_a_senseless_request_is_refused_and_changes_nothing(robot, request_):
    robot.upload(random_policy(1))
    with pytest.raises(InchbotError):
        robot.link.request(*request_)
    assert robot.status()["mode"] == "idle"
    assert packed(robot.download()) == packed(random_policy(1))


def test_no_robot_is_an_error_and_never_the_virtual_one(cli):
    assert "No robot found" in cli.error("learn")
    assert "no port /dev/ttyNone" in cli.error("learn", "--port", "/dev/ttyNone")
    assert not os.path.exists("runs")


@needs_pty
def test_a_busy_port_and_a_silent_one_are_explained(cli, monkeypatch):
    monkeypatch.setattr("inchbot.transport.link._READS_PER_TRY", 1)
    monkeypatch.setattr("inchbot.transport.link._MOST_TRIES", 3)
    far, near = os.openpty()
    with serial.Serial(os.ttyname(near), exclusive=True):
        assert "is busy" in cli.error("learn", "--port", os.ttyname(near))
    assert "No robot answers" in cli.error("learn", "--port", os.ttyname(near))
    os.close(far)
    os.close(near)


def test_a_board_that_echoes_is_at_the_prompt(cli, monkeypatch):
    monkeypatch.setattr("inchbot.transport.link._MOST_TRIES", 3)
    assert "MicroPython prompt" in cli.error("learn", "--port", "loop://")


def test_another_protocol_version_is_explained(cli, monkeypatch):
    monkeypatch.setattr("inchbot_firmware.requests.PROTOCOL", 2)
    assert "Run `inchbot flash`" in cli.error("learn", "--port", "sim://")


def test_what_only_a_newer_firmware_knows_does_not_break_a_run(cli, monkeypatch):
    pack_into, new_kind = events.pack_into, bytes([80, 6, 2, 2, 2])

    def pack_like_a_newer_firmware(buffer, at, step, t_ms, event):
        buffer[at:at] = new_kind
        event = event._replace(code=-40) if isinstance(event, events.End) else event
        return pack_into(buffer, at + len(new_kind), step, t_ms, event)

    monkeypatch.setattr(events, "pack_into", pack_like_a_newer_firmware)
    error = cli.error("learn", "--port", "sim://", "--steps", 5, "--log", "run.jsonl")
    assert "Update inchbot" in error
    assert [step["step"] for step in records("run.jsonl", "step")] == [1, 2, 3, 4, 5]
    assert records("run.jsonl", "end")[0]["reason"] == "unknown"


def test_two_programs_cannot_share_a_virtual_robot(robot):
    with pytest.raises(InchbotError, match="busy"):
        connect("sim://")
