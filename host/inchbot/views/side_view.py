"""The robot seen from its side, drawn from its dimensions."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.fast import FastBody
from inchbot_sim.bodies.kinematics import joint_points
from inchbot_sim.bodies.stepper import Stepper
from inchbot_sim.dimensions import Point

WIDTH, HEIGHT = 640, 288  # multiples of 16, which video encoders want
_AXLE_PX, _FLOOR_PX, _PX_PER_MM = 110, 240, 2
_MARK_MM = 50


def side_view(joints: tuple[float, float], x_mm: float) -> NDArray[np.uint8]:
    """An RGB picture that follows the robot. Joints are shares of their range."""
    build = Build()
    stepper = Stepper(FastBody(build, "desk"))
    stepper.place(*joints)
    points = joint_points(build, stepper.body.pose()._replace(x_mm=x_mm))
    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    draw = ImageDraw.Draw(image)

    def pixel(point: Point) -> Point:
        return _AXLE_PX + (point[0] - x_mm) * _PX_PER_MM, _FLOOR_PX - point[1] * _PX_PER_MM

    def bar(start: Point, end: Point, width_mm: float, colour: str) -> None:
        draw.line([pixel(start), pixel(end)], colour, round(width_mm * _PX_PER_MM))

    def disc(middle: Point, radius_mm: float, colour: str) -> None:
        draw.circle(pixel(middle), radius_mm * _PX_PER_MM, colour)

    draw.rectangle((0, _FLOOR_PX, WIDTH, HEIGHT), "#e8e8e8")
    for mark in range((int(x_mm) // _MARK_MM - 2) * _MARK_MM, int(x_mm) + 300, _MARK_MM):
        bar((mark, 0), (mark, -5), 1, "black")
        draw.text(pixel((mark, -7)), f"{mark} mm", "black", anchor="mt", font_size=14)
    design = build.design
    bar(points.tail, points.nose, 4, "#555555")
    bar(points.skid, points.shoulder, 8, "#555555")
    disc(points.skid, design.skid.radius_mm, "#555555")
    radius, (x, z) = design.wheel.radius_mm, points.axle
    disc(points.axle, radius, "#222222")
    bar(
        points.axle,
        (x + radius * math.sin(x / radius), z + radius * math.cos(x / radius)),
        2,
        "white",
    )
    bar(points.shoulder, points.elbow, 7, "#0072b2")
    bar(points.elbow, points.foot, 7, "#e69f00")
    disc(points.shoulder, 6, "#0072b2")
    disc(points.elbow, 6, "#e69f00")
    disc(points.foot, design.arm.foot_radius_mm, "#222222")
    return np.array(image)
