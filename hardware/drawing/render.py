"""Draws meshes with a depth buffer, in numpy, so that no screen or graphics driver is needed."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from hardware.cad.shapes import Array

INK = "#0b63c5"  # of labels and dimensions


class Body(NamedTuple):
    triangles: Array  # indexed by triangle, corner, axis
    colour: str
    faded: bool = False  # as the guide shows what is already in place


def camera(azimuth_deg: float, elevation_deg: float) -> Array:
    """Rows: right, up, towards the eye. Azimuth 0 looks at the robot's right side, 90 its nose."""
    turn, tilt = math.radians(azimuth_deg), math.radians(elevation_deg)
    right = np.array([math.cos(turn), math.sin(turn), 0])
    eye = np.array([right[1] * math.cos(tilt), -right[0] * math.cos(tilt), math.sin(tilt)])
    return np.array([right, np.cross(eye, right), eye])


def _rasterise(triangles: Array, shape: tuple[int, int]) -> tuple[NDArray[np.int64], Array]:
    """The nearest triangle at each pixel, or -1, and its depth."""
    nearest, depth = np.full(shape, -1), np.full(shape, -1e9)
    for number, ((x0, y0, z0), (x1, y1, z1), (x2, y2, z2)) in enumerate(triangles.tolist()):
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        if area < 1e-9:  # it faces away
            continue
        rows = slice(int(min(y0, y1, y2)), int(max(y0, y1, y2)) + 1)
        columns = slice(int(min(x0, x1, x2)), int(max(x0, x1, x2)) + 1)
        x = np.arange(columns.start, columns.stop) - x0
        y = np.arange(rows.start, rows.stop)[:, None] - y0
        # Barycentric coordinates: a pixel is inside if u, v and 1 - u - v are positive.
        u = (x * (y2 - y0) - y * (x2 - x0)) / area
        v = (y * (x1 - x0) - x * (y1 - y0)) / area
        z = z0 + u * (z1 - z0) + v * (z2 - z0)
        wins = (u > -1e-9) & (v > -1e-9) & (u + v < 1 + 1e-9) & (z > depth[rows, columns])
        depth[rows, columns][wins] = z[wins]
        nearest[rows, columns][wins] = number
    return nearest, depth


def _outlines(owner: NDArray[np.int64], normal: Array, depth: Array) -> NDArray[np.bool_]:
    """Pixels where the body changes, the surface creases or the depth jumps."""
    edge = np.zeros(owner.shape, bool)
    slope = 1 / np.maximum(normal[..., 2], 0.02)
    for axis in (0, 1):
        edge |= owner != np.roll(owner, 2, axis)
        edge |= (normal * np.roll(normal, 2, axis)).sum(axis=2) < 0.8
        steepest = np.maximum(slope, np.roll(slope, 2, axis))
        edge |= np.abs(depth - np.roll(depth, 2, axis)) > 3 * steepest
    return edge


def draw(axes: Axes, bodies: Sequence[Body], view: Array, pixels: int = 1500) -> None:
    """Paint onto axes whose units are millimetres along the camera's right and up."""
    seen = np.concatenate([body.triangles for body in bodies]) @ view.T
    owners = np.repeat(np.arange(len(bodies)), [len(body.triangles) for body in bodies])
    low, high = seen.min(axis=(0, 1)) - 2, seen.max(axis=(0, 1)) + 2
    scale = pixels / max(high[:2] - low[:2])
    width, height = ((high - low)[:2] * scale).astype(int) + 1
    nearest, depth = _rasterise((seen - low) * scale, (height, width))

    normals = np.cross(seen[:, 1] - seen[:, 0], seen[:, 2] - seen[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    light = 0.62 + 0.42 * np.clip(normals @ (-0.35, 0.6, 0.72), 0, 1)
    colours = np.array([to_rgb(body.colour) for body in bodies])[owners] * light[:, None]
    faded = np.array([body.faded for body in bodies])[owners]
    colours[faded] = 0.62 + 0.38 * colours[faded]
    # The extra last row is the background, which the index -1 picks.
    image = np.vstack([colours, (1, 1, 1)])[nearest]
    normal = np.vstack([normals, (0, 0, 1)])[nearest]
    image[_outlines(np.append(owners, -1)[nearest], normal, depth)] *= 0.25
    axes.imshow(image.clip(0, 1), origin="lower", extent=(low[0], high[0], low[1], high[1]))
    axes.set_axis_off()


def save(figure: Figure, path: Path) -> None:
    """As a PNG with a palette, a quarter the size."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=100, bbox_inches="tight", pad_inches=0.15)
    image = Image.open(buffer).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        path, optimize=True
    )
