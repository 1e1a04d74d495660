"""Film the robot learning in MuJoCo, for the README: `python -m hardware.animation`."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import NDArray
from PIL import Image

from hardware import DOC_IMAGES
from inchbot.views.side_view import BOTTOM_MM, INK, PRINTED, SideView
from inchbot_protocol.grid import Grid
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import joint_points
from inchbot_sim.dimensions import DIMENSIONS, Joint

SEED = 0
FILM_MS = 14_000
FRAME_MS = 50
SHORTEST_VIEW_MM = 400
VIEW_HEIGHT_MM = 104
GRID = Grid(5, 5)
GREY, BLUE = "#aaaaaa", "#0072b2"


class Frame(NamedTuple):
    ms: int
    step: int
    pose: Pose
    actions: dict[int, int]  # the best one in each state that it has visited or that its gait has
    gait: list[int]


def film(seed: int) -> list[Frame]:
    trial = Trial(PhysicsWorld("mujoco", Build(), "desk", GRID), seed).start("learn", ms=FILM_MS)
    run, policy, body = trial.run, trial.robot.memory.policy, trial.rig.body
    frames = []
    visited: set[int] = set()
    for ms in range(FRAME_MS, FILM_MS + 1, FRAME_MS):
        trial.virtual.advance(FRAME_MS)
        visited.add(run.state)
        gait = policy.gait() if run.step else []
        actions = {state: policy.best_action(state) for state in visited.union(gait) if run.step}
        frames.append(Frame(ms, run.step, body.pose(), actions, gait))
    return frames


def draw_policy(axes: Axes, frame: Frame) -> None:
    for state in range(GRID.states):
        gx, gy = GRID.position(state)
        if state not in frame.actions:
            axes.plot(gx, gy, ".", color=GREY, ms=3)
            continue
        to_gx, to_gy = GRID.position(GRID.after(state, frame.actions[state]))
        dx, dy = 0.62 * (to_gx - gx), 0.62 * (to_gy - gy)
        colour, width = (BLUE, 0.13) if state in frame.gait else (GREY, 0.05)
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

    def position(joint: Joint, deg: float, count: int) -> float:
        return float(np.interp(deg, (joint.first_deg, joint.last_deg), (0, count - 1)))

    pose = frame.pose
    here = (
        position(DIMENSIONS.gx, pose.gx_deg, GRID.nx),
        position(DIMENSIONS.gy, pose.gy_deg, GRID.ny),
    )
    axes.add_patch(Circle(here, 0.45, color=PRINTED, alpha=0.6, lw=0, zorder=0))
    axes.set(xlim=(-0.6, GRID.nx - 0.4), ylim=(-0.6, GRID.ny - 0.4), aspect="equal")
    axes.set_axis_off()
    axes.text(GRID.nx // 2, -0.7, "gx: reach", ha="center", va="top", size=9)
    axes.text(-0.7, GRID.ny // 2, "gy: lift", ha="right", va="center", size=9, rotation=90)
    axes.text(GRID.nx // 2, GRID.ny - 0.3, "its policy, gait in blue", ha="center", size=9)


def draw_frame(frame: Frame, view_mm: tuple[float, float]) -> Figure:
    figure = Figure(figsize=(8.8, 2.4), dpi=100)
    scene, grid = figure.add_axes((0, 0.02, 0.76, 0.68)), figure.add_axes((0.79, 0.1, 0.2, 0.78))
    left_mm, width_mm = view_mm[0], round(view_mm[1] - view_mm[0])
    view = SideView(left_mm, width_mm, VIEW_HEIGHT_MM, px_per_mm=5)  # shrinking it smooths it
    view.draw_robot(frame.pose)
    edges = (left_mm, left_mm + width_mm, BOTTOM_MM, BOTTOM_MM + VIEW_HEIGHT_MM)
    scene.imshow(view.image, extent=edges)
    scene.set_axis_off()
    draw_policy(grid, frame)
    clock = f"{frame.ms / 1000:4.1f} s   step {frame.step}"
    figure.text(0.02, 0.85, clock, size=17, family="monospace", color=INK)
    label = "Simulated: the firmware learns from nothing in MuJoCo, shown in real time"
    figure.text(0.02, 0.75, label, size=10, color=INK)
    return figure


def pixels_of(figure: Figure) -> NDArray[np.uint8]:
    """Indexed by row, column, and red, green or blue."""
    rgba, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return np.frombuffer(rgba, np.uint8).reshape(height, width, 4)[:, :, :3].copy()


def main() -> None:
    frames = film(SEED)
    reached = [x for frame in frames for x, _ in joint_points(Build(), frame.pose)]
    left_mm = min(reached) - DIMENSIONS.wheel.radius_mm
    view_mm = left_mm, max(max(reached) + 15, left_mm + SHORTEST_VIEW_MM)
    pictures = [Image.fromarray(pixels_of(draw_frame(frame, view_mm))) for frame in frames]
    # With one palette, a frame stores only what has changed.
    palette = pictures[-1].quantize(48, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    target = DOC_IMAGES / "learning.gif"
    first.save(target, save_all=True, append_images=rest, duration=FRAME_MS, loop=0)
    print(
        f"{target.name}: {target.stat().st_size // 1000} kB, {frames[-1].pose.x_mm:.0f} mm crawled"
    )


if __name__ == "__main__":
    main()
