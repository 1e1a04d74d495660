"""The robot on its own: power-on, limits, the button and the LED."""

from itertools import pairwise

import pytest

from inchbot_firmware.persistence.storage import Storage
from inchbot_protocol.errors import InchbotError
from support import packed, press


def watch(virtual, ms, what):
    seen = []
    for _ in range(ms // 10):
        virtual.advance(10)
        seen.append(what())
    return seen


def test_nothing_moves_at_power_on_even_with_the_button_down(virtual):
    virtual.rig.button_down = True
    virtual.restart()
    assert not any(watch(virtual, 5000, lambda: any(virtual.rig.pulses_us)))
    virtual.rig.button_down = False
    assert not any(watch(virtual, 1000, lambda: any(virtual.rig.pulses_us)))


def test_pulses_are_ramped_inside_the_limits_and_end_with_the_run(robot, virtual):
    robot.start("learn", 20, learner="q")
    pulses = watch(virtual, 21_000, lambda: tuple(virtual.rig.pulses_us))
    assert pulses[-1] == (0, 0)
    limits = virtual.rig.build.limits_us()
    for joint, ends in enumerate((limits[:2], limits[2:])):
        widths = [pair[joint] for pair in pulses if pair[joint]]
        assert [min(widths), max(widths)] == sorted(ends)
        assert max(abs(b - a) for a, b in pairwise(widths)) < 67


def test_no_order_reaches_past_the_limits(robot):
    robot.start("manual", 10)
    robot.step("up")
    robot.step("up")
    with pytest.raises(InchbotError, match="leave the grid"):
        robot.step("up")
    with pytest.raises(InchbotError, match="0 to 1000"):
        robot.pose(0.5, 1.1)


def test_an_uncalibrated_robot_keeps_to_a_narrow_range(robot, virtual, monkeypatch):
    monkeypatch.setattr("inchbot_sim.virtual.robot.calibration", lambda rig: {})
    virtual.restart()
    press(virtual)
    widths = {us for pair in watch(virtual, 9000, lambda: [*virtual.rig.pulses_us]) for us in pair}
    assert min(widths - {0}) >= 1420 and 1500 < max(widths) <= 1580


def test_the_button_starts_pauses_and_stops_and_the_led_follows(robot, virtual):
    def lit_share():
        return sum(watch(virtual, 2040, lambda: virtual.rig.led_lit)) / 204

    assert 0 < lit_share() < 0.1
    press(virtual)
    assert robot.status()["mode"] == "learn" and lit_share() == 1
    press(virtual)
    assert robot.status()["waiting"] and 0.4 < lit_share() < 0.6
    assert virtual.rig.pulses_us == [0, 0]
    press(virtual)
    assert not robot.status()["paused"]
    press(virtual, 2500)
    assert robot.status()["mode"] == "idle"


def test_two_presses_sprint_and_three_walk(robot, virtual):
    press(virtual, times=2)
    assert robot.status()["mode"] == "sprint"
    virtual.advance(31_000)
    press(virtual, times=3)
    assert robot.status()["mode"] == "walk"
    assert list(robot.feed())[-1]["x_mm"] > 250


def test_a_long_button_run_on_the_largest_grid_keeps_its_whole_log(robot, virtual):
    robot.configure({"nx": 16, "ny": 16, "learner": "q", "leash_mm": 0})
    robot.start("learn", 1200)
    virtual.advance(1_201_000)
    *log, end = robot.feed()
    assert (end["t_ms"], sum(record["type"] == "step" for record in log)) == (
        1_200_000,
        end["step"],
    )


def test_a_long_press_learns_afresh_and_keeps_what_it_forgot(robot, virtual):
    robot.start("learn", 30, steps=50)
    virtual.advance(30_000)
    learned = robot.download()
    for _ in ("fresh", "stop", "fresh again"):
        press(virtual, 2100)
    assert robot.status()["mode"] == "learn" and sum(robot.download().visits) < 10
    assert packed(robot.download_forgotten()) == packed(learned)


def test_picking_up_a_paused_robot_earns_nothing(robot, virtual):
    robot.start("learn", 60, steps=20)
    virtual.advance(1000)
    press(virtual)
    for _ in range(100):
        virtual.rig.pushed_turns += 0.2  # 2.5 m in all, far past the leash
        virtual.advance(10)
    press(virtual)
    *log, end = robot.feed()
    assert end["reason"] == "steps" and abs(end["x_mm"]) < 200
    assert max(abs(record.get("reward_mm", 0)) for record in log) < 20


def test_ten_minutes_are_kept_through_a_power_cycle_and_written_at_rest(
    robot, virtual, monkeypatch
):
    save, moving_ms, writes = Storage.save, [0], []
    advance, last = virtual.rig.advance, [None]

    def note_motion(ms):
        if last[0] != virtual.rig.pulses_us and all(virtual.rig.pulses_us):
            moving_ms[0] = virtual.clock.now_ms
        last[0] = [*virtual.rig.pulses_us]
        advance(ms)

    def note_write(*arguments):
        writes.append(virtual.clock.now_ms - moving_ms[0])
        save(*arguments)

    robot.configure({"learner": "ravensburg", "leash_mm": 0})
    monkeypatch.setattr(virtual.rig, "advance", note_motion)
    monkeypatch.setattr(Storage, "save", note_write)
    press(virtual)
    virtual.advance(601_000)
    assert len(writes) > 10 and min(writes) >= 30
    virtual.restart()
    robot.greet()
    *log, end = robot.feed()
    assert end["t_ms"] == 600_000
    assert [r["step"] for r in log if r["type"] == "step"] == list(range(1, end["step"] + 1))


@pytest.fixture
def trained(robot, virtual):
    robot.start("learn", 30, steps=90, seed=1)
    virtual.advance(30_000)
    return robot.download()


def test_a_press_that_outlasts_its_run_starts_nothing(robot, virtual, trained):
    robot.start("walk", 1)
    press(virtual, 2500)
    assert robot.status()["mode"] == "idle"
    assert packed(robot.download()) == packed(trained)


def test_a_paused_robot_can_be_switched_off_at_once(robot, virtual):
    press(virtual)
    virtual.advance(8000)
    press(virtual)
    learned = robot.download()
    virtual.restart()
    robot.greet()
    assert packed(robot.download()) == packed(learned)


@pytest.mark.parametrize("mode", ["walk", "tune"])
def test_a_robot_whose_encoder_stops_counting_does_not_run_off(robot, virtual, trained, mode):
    virtual.rig.fault = "wheel-stuck"
    start_mm = virtual.rig.body.pose().x_mm
    robot.start(mode, 60)
    assert list(robot.feed())[-1]["reason"] == "no-motion"
    assert abs(virtual.rig.body.pose().x_mm - start_mm) < 200


@pytest.mark.parametrize("seconds", [3, 5, 8, 40])
def test_a_jam_of_any_length_leaves_the_gait(robot, virtual, trained, seconds):
    virtual.rig.fault = "wheel-stuck"
    robot.start("learn", seconds, seed=seconds)
    virtual.advance(45_000)
    assert robot.download().gait() == trained.gait()


def test_a_robot_that_is_probing_for_the_floor_can_be_paused(robot, virtual, trained):
    virtual.rig.fault = "wheel-stuck"
    press(virtual)
    virtual.advance(3000)
    press(virtual)
    virtual.advance(700)
    assert robot.status()["waiting"]


def test_an_encoder_of_unknown_scale_cannot_keep_the_leash(robot, virtual, monkeypatch):
    robot.configure({"encoder": "quadrature"})
    monkeypatch.setattr("inchbot_sim.virtual.robot.calibration", lambda rig: {})
    virtual.restart()
    robot.greet()
    with pytest.raises(InchbotError, match="calibrate encoder"):
        robot.start("learn", 1)


def test_a_crash_stops_the_servos_and_names_its_line(robot, virtual, monkeypatch):
    def broken(*_):
        raise KeyError("boom")

    monkeypatch.setattr("inchbot_firmware.drivers.wheel.settle", broken)
    robot.start("learn", 5)
    assert list(robot.feed())[-1]["reason"] == "crash"
    assert virtual.rig.pulses_us == [0, 0]
    robot.refresh()
    line = broken.__code__.co_firstlineno + 1
    assert f"KeyError('boom') in {__file__}, line {line}." in robot.about["problems"][0]
