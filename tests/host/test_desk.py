"""Several robots, other devices and little room on one desk."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from inchbot.client import Robot, RunOverError, connect
from inchbot.transport import discovery
from support import TEXTBOOK, records

ADA, BOB = "sim://?flash=a", "sim://?flash=b"
SIM = ("--port", ADA)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


@pytest.fixture
def attached(cli, monkeypatch):
    for port, name in ((ADA, "Ada"), (BOB, "Bob")):
        cli("config", f"name={name}", "--port", port)
    ports = [SimpleNamespace(device=port, vid=0x2E8A) for port in (ADA, BOB)]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: ports)
    return ports


@pytest.fixture
def busy_ada(attached):
    with connect(ADA) as robot:
        robot.start("learn", 600)
        yield robot


@pytest.mark.parametrize("command", ["walk", "stop"])
def test_a_busy_robot_counts(cli, busy_ada, command):
    assert f"Ada on {ADA} (busy), Bob on" in cli.error(command)


@pytest.mark.parametrize("choice", [("--port", "ada"), SIM, ("--all",)])
def test_stop_reaches_a_robot_that_another_program_holds(cli, busy_ada, choice):
    assert "Stopped." in cli("stop", *choice).stdout
    assert busy_ada.status()["ending"] == "stopped"


def test_a_stop_ends_all_the_runs_of_a_check(cli, busy_ada):
    cli("stop", *SIM)
    with pytest.raises(RunOverError):
        busy_ada.start("service", 1)


def test_config_and_log_serve_a_whole_class(cli, attached):
    robots = cli.json("config", "--all", "leash_mm=300")["robots"]
    assert [(each["name"], each["leash_mm"]) for each in robots] == [("Ada", 300), ("Bob", 300)]
    assert "one robot" in cli.error("config", "--all", "name=Cy", code=2)
    cli("learn", "--steps", 3, *SIM)
    ada, bob = cli.json("log", "--all", code=1)["robots"]
    assert "Ada" in ada["log"] and len(records(ada["log"], "step")) == 3
    assert "no run yet" in bob["error"]


def test_a_bridge_is_opened_unasked_only_once_a_robot_has_answered_there(cli, monkeypatch):
    bridge = SimpleNamespace(device="/dev/ttyUSB9", vid=0x1A86, pid=0x7523, location="1-2")
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [bridge])
    opened, open_port = [], discovery.open_port
    for module in ("client", "transport.discovery"):
        monkeypatch.setattr(
            f"inchbot.{module}.open_port", lambda name: opened.append(name) or open_port(ADA)
        )
    for command in ("walk", "stop --all", "doctor --all", "flash", "config --port Ada"):
        assert "--port /dev/ttyUSB9" in cli(*command.split(), code=1).output
    assert not opened
    cli("config", "--port", bridge.device)
    cli("config")
    bridge.location = "1-3"
    assert "left alone" in cli("ports").stdout


@posix
def test_a_port_that_another_program_holds_is_not_touched(cli, monkeypatch):
    import termios

    far_end, near_end = os.openpty()
    pico = SimpleNamespace(device=os.ttyname(near_end), vid=0x2E8A)
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [pico])
    before = termios.tcgetattr(near_end)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=[near_end]):
        os.write(far_end, b"unread\n")
        for command in ("walk", "doctor --all"):
            assert "is busy" in cli(*command.split(), code=1).output
    assert (termios.tcgetattr(near_end), os.read(near_end, 99)) == (before, b"unread\n")
    os.close(far_end)
    os.close(near_end)


@pytest.mark.parametrize("seed", range(3))
def test_learn_tune_and_walk_in_a_row_stay_within_a_metre(cli, seed):
    start_mm, port = 0, ("--port", f"sim://?build={seed}")
    for command in (f"learn --seed {seed}", f"tune --seed {seed}", "walk"):
        result = cli(*command.split(), *port, "--log", f"{command[:4]}.jsonl")
        assert "500 mm of room" in result.stderr.splitlines()[0]
        log = [
            r
            for kind in ("step", "trial", "lap", "end")
            for r in records(f"{command[:4]}.jsonl", kind)
        ]
        assert all(-200 < start_mm + record["x_mm"] < 1000 for record in log)
        assert "tune" not in command or abs(log[-1]["x_mm"]) < 120
        start_mm += log[-1]["x_mm"]


def test_a_held_arm_goes_limp_within_two_seconds_of_losing_its_host(robot, virtual):
    robot.link.request("start", "service", {})
    robot.pose(0.5, 0)
    assert all(virtual.rig.pulses_us)
    virtual.advance(2000)
    assert (virtual.rig.pulses_us, robot.status()["mode"]) == ([0, 0], "idle")


def test_a_host_that_waits_for_a_person_keeps_the_arm_held():
    with connect("sim://?realtime=2") as robot:
        robot.start("service", 60)
        robot.pose(0.5, 0)
        time.sleep(1.5)
        assert robot.status()["mode"] == "service"


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_every_robot_that_doctor_is_moving(cli, attached, monkeypatch, name):
    pose, poses, main = Robot.pose, [], threading.get_ident()

    def interrupted(robot, *joints):
        poses.append(robot)
        signal.pthread_kill(main, getattr(signal, name)) if len(poses) == 1 else None
        time.sleep(0.2)
        return pose(robot, *joints)

    monkeypatch.setattr(Robot, "pose", interrupted)
    usual = signal.signal(signal.SIGHUP, lambda *_: None)  # under nohup it would stay ignored
    try:
        cli("doctor", "--all", code=1)
    finally:
        signal.signal(signal.SIGHUP, usual)
    assert len(poses) <= 4


def test_a_table_saved_as_excel_s_unicode_text_is_read(cli):
    Path("table.txt").write_text(TEXTBOOK.read_text().replace(",", "\t"), encoding="utf-16")
    assert cli.json("solve", "table.txt") == cli.json("solve", TEXTBOOK)


def test_odd_names_pins_and_files(cli):
    assert "not valid text" in cli.error("config", "name=Zo\udceb", *SIM)
    assert cli.json("config", "pin_led=25", *SIM)["pin_led"] == 25
    assert "writes JSON" in cli.error("train", "-o", "table.csv", code=2)
    assert "only once" in cli.error("train", "--table", TEXTBOOK, f"--table={TEXTBOOK}", code=2)


def test_training_uses_every_log_that_it_is_given(cli):
    for move in ("up", "down"):
        cli("drive", *SIM, "--moves", move, "--log", f"{move}.jsonl")
    moves = cli.json("train", "--from-log", "up.jsonl", "--from-log", "down.jsonl")["differences"]
    assert {move["action"] for move in moves} == {"up", "down"}
