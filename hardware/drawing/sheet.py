"""A4 drawing sheets at full size, with hidden lines and ordinate dimensions."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from build123d import Edge, GeomType, Part
from matplotlib import rc_context
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from hardware.cad.shapes import Point
from hardware.drawing.render import INK

WIDTH_MM, HEIGHT_MM = 280, 195  # inside the margins of A4
# Where the eye is, and which way is up.
SIDES = {
    "top": ((0, 0, 999), (0, 1, 0)),
    "right": ((0, -999, 0), (0, 0, 1)),
    "front": ((999, 0, 0), (0, 0, 1)),
}


def mm_text(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


def _polyline(edge: Edge) -> list[Point]:
    count = 2 if edge.geom_type == GeomType.LINE else 4 + int(3 * edge.length**0.5)
    return [(point.X, point.Y) for point in (edge @ float(at) for at in np.linspace(0, 1, count))]


def _spread(values: Iterable[float]) -> list[tuple[float, float]]:
    """Each value, and a place near it that leaves room for its text."""
    wanted = np.array(sorted({round(value, 2) for value in values}))
    room = 3.2 * np.arange(len(wanted))
    pushed_up = np.maximum.accumulate(wanted - room)
    pushed_down = np.minimum.accumulate((wanted - room)[::-1])[::-1]
    return list(zip(wanted, (pushed_up + pushed_down) / 2 + room, strict=True))


class Sheet:
    def __init__(self, title: str) -> None:
        self.figure = Figure((WIDTH_MM / 25.4, HEIGHT_MM / 25.4))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH_MM), ylim=(0, HEIGHT_MM))
        self.axes.set_axis_off()
        self.axes.text(5, HEIGHT_MM - 7, f"inchbot: {title}", fontsize=13, weight="bold")
        self.axes.plot((225, 275), (HEIGHT_MM - 8,) * 2, "k|-", linewidth=0.8)
        self.note((225, HEIGHT_MM - 3), "50 mm when printed at 100%")

    def note(self, at: Point, text: str) -> None:
        self.axes.text(*at, text, fontsize=8, va="top", linespacing=1.5)

    def view(
        self,
        solid: Part,
        side: str,
        origin: Point,
        title: str,
        across: Iterable[float],
        up: Iterable[float],
        callouts: Mapping[Point, tuple[Point, str]] = {},
    ) -> None:
        """Draw the solid with its origin at a point of the sheet.

        `across` and `up` are the coordinates to mark. `callouts` gives, for a point of the solid,
        the place and the text of an arrow to it.
        """
        visible, hidden = solid.project_to_viewport(*SIDES[side], look_at=(0, 0, 0))
        seen, unseen = (
            sorted((np.add(_polyline(edge), origin).round(2).tolist()) for edge in edges)
            for edges in (visible, hidden)
        )
        self.axes.add_collection(LineCollection(unseen, colors="0.55", lw=0.4, linestyles="--"))
        self.axes.add_collection(LineCollection(seen, colors="black", lw=0.8))
        corners = np.concatenate(seen)
        (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
        self.axes.text(left, top + 3, title, fontsize=9, weight="bold")
        x0, y0 = origin
        for value, place in _spread(across):
            x, end = x0 + value, x0 + place
            self._leader([(x, top), (x, bottom - 2), (end, bottom - 5)])
            self._dimension((end, bottom - 5.5), value, rotation=90, ha="center", va="top")
        for value, place in _spread(up):
            y, end = y0 + value, y0 + place
            self._leader([(right, y), (left - 2, y), (left - 5, end)])
            self._dimension((left - 5.5, end), value, rotation=0, ha="right", va="center")
        for feature, (spot, text) in callouts.items():
            arrow = {"arrowstyle": "->", "linewidth": 0.5, "shrinkB": 0}
            start, tip = tuple(np.add(spot, origin)), tuple(np.add(feature, origin))
            self.axes.annotate(text, tip, start, fontsize=7.5, arrowprops=arrow, va="center")

    def _leader(self, points: list[Point]) -> None:
        self.axes.plot(*zip(*points, strict=True), color=INK, linewidth=0.25, alpha=0.7, zorder=1)

    def _dimension(self, at: Point, value: float, rotation: float, ha: str, va: str) -> None:
        self.axes.text(*at, mm_text(value), color=INK, size=7, rotation=rotation, ha=ha, va=va)

    def save(self, path: Path) -> None:
        # With a fixed salt and no date, the same drawing always gives the same file.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "inchbot"}):
            self.figure.savefig(path, metadata={"Date": None, "Creator": None})
