"""Orders to a robot, frame by frame and without a server."""

import pytest

from dashboard.support import logs
from inchbot.dashboard.messages import orders
from inchbot.runlog import read_log
from support import packed, records


def test_walking_needs_a_gait_and_is_logged(live):
    live("walk")
    assert "no gait" in live.notice and not logs()
    live("learn")
    live.steps(60)
    live("walk")
    live.until(lambda: live.timeline.summary.x_mm > 20)
    live("stop")
    assert live.posted("live.robot")["mode"] == "idle" and records(logs()[1], "lap")


def test_undo_brings_back_what_reset_forgot(live, robot):
    live("learn")
    live.steps(10)
    live("reset")
    live("reset")
    assert robot.download().is_blank() and robot.status()["mode"] == "idle"
    live("undo")
    assert packed(robot.download()) == packed(read_log(logs()[0]).policy)


def test_learning_in_the_table_world_leaves_the_floor_s_gait(live, robot):
    robot.start("sprint", 15, seed=1)
    list(robot.feed())
    sprinted = packed(robot.download())
    live("surface", surface="table")
    live("learn")
    live.steps(40)
    live("surface", surface="desk")
    assert packed(robot.download()) == sprinted


def test_stop_drops_the_moves_that_wait(live, robot):
    for action in ("left", "right", "left", "right"):
        live.worker.obey(orders.Drive(action))
    live("stop")
    live("learn")
    live.steps(5)
    assert not [step for step in records(logs()[-1], "step") if "by" in step]


@pytest.mark.parametrize(
    ("learner", "placeholders"),
    [
        ("fast", {}),
        ("q", {"gamma": "0.9", "alpha": "1/n", "epsilon": "auto"}),
        ("vi", {"gamma": "0.98", "epsilon": "auto"}),
    ],
)
def test_only_the_settings_that_a_learner_reads_are_offered(live, learner, placeholders):
    live("learner", learner=learner)
    settings = live.posted("live.options")["settings"]
    assert {name: setting["placeholder"] for name, setting in settings.items()} == placeholders


def test_the_controls_take_over_the_settings_of_a_run_that_they_join(live, robot):
    robot.start("learn", 60, learner="ravensburg", gamma=500)
    live.worker.work()
    options = live.posted("live.options")
    assert (options["learner"], options["settings"]["gamma"]["value"]) == ("ravensburg", 0.5)
