"""Plot the fast model against MuJoCo, and the encoder against true travel.

`python -m hardware.compare_physics` writes both pictures to docs/img/.
"""

import time
from dataclasses import replace
from statistics import median

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hardware.trial import GRID, IMAGES, Trial, varied_trials
from inchbot_protocol.grid import ACTIONS
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.measure import play_cycle
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import PHYSICS

SEEDS = range(2000, 2100)
PACES_MS = (200, 100, 50, 40)
ON_GRID = np.array(GRID.target) >= 0
COLOURS = dict(zip(SURFACES, ("#0072b2", "#e69f00", "#009e73", "#cc79a7"), strict=True))
SCALE_MM = 24  # past the largest reward, so that black digits stay legible


def draw_table(row: list[Axes], name: str, trial: Trial) -> None:
    rewards = np.where(ON_GRID, trial.table.reward, np.nan).reshape(GRID.ny, GRID.nx, 4)
    for action, axes in enumerate(row):
        cells = rewards[:, :, action]
        axes.imshow(
            cells, origin="lower", cmap="PuOr", vmin=-SCALE_MM, vmax=SCALE_MM, aspect="auto"
        )
        for gy, gx in np.argwhere(~np.isnan(cells)):
            axes.text(gx, gy, str(round(cells[gy, gx])), ha="center", va="center", size=9)
        axes.set(title=f"{name}: {ACTIONS[action]}", xticks=range(GRID.nx), xlabel="gx")
        axes.label_outer()
    row[0].set_ylabel("gy")


def compare_tables(trials: list[Trial]) -> None:
    figure = Figure(figsize=(12, 5), layout="constrained")
    halves = figure.add_gridspec(1, 2, width_ratios=(1.8, 1))
    left, right = map(figure.add_subfigure, (halves[0], halves[1]))
    left.suptitle("Millimetres for each move: the nominal build on a desk (simulated)")
    top, bottom = left.subplots(2, 4, sharex=True, sharey=True)
    draw_table(top, "fast", Trial(Build(), "desk", "fast"))
    draw_table(bottom, "MuJoCo", Trial(Build(), "desk"))

    twins = [replace(trial, physics="fast") for trial in trials]
    true, fast = (np.array([t.table.reward for t in ts])[:, ON_GRID] for ts in (trials, twins))
    error = np.sqrt(np.mean((fast - true) ** 2))
    verdict = f"RMS error {error:.1f} mm, correlation {np.corrcoef(fast.flat, true.flat)[0, 1]:.3f}"
    axes = right.subplots()
    axes.axline((0, 0), slope=1, color="black", linewidth=0.8)
    for surface, colour in COLOURS.items():
        on_it = [trial.surface == surface for trial in trials]
        axes.scatter(true[on_it], fast[on_it], s=4, alpha=0.5, color=colour, label=surface, lw=0)
    axes.set(xlabel="MuJoCo (mm)", ylabel="fast model (mm)")
    axes.set_title(f"Every move of {len(trials)} varied builds\n{verdict}")
    axes.legend(markerscale=3)
    figure.savefig(IMAGES / "fast-vs-mujoco.png", dpi=90)

    print(f"{verdict}; MuJoCo's rewards are {np.sqrt(np.mean(true**2)):.1f} mm RMS")
    pairs = list(zip(twins, trials, strict=True))
    speed_errors = [abs(f.speed(m.best_gait) / m.speed(m.best_gait) - 1) for f, m in pairs]
    print(
        f"Best gait's speed: median error {median(speed_errors):.1%}, worst {max(speed_errors):.1%}"
    )
    qualities = [m.speed(f.best_gait) / m.speed(m.best_gait) for f, m in pairs]
    print(
        f"The fast model's best gait in MuJoCo: median quality {median(qualities):.0%}, "
        f"{sum(quality >= 0.9 for quality in qualities)} of {len(trials)} at 90% or more"
    )


def compare_encoder(trials: list[Trial]) -> None:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for pace in PACES_MS:
        wheel, true = np.array([trial.wheel_and_true_mm(pace) for trial in trials]).T
        errors = 100 * (wheel / true - 1)
        for surface, colour in COLOURS.items():
            on_it = [trial.surface == surface for trial in trials]
            label = surface if pace == PACES_MS[0] else None
            axes.scatter(true[on_it], errors[on_it], s=10, color=colour, label=label)
        print(f"Encoder at {pace} ms a step: worst error {np.abs(errors).max():.2f}%")
    axes.axhspan(-5, 5, color="0.93", zorder=0, label="within 5%")
    axes.set(xlabel="true travel in 5 s (mm)", ylabel="encoder error (%)", ylim=(-7, 7))
    paces = ", ".join(map(str, PACES_MS))
    axes.set_title(
        f"{len(trials)} varied builds at {paces} ms a step (simulated in MuJoCo)", size=11
    )
    axes.legend(ncols=5, loc="upper center", fontsize=9)
    figure.savefig(IMAGES / "encoder-vs-travel.png", dpi=90)


def compare_cost() -> None:
    for physics in PHYSICS:
        trial = Trial(Build(), "desk", physics)
        waypoints, body = trial.best_waypoints(), trial.body()
        start = time.process_time()
        seconds = play_cycle(body, waypoints, 100, 60_000) / 1000
        print(f"{physics}: {seconds / (time.process_time() - start):.0f} times real time")


if __name__ == "__main__":
    IMAGES.mkdir(parents=True, exist_ok=True)
    varied = varied_trials(SEEDS)
    compare_tables(varied)
    compare_encoder(varied)
    compare_cost()
