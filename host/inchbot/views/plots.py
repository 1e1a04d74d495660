"""Pictures of runs. Colours are Okabe and Ito's, and no meaning rests on colour alone."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from inchbot.runlog import RunLog
from inchbot_protocol.grid import DIRECTIONS
from inchbot_protocol.policy import SCALE, Policy
from inchbot_protocol.settings import LEARNING_MODES
from inchbot_sim.mdp import Floats

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000")
DASHES = ("-", "--", "-.", ":")
MAX_RUNS = len(COLOURS) * len(DASHES)
_SAMPLES = 1000  # along the time axis, however long the run
_SMOOTHING_SECONDS = 6.0  # several laps of a gait, within which the body goes back and forth
_PANEL_INCHES = 4.6
_PANELS_A_ROW = 4


def plot_run(run: RunLog, path: Path) -> None:
    """One PNG of a run's learning curve and policy."""
    path.write_bytes(png(overview([run])))


def png(figure: Figure, dpi: int = 100) -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name may be in any script
        figure.savefig(picture, format="png", dpi=dpi, pil_kwargs={"compress_level": 3})
    return picture.getvalue()


def overview(runs: Sequence[RunLog]) -> Figure:
    """The curves, with one run's policy beside them or several runs' below."""
    if len(runs) == 1:
        figure = Figure((12, _PANEL_INCHES))
        _draw_curves(figure, runs, (0.07, 0.12, 0.52, 0.8))
        _draw_policy(figure.add_axes((0.65, 0.12, 0.33, 0.8)), runs[0])
        return figure
    columns, rows = min(len(runs), _PANELS_A_ROW), 1 + -(-len(runs) // _PANELS_A_ROW)
    figure = Figure((_PANEL_INCHES * columns, _PANEL_INCHES * rows))
    _draw_curves(figure, runs, (0.1, 1 - 0.88 / rows, 0.87, 0.8 / rows))
    for index, run in enumerate(runs):
        row, column = divmod(index, columns)
        box = ((column + 0.14) / columns, 1 - (row + 1.88) / rows, 0.8 / columns, 0.74 / rows)
        _draw_policy(figure.add_axes(box), run, f"{label(runs, index)}\n")
    return figure


def curves(runs: Sequence[RunLog]) -> Figure:
    figure = Figure((11, _PANEL_INCHES))
    _draw_curves(figure, runs, (0.08, 0.12, 0.9, 0.8))
    return figure


def policy_map(run: RunLog) -> Figure:
    figure = Figure((_PANEL_INCHES, _PANEL_INCHES))
    _draw_policy(figure.add_axes((0.13, 0.12, 0.83, 0.8)), run)
    return figure


def letter(index: int) -> str:
    return chr(ord("A") + index)


def label(runs: Sequence[RunLog], index: int) -> str:
    header = runs[index].header
    doing = header["learner"] if header["mode"] in LEARNING_MODES else header["mode"]
    prefix = f"{letter(index)}: " if len(runs) > 1 else ""
    return printable(f"{prefix}{header['robot']['name'][:24]}, {doing[:16]}")


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def track(run: RunLog) -> tuple[Floats, Floats, Floats]:
    """Seconds, distance in mm and smoothed speed in mm/s, at even times."""
    times, places = [0.0], [0.0]
    for record in run.records:
        if "x_mm" in record:
            times.append(max(times[-1], record["t_ms"] / 1000))
            places.append(record["x_mm"])
    seconds = np.linspace(0, max(times[-1], 0.001), _SAMPLES, dtype=np.float64)
    distance = np.interp(seconds, times, places)
    width = int(np.clip(_SMOOTHING_SECONDS / seconds[1], _SAMPLES / 40, _SAMPLES)) - 1 | 1
    window = np.hanning(min(width, _SAMPLES - 1))
    speed = np.convolve(np.gradient(distance, seconds[1]), window, "same")
    return seconds, distance, speed / np.convolve(np.ones(_SAMPLES), window, "same")


def _draw_curves(
    figure: Figure, runs: Sequence[RunLog], box: tuple[float, float, float, float]
) -> None:
    left, bottom, width, height = box
    upper = figure.add_axes((left, bottom + 0.46 * height, width, 0.54 * height))
    lower = figure.add_axes((left, bottom, width, 0.41 * height), sharex=upper)
    lines, marked = [], False
    for index, run in enumerate(runs):
        seconds, distance, speed = track(run)
        colour = COLOURS[index % len(COLOURS)]
        dash = DASHES[(index + index // 12) % len(DASHES)]  # each pair of colour and dash once
        lines += upper.plot(seconds, distance, color=colour, linestyle=dash)
        lower.plot(seconds, speed, color=colour, linestyle=dash)
        if run.header["mode"] in LEARNING_MODES and (gaits := run.of_type("gait")):
            since, marked = gaits[-1]["t_ms"] / 1000, True
            upper.plot(since, np.interp(since, seconds, distance), "o", color=colour, clip_on=False)
    labels = [label(runs, index) for index in range(len(runs))]
    legend = upper.legend(lines, labels, loc="upper left", frameon=False, ncols=-(-len(runs) // 6))
    for text in legend.get_texts():
        text.set_parse_math(False)
    title = "Learning curve (● last change of gait)" if marked else "Distance and speed"
    upper.set_title(title, y=1)
    upper.set(ylabel="distance (mm)")
    upper.tick_params(labelbottom=False)
    lower.set(xlabel="robot time (s)", ylabel="speed (mm/s)")
    lower.axhline(0, color="0.6", linewidth=0.8)
    for axes in (upper, lower):
        axes.margins(x=0)
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)


def _draw_policy(axes: Axes, run: RunLog, heading: str = "") -> None:
    grid = run.grid
    size = min(1.0, 5 / max(grid.nx, grid.ny))
    if run.policy:
        shade, title = _draw_arrows(axes, run.policy), "Policy, gait and values (mm)"
    else:  # a log that was cut off has no policy
        visits = [grid.state(step["gx"], step["gy"]) for step in run.of_type("step")]
        shade, title = np.bincount(visits, minlength=grid.states).astype(float), "Gait and visits"
    # Only the light half of the scale is used, so that black marks show on every cell.
    low, span = shade.min(), np.ptp(shade) or 1
    cells = shade.reshape(grid.ny, grid.nx)
    axes.imshow(cells, "Blues", origin="lower", vmin=low, vmax=low + 1.8 * span)
    if size > 0.5:
        decimals = 1 if run.policy and np.abs(shade).max() < 100 else 0
        for (gy, gx), value in np.ndenumerate(cells):
            axes.text(gx - 0.46, gy + 0.45, f"{value:z.{decimals}f}", size=4 + 4 * size, va="top")
    else:
        title += f", {low:z.0f} to {shade.max():z.0f}"
    for gait in run.of_type("gait")[-1:]:
        across, up = np.array([*gait["cycle"], gait["cycle"][0]]).T
        axes.plot(across, up, color=COLOURS[4], linewidth=2 + 9 * size, solid_capstyle="round")
    axes.set_title(heading + title, parse_math=False, y=1)
    axes.set(xlabel="gx (stroke)", ylabel="gy (lift)")
    axes.set(xticks=range(0, grid.nx, 1 + grid.nx // 11), yticks=range(grid.ny))


def _draw_arrows(axes: Axes, policy: Policy) -> Floats:
    """Returns each state's value."""
    states = np.arange(policy.grid.states)
    actions = [policy.best_action(state) for state in range(policy.grid.states)]
    up, across = np.divmod(states, policy.grid.nx)
    dx, dy = np.array(DIRECTIONS)[actions].T
    axes.quiver(across, up, dx, dy, pivot="middle", units="xy", scale=2.2, width=0.05, zorder=3)
    return np.array([policy.value(state) / SCALE for state in range(policy.grid.states)])
