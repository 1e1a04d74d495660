"""Film the robot learning in MuJoCo, for the README: `python -m hardware.animation`."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon
from PIL import Image

from hardware.learning_run import watch_learning
from hardware.trial import GRID, IMAGES, Trial
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import joint_points
from inchbot_sim.dimensions import DIMENSIONS, Point, place

SEED = 0
FILM_MS = 14_000
FRAME_MS = 50
SHORTEST_VIEW_MM = 400
INK, GREY, PRINTED, ACCENT = "#222222", "#aaaaaa", "#e69f00", "#0072b2"
SHOWN_PARTS = {"battery": "#666666", "board": "#009e73", "gy_servo": INK, "gx_servo": INK}
STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))  # of each action on the grid


class Moment(NamedTuple):
    ms: int
    step: int
    pose: Pose
    wheel_turns: float
    actions: dict[int, int]  # the best one in each state that it has moved from
    gait: list[int]


def film(seed: int) -> list[Moment]:
    moments = []
    visited: set[int] = set()
    for virtual in watch_learning(Trial(Build(), "desk"), seed, FILM_MS, FRAME_MS):
        robot, body = virtual.firmware.robot, virtual.rig.body
        if robot.run:
            policy, step = robot.memory.policy, robot.run.step
            gait = policy.gait() if step else []
            visited.add(robot.run.state)
            actions = {state: policy.best_action(state) for state in visited.union(gait) if step}
            ms = virtual.clock.now_ms
            moments.append(Moment(ms, step, body.pose(), body.wheel_turns, actions, gait))
    return moments


def draw_robot(axes: Axes, pose: Pose, wheel_turns: float) -> None:
    points = joint_points(Build(), pose)

    def line(ends: tuple[Point, ...], colour: str, width: float, layer: int) -> None:
        axes.plot(
            *zip(*ends, strict=True), c=colour, lw=width, solid_capstyle="round", zorder=layer
        )

    deck_z = DIMENSIONS.chassis.underside_mm
    frames = {
        "chassis": (points.axle, pose.pitch_deg),
        "upper_arm": (points.shoulder, pose.pitch_deg + pose.gy_deg),
    }
    for part in DIMENSIONS.parts:
        if part.name in SHOWN_PARTS:
            (x, z), (length, _, height) = part.centre_mm, part.size_mm
            corners = [
                place(*frames[part.on], (x + along * length / 2, z + up * height / 2))
                for along, up in ((-1, -1), (1, -1), (1, 1), (-1, 1))
            ]
            axes.add_patch(Polygon(corners, color=SHOWN_PARTS[part.name], lw=0))
            if part.on == "chassis":  # what holds it up
                post = (place(*frames[part.on], (x, up)) for up in (z, deck_z))
                line(tuple(post), PRINTED, 5, 0)
    line((points.tail, points.nose), PRINTED, 3.5, 2)
    line((points.shoulder, points.elbow, points.foot), PRINTED, 6, 2)
    axes.add_patch(Circle(points.skid, DIMENSIONS.skid.radius_mm, color=PRINTED))
    axes.add_patch(Circle(points.foot, DIMENSIONS.arm.foot_radius_mm, color=INK, lw=0, zorder=3))
    for pivot in (points.shoulder, points.elbow):
        axes.add_patch(Circle(pivot, 1.6, color="white", lw=0, zorder=3))
    rim = DIMENSIONS.wheel.radius_mm - 1.5
    axes.add_patch(Circle(points.axle, rim, fc="white", ec=INK, lw=3, zorder=3))
    for spoke in range(0, 360, 120):
        end = place(points.axle, spoke + pose.pitch_deg - 360 * wheel_turns, (rim - 3, 0))
        line((points.axle, end), PRINTED, 3, 4)


def draw_floor(axes: Axes, left_mm: float, right_mm: float) -> None:
    axes.axhline(-0.7, color=INK, lw=1.2)
    for mm in range(0, int(right_mm) - 20, 50):
        axes.plot((mm, mm), (-1, -5), color=INK, lw=1)
        axes.text(mm, -8, f"{mm // 10} cm", ha="center", va="top", size=9)
    axes.set(xlim=(left_mm, right_mm), ylim=(-22, 80), aspect="equal")


def draw_policy(axes: Axes, moment: Moment) -> None:
    for state in range(GRID.states):
        gx, gy = GRID.position(state)
        if state not in moment.actions:
            axes.plot(gx, gy, ".", color=GREY, ms=3)
            continue
        dx, dy = (0.62 * way for way in STEPS[moment.actions[state]])
        colour, width = (ACCENT, 0.13) if state in moment.gait else (GREY, 0.05)
        axes.arrow(
            gx - dx / 2,
            gy - dy / 2,
            dx,
            dy,
            width=width,
            head_width=0.22 + width,
            head_length=0.28,
            length_includes_head=True,
            color=colour,
            lw=0,
        )
    gx_range, gy_range = DIMENSIONS.gx[:2], DIMENSIONS.gy[:2]
    here = (
        float(np.interp(moment.pose.gx_deg, gx_range, (0, GRID.nx - 1))),
        float(np.interp(moment.pose.gy_deg, gy_range, (0, GRID.ny - 1))),
    )
    axes.add_patch(Circle(here, 0.45, color=PRINTED, alpha=0.6, lw=0, zorder=0))
    axes.set(xlim=(-0.6, GRID.nx - 0.4), ylim=(-0.6, GRID.ny - 0.4), aspect="equal")
    axes.text(GRID.nx // 2, -0.7, "gx: reach", ha="center", va="top", size=9)
    axes.text(-0.7, GRID.ny // 2, "gy: lift", ha="right", va="center", size=9, rotation=90)
    axes.text(GRID.nx // 2, GRID.ny - 0.3, "its policy, gait in blue", ha="center", size=9)


def picture(moment: Moment, view_mm: tuple[float, float]) -> Image.Image:
    figure = Figure(figsize=(8.8, 2.4), dpi=100)
    scene, grid = figure.add_axes((0, 0.02, 0.76, 0.68)), figure.add_axes((0.79, 0.1, 0.2, 0.78))
    scene.set_axis_off()
    grid.set_axis_off()
    draw_floor(scene, *view_mm)
    draw_robot(scene, moment.pose, moment.wheel_turns)
    draw_policy(grid, moment)
    clock = f"{moment.ms / 1000:4.1f} s   step {moment.step}"
    figure.text(0.02, 0.85, clock, size=17, family="monospace", color=INK)
    label = "Simulated: the firmware learns from nothing in MuJoCo, shown in real time"
    figure.text(0.02, 0.75, label, size=10, color=INK)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, pixels).convert("RGB")


def main() -> None:
    moments = film(SEED)
    reached = [x for moment in moments for x, _ in joint_points(Build(), moment.pose)]
    left_mm = min(reached) - DIMENSIONS.wheel.radius_mm
    view_mm = left_mm, max(max(reached) + 15, left_mm + SHORTEST_VIEW_MM)
    pictures = [picture(moment, view_mm) for moment in moments]
    # With one palette, a frame stores only what has changed.
    palette = pictures[-1].quantize(48, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    target = IMAGES / "learning.gif"
    first.save(target, save_all=True, append_images=rest, duration=FRAME_MS, loop=0)
    print(
        f"{target.name}: {target.stat().st_size // 1000} kB, {moments[-1].pose.x_mm:.0f} mm crawled"
    )


if __name__ == "__main__":
    main()
