"""The commands behind docs/physics.md and the README's animation."""

import numpy as np
import pytest
from hardware.compare_physics import wheel_and_true_mm
from hardware.design_study import designs, study_row
from matplotlib.colors import to_rgb

from hardware import animation
from inchbot.views.side_view import COLOURS, INK, PRINTED
from inchbot_protocol.grid import Grid
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import joint_points
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import PHYSICS
from inchbot_sim.dimensions import DIMENSIONS

GRID = Grid(5, 5)


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize("surface", SURFACES)
def test_the_wheel_tells_the_truth(physics, surface):
    world = PhysicsWorld(physics, Build(), surface, GRID)
    for step_ms in (200, 40):
        wheel_mm, true_mm = wheel_and_true_mm(world, step_ms)
        assert wheel_mm == pytest.approx(true_mm, rel=0.05)


def test_the_design_study_sees_a_battery_at_the_back_cost_grip():
    names = ("**As designed**", "Battery 70 mm further back")
    chosen, other = (study_row(name, designs()[name], range(2)).split("|") for name in names)
    assert float(chosen[2]) > 1.05 * float(other[2])


@pytest.mark.parametrize("name", ["Upper arm 70 mm", "Forearm 40 mm"])
def test_other_links_in_the_study_hang_the_foot_as_high(name):
    def foot_height(design):
        pose = Pose(0, 0, design.gx.horn_deg, design.gy.horn_deg)
        return joint_points(Build(design=design), pose).foot[1]

    assert foot_height(designs()[name]) == pytest.approx(foot_height(DIMENSIONS))


@pytest.mark.parametrize("seed", range(len(SURFACES)), ids=SURFACES)
def test_the_default_learner_crawls_in_mujoco(seed):
    world = Case(seed, "mujoco", baselines=False).world()
    policy = Trial(world, seed=0).start("learn", ms=30_000).finish().policy
    assert world.speed(tuple(policy.gait())) > 0.75 * world.speed(world.best) > 9


@pytest.fixture(scope="module")
def frames():
    return animation.film(animation.SEED)


def test_the_animation_shows_a_blank_robot_get_going(frames):
    first, *_, last = frames
    assert (first.actions, first.gait, first.stride) == ({}, [], [])
    assert last.pose.x_mm > 1000
    assert last.mm_s > 120


@pytest.mark.parametrize("index", [0, 50, -1])
def test_a_frame_shows_the_robot_in_its_pose_and_the_gait_in_blue(frames, index):
    frame = frames[index]
    figure = animation.draw_frame(frame)
    figure.set_dpi(400)  # so that no probe falls on a blurred edge
    pixels, (scene, policy) = animation.pixels_of(figure), figure.axes

    def shows(axes, point, colour):
        x, y = axes.transData.transform(point)
        return np.allclose(pixels[-1 - int(y), int(x)] / 255, to_rgb(colour), atol=0.03)

    points = joint_points(Build(), frame.pose)
    assert shows(scene, points.axle, INK)  # where the spokes meet
    assert shows(scene, points.skid, COLOURS["soft"])
    assert shows(scene, points.elbow, INK)  # the pivot, inside its orange link
    assert shows(scene, np.mean([points.elbow, points.foot], axis=0), PRINTED)
    assert shows(scene, points.foot, INK)
    assert shows(scene, np.add(points.foot, (12, 0)), "white")

    def blue(point):
        return shows(policy, point, animation.BLUE)

    if frame.stride:
        assert all(blue(point[:2] / 250) for point in np.reshape(frame.stride, (-1, 3)))
        return
    assert [s for s in range(GRID.states) if blue(GRID.position(s))] == sorted(frame.gait)
    for state, following in zip(frame.gait, frame.gait[1:] + frame.gait[:1], strict=True):
        middle = np.array(GRID.position(state))
        ahead = GRID.position(following) - middle
        beside = middle + 0.115 * ahead[::-1]  # only the arrow's head is this wide
        assert blue(beside + 0.07 * ahead)
        assert not blue(beside - 0.07 * ahead)
