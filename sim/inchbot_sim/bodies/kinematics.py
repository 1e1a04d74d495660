"""Where the parts of a body are, seen from its side."""

import math
from typing import NamedTuple

from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.dimensions import DIMENSIONS, Point, place


class JointPoints(NamedTuple):
    """The side view in millimetres: x along the floor and z above it."""

    tail: Point  # the ends of the chassis' underside
    nose: Point
    axle: Point  # the middles of these round parts
    skid: Point
    shoulder: Point
    elbow: Point
    foot: Point


def joint_points(build: Build, pose: Pose) -> JointPoints:
    design, pitch = build.design, pose.pitch_deg
    chassis = design.chassis
    axle = (pose.x_mm, design.wheel.radius_mm)
    shoulder = place(axle, pitch, design.arm.shoulder_mm)
    elbow = place(shoulder, pitch + pose.gy_deg, (build.upper_arm_mm, 0.0))
    return JointPoints(
        tail=place(axle, pitch, (chassis.rear_mm, chassis.underside_mm)),
        nose=place(axle, pitch, (chassis.front_mm, chassis.underside_mm)),
        axle=axle,
        skid=place(axle, pitch, (design.skid.x_mm, design.skid.radius_mm - axle[1])),
        shoulder=shoulder,
        elbow=elbow,
        foot=place(elbow, pitch + pose.gy_deg + pose.gx_deg, (build.forearm_mm, 0.0)),
    )


def commanded_pose(x_mm: float, gx: float, gy: float) -> Pose:
    """The reference robot with its joints at these shares of their ranges, by geometry alone.

    A foot that would be under the floor lifts the nose.
    """
    gx_deg, gy_deg = DIMENSIONS.gx.at(gx), DIMENSIONS.gy.at(gy)
    reach, height = joint_points(Build(), Pose(0, 0, gx_deg, gy_deg)).foot
    pitch = math.atan2(max(0, DIMENSIONS.arm.foot_radius_mm - height), reach)
    return Pose(x_mm, math.degrees(pitch), gx_deg, gy_deg)
