"""Teaching by demonstration."""

import os
import sys
from pathlib import Path

import pytest

from inchbot.cli import keys
from inchbot.client import Robot
from inchbot.policy_file import read_policy_file
from support import records

SIM = ("--port", "sim://")


def test_keys_move_the_arm_stop_at_the_edge_and_teach_nothing_unasked(cli):
    result = cli.json("drive", *SIM, input="dddxsq")
    assert [step["action"] for step in records(result["log"], "step")] == ["right", "right", "down"]
    cli("download", "now.json", *SIM)
    assert read_policy_file(Path("now.json")).is_blank()


def test_a_demonstrated_gait_is_walked_and_then_improved(cli):
    # A short stroke, with one slip of the finger taken back.
    taught = cli.json("drive", *SIM, input="ssawwwsdt")["gait"]
    assert sorted(taught) == [[gx, gy] for gx in (1, 2) for gy in (0, 1, 2)]
    before = cli.json("walk", *SIM, "--step-ms", 200)
    assert sorted(before["gait"]) == sorted(taught) and before["speed_mm_s"] > 0
    cli("learn", *SIM, "--steps", 80, "--seed", 1)
    assert cli.json("walk", *SIM, "--step-ms", 200)["speed_mm_s"] > 1.5 * before["speed_mm_s"]


def test_typed_moves_are_checked(cli):
    assert "'jump' is no move" in cli.error("drive", *SIM, "--moves", "up jump", code=2)
    assert "no loop" in cli.error("drive", *SIM, "--moves", "up, down", "--teach")
    assert len(cli.json("drive", *SIM, "--moves", "Down left up right", "--teach")["gait"]) == 4


def test_typed_moves_start_at_the_centre_whatever_was_learned(cli):
    cli("drive", *SIM, "--moves", "down down left up right down", "--teach")
    result = cli.json("drive", *SIM, "--moves", "down down")
    assert [(s["gx"], s["gy"]) for s in records(result["log"], "step")] == [(2, 2), (2, 1)]


def test_a_wrong_list_is_refused_before_anything_moves(cli):
    assert "Move 3, 'up'" in cli.error("drive", *SIM, "--moves", "up up up")
    assert "no run yet" in cli.error("log", *SIM)


def test_an_early_t_does_not_end_the_drive(cli):
    assert len(cli.json("drive", *SIM, input="stawdt")["gait"]) == 4


def test_the_leash_ends_a_drive_and_the_loop_is_still_taught(cli):
    loops = "down left up right " * 20
    result = cli.json("drive", *SIM, "--moves", loops, "--teach", "--leash-mm", 30)
    assert (result["reason"], len(result["gait"])) == ("leash", 4)


def test_ctrl_c_during_a_move_counts_as_done(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Robot, "step", interrupt)
    assert cli.json("drive", *SIM, input="s")["reason"] == "stopped"


def test_a_held_windows_key_counts_once():
    reads = iter(["\xe0H" * 30 + "\xe0K", "\xe0K", "\x1b[3~\r", "\x1b", "w"])
    assert list(keys._keys(reads.__next__)) == ["up", "left", "left", "\x1b[3~", "enter"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_keys_pressed_during_a_move_are_kept(monkeypatch):
    import termios

    typist, terminal = os.openpty()
    with open(typist, "wb", buffering=0) as typing, open(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        with keys.keyboard() as pressed:
            assert not termios.tcgetattr(terminal)[3] & termios.ECHO
            typing.write(b"\x1b[B\x1b[D\x1b[D\x1b[Aq")
            assert list(pressed) == ["down", "left", "up"]
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
