"""A hand that moves the robot while it learns, and a robot that coasts as far by itself."""

from pathlib import Path

import pytest

from inchbot.dashboard.replay.relearn import relearn
from inchbot.runlog import read_log
from inchbot_sim.virtual.rig import Rig
from support import records

SIM = ("--port", "sim://")


@pytest.fixture
def turn_wheel(monkeypatch):
    """Adds 1 mm in each tick that `when(ms of pulses, ms since they changed)` picks."""

    def install(when):
        advance, seen = Rig.advance, {"pulses": None, "driven": 0, "held": 0}

        def pushed(rig, ms):
            if all(rig.pulses_us):
                held = seen["held"] + ms if seen["pulses"] == rig.pulses_us else 0
                seen.update(pulses=list(rig.pulses_us), driven=seen["driven"] + ms, held=held)
                if when(seen["driven"], held):
                    rig.pushed_turns += 1 / rig.build.design.wheel.circumference_mm
            advance(rig, ms)

        monkeypatch.setattr(Rig, "advance", pushed)

    return install


def learn(cli, steps, *options):
    cli("learn", *SIM, "--steps", steps, "--seed", 1, "--leash-mm", 0, "--log", "run", *options)
    return records("run", "step")


@pytest.mark.parametrize("learner", ["fast", "q"])
@pytest.mark.parametrize("push_ms", [600, 2000])
def test_a_push_is_logged_but_not_learned_from(cli, turn_wheel, learner, push_ms):
    turn_wheel(lambda driven, held: 1500 <= driven < 1500 + push_ms)
    steps = learn(cli, 25, "--learner", learner)
    pushed = [step for step in steps if step.get("pushed")]
    assert pushed == [step for step in steps if abs(step["reward_mm"]) > 20]
    assert sum(step["reward_mm"] for step in pushed) == pytest.approx(push_ms / 10, abs=40)
    log = read_log(Path("run"))
    assert sum(log.policy.visits) <= len(steps) - len(pushed)
    assert max(map(abs, log.policy.reward)) < 20_000
    assert list(relearn(log))[len(steps)].q == log.policy.q


@pytest.mark.parametrize(("coast_ms", "ignored"), [(0, 0), (300, 1), (500, 2), (10**6, 4)])
def test_a_robot_that_coasts_far_is_soon_believed(cli, turn_wheel, coast_ms, ignored):
    turn_wheel(lambda driven, held: held < coast_ms)
    steps = learn(cli, 15)
    assert [step["step"] for step in steps if step.get("pushed")] == list(range(1, ignored + 1))
