import pytest
from hardware.crawl_check import learned_speed
from hardware.trial import varied_trials

from hardware import animation


@pytest.mark.parametrize("trial", varied_trials(range(4)), ids=lambda trial: trial.surface)
def test_the_default_learner_crawls_in_mujoco(trial):
    assert learned_speed(trial, seed=0) > 0.75 * trial.speed(trial.best_gait) > 9


def test_the_animation_shows_a_blank_robot_get_going():
    first, *_, last = animation.film(animation.SEED)
    assert (first.step, first.actions, first.gait) == (0, {}, [])
    assert last.pose.x_mm > 100
    before, after = (animation.picture(moment, (-30, 500)) for moment in (first, last))
    assert before.tobytes() != after.tobytes()
