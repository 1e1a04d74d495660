"""Film a sprint in MuJoCo, for the README: `python -m hardware.animation`."""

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
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_protocol.grid import Grid
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.dimensions import DIMENSIONS, Joint

SEED = 0
FILM_MS = 16_000
FRAME_MS = 50
VIEW_MM = (500, 130)
BEHIND_MM = 130  # of the view, behind the axle
GRID = Grid(5, 5)
GREY, BLUE = "#aaaaaa", "#0072b2"


class Frame(NamedTuple):
    ms: int
    pose: Pose
    mm_s: float  # over the last two seconds
    actions: dict[int, int]  # the best one in each state that it has visited or that its gait has
    gait: list[int]
    stride: list[int]  # the best that it has timed


def film(seed: int) -> list[Frame]:
    trial = Trial(PhysicsWorld("mujoco", Build(), "desk", GRID), seed)
    trial.start("sprint", ms=30_000, leash_mm=0)
    run, policy, body = trial.run, trial.policy, trial.rig.body
    frames: list[Frame] = []
    visited: set[int] = set()
    for ms in range(FRAME_MS, FILM_MS + 1, FRAME_MS):
        trial.virtual.advance(FRAME_MS)
        visited.add(run.state)
        gait = policy.gait() if run.step else []
        actions = {state: policy.best_action(state) for state in visited.union(gait) if run.step}
        pose, earlier = body.pose(), frames[-2000 // FRAME_MS :]
        mm_s = (pose.x_mm - earlier[0].pose.x_mm) / 2 if earlier else 0
        frames.append(Frame(ms, pose, mm_s, actions, gait, list(policy.stride)))
    return frames


def draw_policy(axes: Axes, frame: Frame) -> None:
    if frame.stride:
        corners = np.reshape(frame.stride, (-1, 3))[:, :2] / FULL_RANGE * (GRID.nx - 1, GRID.ny - 1)
        axes.plot(*np.vstack([corners, corners[0]]).T, "o-", color=BLUE, lw=2, ms=4, zorder=3)
    for state in range(GRID.states):
        gx, gy = GRID.position(state)
        if frame.stride or state not in frame.actions:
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
    title = "its fastest stride" if frame.stride else "its policy, gait in blue"
    axes.text(GRID.nx // 2, GRID.ny - 0.3, title, ha="center", size=9)


def draw_frame(frame: Frame) -> Figure:
    figure = Figure(figsize=(8.8, 2.4), dpi=100)
    scene, grid = figure.add_axes((0, 0.02, 0.76, 0.68)), figure.add_axes((0.79, 0.1, 0.2, 0.78))
    left_mm, (width_mm, height_mm) = frame.pose.x_mm - BEHIND_MM, VIEW_MM
    view = SideView(left_mm, width_mm, height_mm, px_per_mm=4)  # shrinking it smooths it
    view.draw_robot(frame.pose)
    edges = (left_mm, left_mm + width_mm, BOTTOM_MM, BOTTOM_MM + height_mm)
    scene.imshow(view.image, extent=edges)
    scene.set_axis_off()
    draw_policy(grid, frame)
    clock = f"{frame.ms / 1000:4.1f} s  {round(frame.mm_s / 10) * 10:4} mm/s"
    figure.text(0.02, 0.85, clock, size=17, family="monospace", color=INK)
    label = "Simulated: a sprint from nothing, in MuJoCo, shown in real time"
    figure.text(0.02, 0.75, label, size=10, color=INK)
    return figure


def pixels_of(figure: Figure) -> NDArray[np.uint8]:
    """Indexed by row, column, and red, green or blue."""
    rgba, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return np.frombuffer(rgba, np.uint8).reshape(height, width, 4)[:, :, :3].copy()


def main() -> None:
    frames = film(SEED)
    pictures = [Image.fromarray(pixels_of(draw_frame(frame))) for frame in frames]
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
