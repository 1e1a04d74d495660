"""The side view shows the body that the simulator has."""

import pytest

from inchbot.dashboard.messages.posts import frame_of
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.kinematics import joint_points
from inchbot_sim.builds import varied_build


def test_the_arm_is_drawn_through_its_joints_with_the_axle_at_zero():
    build, pose = varied_build(3), Pose(x_mm=500, pitch_deg=4, gx_deg=-100, gy_deg=10)
    at, frame = joint_points(build, pose), frame_of(pose, [0.5, 0.5], 0, build)
    links = [shape.points for shape in frame.shapes if shape.colour == "orange"]
    drawn = [(x + frame.x_mm, z) for link in links for x, z in link]
    joints = (at.shoulder, at.elbow, at.elbow, at.foot)
    assert drawn == [pytest.approx(joint, abs=0.01) for joint in joints]
