"""The robot seen from its side, for Gymnasium's pictures and the README's animation."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import commanded_pose, joint_points
from inchbot_sim.dimensions import DIMENSIONS, Point, place

INK, PRINTED = "#222222", "#e69f00"
PART_COLOURS = {"battery": "#666666", "board": "#009e73", "gy_servo": INK, "gx_servo": INK}
BOTTOM_MM = -24
_MARK_MM = 50
_LABEL_MM = 20  # the room that a mark's label needs on each side


def side_view(joints: tuple[float, float], x_mm: float) -> NDArray[np.uint8]:
    """An RGB picture that follows the robot. Joints are shares of their range."""
    view = SideView(x_mm - 55, 320, 144, 2)  # 640×288: video encoders want multiples of 16
    view.draw_robot(commanded_pose(x_mm, *joints), x_mm / DIMENSIONS.wheel.circumference_mm)
    return np.array(view.image)


class SideView:
    """A picture of a stretch of floor. Everything in it is placed and sized in millimetres."""

    def __init__(self, left_mm: float, width_mm: int, height_mm: int, px_per_mm: int) -> None:
        self.image = Image.new("RGB", (width_mm * px_per_mm, height_mm * px_per_mm), "white")
        self._draw = ImageDraw.Draw(self.image)
        self._left_mm, self._top_mm, self._scale = left_mm, BOTTOM_MM + height_mm, px_per_mm
        self._bar((left_mm, -0.5), (left_mm + width_mm, -0.5), 1, INK)
        first_mark = math.ceil((left_mm + _LABEL_MM) / _MARK_MM) * _MARK_MM
        for mm in range(first_mark, int(left_mm + width_mm) - _LABEL_MM, _MARK_MM):
            self._bar((mm, -1), (mm, -5), 1, INK)
            label_at, size = self._pixel((mm, -8)), 8 * px_per_mm
            self._draw.text(label_at, f"{mm // 10} cm", INK, anchor="mt", font_size=size)

    def draw_robot(self, pose: Pose, wheel_turns: float) -> None:
        points = joint_points(Build(), pose)
        frames = {
            "chassis": (points.axle, pose.pitch_deg),
            "upper_arm": (points.shoulder, pose.pitch_deg + pose.gy_deg),
        }
        for part in DIMENSIONS.parts:
            if part.name in PART_COLOURS:
                frame, (x, z), (length, _, height) = frames[part.on], part.centre_mm, part.size_mm
                if part.on == "chassis":  # what holds it up
                    deck = (x, DIMENSIONS.chassis.underside_mm)
                    self._bar(place(*frame, (x, z)), place(*frame, deck), 4, PRINTED)
                ends = place(*frame, (x - length / 2, z)), place(*frame, (x + length / 2, z))
                self._bar(*ends, height, PART_COLOURS[part.name])
        self._bar(points.tail, points.nose, 3, PRINTED)
        self._disc(points.skid, DIMENSIONS.skid.radius_mm, PRINTED)
        self._bar(points.shoulder, points.elbow, 5, PRINTED)
        self._bar(points.elbow, points.foot, 5, PRINTED)
        self._disc(points.foot, DIMENSIONS.arm.foot_radius_mm, INK)
        for pivot in (points.shoulder, points.elbow):
            self._disc(pivot, 2.5, PRINTED)
            self._disc(pivot, 1.6, "white")
        radius = DIMENSIONS.wheel.radius_mm
        self._disc(points.axle, radius, INK)
        self._disc(points.axle, radius - 3, "white")
        for spoke in range(0, 360, 120):
            end = place(points.axle, spoke + pose.pitch_deg - 360 * wheel_turns, (radius - 3, 0))
            self._bar(points.axle, end, 2.5, PRINTED)

    def _pixel(self, point: Point) -> Point:
        return (point[0] - self._left_mm) * self._scale, (self._top_mm - point[1]) * self._scale

    def _bar(self, start: Point, end: Point, width_mm: float, colour: str) -> None:
        ends = [self._pixel(start), self._pixel(end)]
        self._draw.line(ends, colour, round(width_mm * self._scale))

    def _disc(self, middle: Point, radius_mm: float, colour: str) -> None:
        self._draw.circle(self._pixel(middle), radius_mm * self._scale, colour)
