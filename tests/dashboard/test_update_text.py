"""The equation on the page is the one that the robot worked out."""

import pytest

from inchbot.runlog.records import slot_of
from inchbot_protocol.policy import SCALE


def evaluate(text):
    return eval(text.translate(str.maketrans("−·[]", "-*()")))


@pytest.mark.parametrize(
    ("learner", "settings"),
    [("q", {"alpha": 0.3}), ("q", {"alpha": None, "gamma": 0.5}), ("ravensburg", {}), ("vi", {})],
)
def test_the_update_shown_is_the_robots_own(live, robot, learner, settings):
    live("learner", learner=learner)
    live("learn")
    for name, value in settings.items():
        live("set", setting=name, value=value)
    live.steps(40)
    live("pause")
    for step in range(45, 60):
        live.until(lambda: live.session.status["waiting"])
        live("reward", mm=step % 3 - 1)
        live("step")
        live.until(lambda: live.session.status["waiting"])
        q_mm = robot.q_values()[slot_of(robot.grid, live.timeline.last_step)] / SCALE
        result, formula = live.timeline.progress().update.numbers.split("←")
        assert evaluate(result) == pytest.approx(q_mm, abs=0.006)
        assert evaluate(formula) == pytest.approx(q_mm, abs=0.03)
    assert live.timeline.visits == list(robot.download().visits)
