"""Plot the fast model against MuJoCo, and the encoder against true travel.

`python -m hardware.compare_physics` writes both pictures to docs/img/, and prints the figures.
"""

import time
from statistics import median

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hardware import DOC_IMAGES
from inchbot_protocol.grid import ACTIONS, Grid
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.measure import go_to_start, play_cycle
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import PHYSICS

SEEDS = range(2000, 2100)
PACES_MS = (200, 100, 50, 40)
GRID = Grid(5, 5)
COLOURS = dict(zip(SURFACES, ("#0072b2", "#e69f00", "#009e73", "#cc79a7"), strict=True))
SCALE_MM = 24  # past the largest reward, so that black digits stay legible


def varied_worlds(physics: str) -> list[PhysicsWorld]:
    return [Case(seed, physics, baselines=False).world(GRID.nx, GRID.ny) for seed in SEEDS]


def draw_table(row: list[Axes], name: str, world: PhysicsWorld) -> None:
    rewards = np.full((len(ACTIONS), GRID.ny, GRID.nx), np.nan)
    for slot in GRID.moves():
        gx, gy = GRID.position(GRID.state_of(slot))
        rewards[GRID.action_of(slot), gy, gx] = world.table.reward[slot]
    for action, cells, axes in zip(ACTIONS, rewards, row, strict=True):
        axes.imshow(
            cells, origin="lower", cmap="PuOr", vmin=-SCALE_MM, vmax=SCALE_MM, aspect="auto"
        )
        for gy, gx in np.argwhere(~np.isnan(cells)):
            axes.text(gx, gy, str(round(cells[gy, gx])), ha="center", va="center", size=9)
        axes.set(title=f"{name}: {action}", xticks=range(GRID.nx), xlabel="gx")
        axes.label_outer()
    row[0].set_ylabel("gy")


def compare_tables(fast_worlds: list[PhysicsWorld], worlds: list[PhysicsWorld]) -> None:
    figure = Figure(figsize=(12, 5), layout="constrained")
    halves = figure.add_gridspec(1, 2, width_ratios=(1.8, 1))
    left, right = map(figure.add_subfigure, (halves[0], halves[1]))
    left.suptitle("Millimetres for each move: the nominal build on a desk (simulated)")
    top, bottom = left.subplots(2, 4, sharex=True, sharey=True)
    draw_table(top, "fast", PhysicsWorld("fast", Build(), "desk", GRID))
    draw_table(bottom, "MuJoCo", PhysicsWorld("mujoco", Build(), "desk", GRID))

    fast = np.array([world.table.reward for world in fast_worlds])[:, GRID.moves()]
    true = np.array([world.table.reward for world in worlds])[:, GRID.moves()]
    error = np.sqrt(np.mean((fast - true) ** 2))
    verdict = f"RMS error {error:.1f} mm, correlation {np.corrcoef(fast.flat, true.flat)[0, 1]:.3f}"
    axes = right.subplots()
    axes.axline((0, 0), slope=1, color="black", linewidth=0.8)
    for surface, colour in COLOURS.items():
        on_it = [world.surface == surface for world in worlds]
        axes.scatter(true[on_it], fast[on_it], s=4, alpha=0.5, color=colour, label=surface, lw=0)
    axes.set(xlabel="MuJoCo (mm)", ylabel="fast model (mm)")
    axes.set_title(f"Every move of {len(worlds)} varied builds\n{verdict}")
    axes.legend(markerscale=3)
    figure.savefig(DOC_IMAGES / "fast-vs-mujoco.png", dpi=90)

    print(f"{verdict}; MuJoCo's rewards are {np.sqrt(np.mean(true**2)):.1f} mm RMS")


def compare_gaits(fast_worlds: list[PhysicsWorld], worlds: list[PhysicsWorld]) -> None:
    errors, qualities = [], []
    for fast, true in zip(fast_worlds, worlds, strict=True):
        # `speed_at`, since `speed` would make a faster gait that world's best.
        best_speed = true.speed(true.best)
        errors.append(abs(fast.speed_at(true.best, 200) / best_speed - 1))
        qualities.append(true.speed_at(fast.best, 200) / best_speed)
    print(f"Best gait's speed: median error {median(errors):.1%}, worst {max(errors):.1%}")
    print(
        f"The fast model's best gait in MuJoCo: median quality {median(qualities):.0%}, "
        f"{sum(quality >= 0.9 for quality in qualities)} of {len(worlds)} at 90% or more"
    )


def wheel_and_true_mm(world: PhysicsWorld, step_ms: int) -> tuple[float, float]:
    """Five seconds of the best gait, as the wheel shows them and as they were."""
    body = world.body()
    waypoints = go_to_start(body, world.grid, world.best)
    turns, x_mm = body.wheel_turns, body.pose().x_mm
    play_cycle(body, waypoints, step_ms, 5000)
    wheel_mm = (body.wheel_turns - turns) * body.build.design.wheel.circumference_mm
    return wheel_mm, body.pose().x_mm - x_mm


def compare_encoder(worlds: list[PhysicsWorld]) -> None:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for pace in PACES_MS:
        wheel, true = np.array([wheel_and_true_mm(world, pace) for world in worlds]).T
        errors = 100 * (wheel / true - 1)
        for surface, colour in COLOURS.items():
            on_it = [world.surface == surface for world in worlds]
            label = surface if pace == PACES_MS[0] else None
            axes.scatter(true[on_it], errors[on_it], s=10, color=colour, label=label)
        print(f"Encoder at {pace} ms a step: worst error {np.abs(errors).max():.2f}%")
    axes.axhspan(-5, 5, color="0.93", zorder=0, label="within 5%")
    axes.set(xlabel="true travel in 5 s (mm)", ylabel="encoder error (%)", ylim=(-7, 7))
    paces = ", ".join(map(str, PACES_MS))
    axes.set_title(
        f"{len(worlds)} varied builds at {paces} ms a step (simulated in MuJoCo)", size=11
    )
    axes.legend(ncols=5, loc="upper center", fontsize=9)
    figure.savefig(DOC_IMAGES / "encoder-vs-travel.png", dpi=90)


def compare_cost() -> None:
    for physics in PHYSICS:
        world = PhysicsWorld(physics, Build(), "desk", GRID)
        body = world.body()
        waypoints = go_to_start(body, GRID, world.best)
        start = time.process_time()
        seconds = play_cycle(body, waypoints, 100, 60_000) / 1000
        print(f"{physics}: {seconds / (time.process_time() - start):.0f} times real time")


if __name__ == "__main__":
    in_fast, in_mujoco = varied_worlds("fast"), varied_worlds("mujoco")
    compare_tables(in_fast, in_mujoco)
    compare_gaits(in_fast, in_mujoco)
    compare_encoder(in_mujoco)
    compare_cost()
