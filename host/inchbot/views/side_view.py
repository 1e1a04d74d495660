"""The robot seen from its side, for Gymnasium's pictures and the README's animation."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon
from numpy.typing import NDArray

from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import commanded_pose, joint_points
from inchbot_sim.dimensions import DIMENSIONS, Point, place

INK, PRINTED = "#222222", "#e69f00"
PART_COLOURS = {"battery": "#666666", "board": "#009e73", "gy_servo": INK, "gx_servo": INK}
_MARK_MM = 50
_LABEL_MM = 20  # the room that a mark's label needs on each side


def side_view(joints: tuple[float, float], x_mm: float) -> NDArray[np.uint8]:
    """An RGB picture that follows the robot. Joints are shares of their range."""
    figure = Figure((5, 2.25), dpi=128)  # 640×288: video encoders want multiples of 16
    axes = figure.add_axes((0, 0, 1, 1))
    draw_floor(axes, x_mm - 55, x_mm + 265)
    draw_robot(axes, commanded_pose(x_mm, *joints), x_mm / DIMENSIONS.wheel.circumference_mm)
    return pixels_of(figure)


def pixels_of(figure: Figure) -> NDArray[np.uint8]:
    """Indexed by row, column, and red, green or blue."""
    rgba, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return np.frombuffer(rgba, np.uint8).reshape(height, width, 4)[:, :, :3].copy()


def draw_floor(axes: Axes, left_mm: float, right_mm: float) -> None:
    """Make the axes show this stretch of floor, in millimetres."""
    axes.axhline(-0.7, color=INK, lw=1.2)
    first_mark = math.ceil((left_mm + _LABEL_MM) / _MARK_MM) * _MARK_MM
    for mm in range(first_mark, int(right_mm) - _LABEL_MM, _MARK_MM):
        axes.plot((mm, mm), (-1, -5), color=INK, lw=1)
        axes.text(mm, -8, f"{mm // 10} cm", ha="center", va="top", size=9)
    axes.set(xlim=(left_mm, right_mm), ylim=(-22, 80), aspect="equal")
    axes.set_axis_off()


def draw_robot(axes: Axes, pose: Pose, wheel_turns: float) -> None:
    points = joint_points(Build(), pose)

    def line(*ends: Point, width: float, layer: int = 2) -> None:
        x, z = zip(*ends, strict=True)
        axes.plot(x, z, color=PRINTED, lw=width, solid_capstyle="round", zorder=layer)

    deck_z = DIMENSIONS.chassis.underside_mm
    frames = {
        "chassis": (points.axle, pose.pitch_deg),
        "upper_arm": (points.shoulder, pose.pitch_deg + pose.gy_deg),
    }
    for part in DIMENSIONS.parts:
        if part.name in PART_COLOURS:
            (x, z), (length, _, height) = part.centre_mm, part.size_mm
            corners = [
                place(*frames[part.on], (x + along * length / 2, z + up * height / 2))
                for along, up in ((-1, -1), (1, -1), (1, 1), (-1, 1))
            ]
            axes.add_patch(Polygon(corners, color=PART_COLOURS[part.name], lw=0))
            if part.on == "chassis":  # what holds it up
                line(*(place(*frames[part.on], (x, up)) for up in (z, deck_z)), width=5, layer=0)
    line(points.tail, points.nose, width=3.5)
    line(points.shoulder, points.elbow, points.foot, width=6)
    axes.add_patch(Circle(points.skid, DIMENSIONS.skid.radius_mm, color=PRINTED))
    axes.add_patch(Circle(points.foot, DIMENSIONS.arm.foot_radius_mm, color=INK, lw=0, zorder=3))
    for pivot in (points.shoulder, points.elbow):
        axes.add_patch(Circle(pivot, 1.6, color="white", lw=0, zorder=3))
    rim = DIMENSIONS.wheel.radius_mm - 1.5
    axes.add_patch(Circle(points.axle, rim, fc="white", ec=INK, lw=3, zorder=3))
    for spoke in range(0, 360, 120):
        end = place(points.axle, spoke + pose.pitch_deg - 360 * wheel_turns, (rim - 3, 0))
        line(points.axle, end, width=3, layer=4)
