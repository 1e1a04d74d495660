"""The picture of the perfboard: its parts from above, and its wires from below."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hardware.cad.shapes import Array
from hardware.drawing import render
from hardware.electronics.perfboard import COLUMNS, HEAVY, PARTS, ROWS, WIRES, Hole, pico_hole


def _dots(axes: Axes, holes: Iterable[Hole], size: float, colour: str, marker: str = "o") -> None:
    x, y = zip(*holes, strict=True)
    axes.scatter(x, y, s=size, color=colour, marker=marker)


def _blank(axes: Axes, title: str) -> None:
    holes = [(column + 1, row + 1) for column in range(COLUMNS) for row in range(len(ROWS))]
    _dots(axes, holes, 14, "0.8")
    _dots(axes, map(pico_hole, range(1, 41)), 45, "0.45", "s")
    axes.set(title=title, aspect="equal", xlim=(0, COLUMNS + 1.6), ylim=(0, len(ROWS) + 1.2))
    axes.set_xticks(range(1, COLUMNS + 1))
    axes.set_yticks(range(1, len(ROWS) + 1), list(ROWS))
    axes.tick_params(length=0, labelright=True)


def _parts(axes: Axes) -> None:
    axes.add_patch(Rectangle((0.5, 5.55), 20, 7.9, color="#2f9e5b", alpha=0.25))
    axes.text(10.5, 9.5, "Pico, in its sockets", ha="center", va="center", fontsize=14)
    axes.text(0.7, 9.5, "USB", va="center", fontsize=12)
    axes.text(0.7, 6.5, "pin 1")
    for name, leads in PARTS.items():
        x, y = zip(*leads.values(), strict=True)
        axes.plot(x, y, linewidth=24, color="#ffd9a8", solid_capstyle="round", zorder=0)
        _dots(axes, leads.values(), 22, "black")
        # A part with two distant leads has room for its name between them.
        roomy = max(max(x) - min(x), max(y) - min(y)) > 1 and len(leads) == 2
        at = sum(x) / len(x), sum(y) / len(y) + (0 if roomy else 0.68)
        axes.text(*at, name, ha="center", va="center", weight="bold", fontsize=10)
        for lead, (column, row) in leads.items():
            if not lead.isdigit():
                axes.text(column, row - 0.18, lead, ha="center", va="top", fontsize=8.5)


def _arc(start: Hole, end: Hole) -> Array:
    """The gentlest curve that keeps clear of other joints, so that it cannot seem to end there."""
    joints = np.array([hole for run in WIRES.values() for hole in run if hole not in (start, end)])
    along, chord = np.linspace(0, 1, 60)[:, None], np.subtract(end, start)
    bulge = along * (1 - along) * (chord[1], -chord[0])
    arcs = (start + along * chord + bend * bulge for bend in sorted(np.arange(-8, 9) / 8, key=abs))
    best = max(arcs, key=lambda arc: min(np.linalg.norm(arc[:, None] - joints, axis=2).min(), 0.5))
    return np.asarray(best)


def _wires(axes: Axes) -> None:
    for number, (name, holes) in enumerate(WIRES.items()):
        colour = "black" if "ground" in name else f"C{(0, 1, 2, 4, 5, 6, 8, 9)[number % 8]}"
        colour = "#c22" if name in ("SERVO+", "supply") else colour
        if name in HEAVY:
            x, y = zip(*holes, strict=True)
            axes.plot((x[0], x[1], *x[1:]), (y[0], y[0], *y[1:]), color=colour, linewidth=5)
        else:
            for start, end in pairwise(holes):
                axes.plot(*_arc(start, end).T, color=colour, linewidth=1.8)
        _dots(axes, holes, 80, colour)
    axes.invert_xaxis()


def write(folder: Path) -> None:
    figure = Figure((10, 15), layout="constrained")
    above, below = figure.subplots(2)
    _blank(above, "From above: the parts. The robot's nose is to the right.")
    _parts(above)
    _blank(below, "Turned over: the wires. They join only at the dots.")
    _wires(below)
    render.save(figure, folder / "perfboard.png")
