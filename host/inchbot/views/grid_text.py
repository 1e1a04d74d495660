"""Values on a grid as text, laid out like the robot: gx to the right, gy upwards."""

from collections.abc import Sequence

from inchbot.notation import ARROWS
from inchbot_protocol.grid import Grid


def arrows_for(encoding: str | None) -> str:
    """Windows writes to a pipe or file in a legacy code page, which has no arrows."""
    return ARROWS if (encoding or "utf").lower().startswith("utf") else "><^v"


def grid_text(grid: Grid, cells: Sequence[str]) -> str:
    width = max(2, *map(len, cells))
    rows = [(f"gy {gy}", cells[gy * grid.nx : (gy + 1) * grid.nx]) for gy in range(grid.ny)]
    rows = [*reversed(rows), ("gx", [str(gx) for gx in range(grid.nx)])]
    return "\n".join(
        label.ljust(6) + "  ".join(cell.rjust(width) for cell in row) for label, row in rows
    )
