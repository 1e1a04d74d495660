"""The robot does not believe a lying sensor, and blames the right part."""

import pytest

from inchbot.cli import wizard
from inchbot_protocol.errors import InchbotError

SIM = ("--port", "sim://")


@pytest.fixture
def walker(robot):
    robot.start("sprint", 12, seed=1)
    list(robot.feed())
    return robot


def error_mm(walker, virtual, fault, after_ms):
    """How a walk ends, and how far its distance is from the truth."""
    start_mm = virtual.rig.body.pose().x_mm
    walker.start("walk", 10)
    virtual.advance(after_ms)
    true_mm, virtual.rig.fault = virtual.rig.body.pose().x_mm, fault
    *_, end = walker.feed()
    true_mm = true_mm if end["reason"] == fault else virtual.rig.body.pose().x_mm
    virtual.rig.fault = ""
    return end["reason"], abs(end["x_mm"] - (true_mm - start_mm))


def test_a_magnet_lost_in_mid_run_is_named_and_invents_no_distance(walker, virtual):
    for after_ms in range(500, 2100, 100):
        reason, error = error_mm(walker, virtual, "no-magnet", after_ms)
        assert (reason, error < 20) == ("no-magnet", True)
    assert walker.sense()["read_errors"] == 0


def test_a_floating_dir_pin_is_named_in_mid_walk(walker, virtual):
    for after_ms in range(500, 2100, 100):
        assert error_mm(walker, virtual, "floating-dir", after_ms)[0] == "bad-readings"


def test_impossible_angles_do_not_count(walker, virtual):
    for _ in range(16):
        reason, error = error_mm(walker, virtual, "noisy-encoder", 0)
        assert (reason, error < 15) == ("leash", True)
    assert walker.sense()["encoder"]["jumps"] > 50


def test_a_real_jolt_counts_in_full(robot, virtual):
    robot.start("service", 10)
    virtual.advance(50)
    virtual.rig.pushed_turns += 0.4
    virtual.advance(50)
    assert robot.status()["counts"] == pytest.approx(0.4 * 4096, abs=4)
    assert robot.sense()["encoder"]["jumps"] == 0


def test_one_failed_transfer_does_not_refuse_a_run(walker, virtual, monkeypatch):
    answers = iter([True, False])
    monkeypatch.setattr(virtual.rig, "answers", lambda _: next(answers, True))
    walker.start("walk", 1)
    assert list(walker.feed())[-1]["reason"] == "time"


def test_an_unfinished_gait_is_not_blamed_on_the_hardware(cli):
    cli("drive", *SIM, "--moves", "up up right down left up", "--teach")
    result = cli("walk", *SIM)
    assert "unfinished" in result.stderr and "servo" not in result.output


def test_the_floor_is_not_calibrated_with_a_lying_sensor(cli):
    assert "impossible" in cli.error("calibrate", "floor", "--port", "sim://?fault=floating-dir")


def test_centring_needs_servo_power(cli):
    result = cli("calibrate", "centre", "--port", "sim://?fault=servo-power-off", code=1)
    assert "no power" in result.stderr and "hold their centre" not in result.stderr


def test_centring_that_has_timed_out_says_so(robot, virtual, monkeypatch):
    monkeypatch.setattr(wizard, "_wait_for_enter", lambda _: virtual.advance(5000))
    with pytest.raises(InchbotError, match="stopped holding"):
        wizard.hold_centre(robot, None)
