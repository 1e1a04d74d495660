"""The parts of the page that a robot, a replay and a reward table have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

from inchbot.dashboard.desk import Board
from inchbot.dashboard.orders import CHOICES
from inchbot.dashboard.story import Story, Trace
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import SCALE
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.dimensions import DIMENSIONS
from inchbot_sim.virtual.robot import BOARD

_AS_DRAWN = Build()


def new_board() -> Board:
    board = Board()
    design = {name: getattr(DIMENSIONS, name)._asdict() for name in ("chassis", "wheel", "skid")}
    board.post("design", design | {"parts": [part._asdict() for part in DIMENSIONS.parts]})
    board.post("choices", CHOICES)
    return board


def identity(name: str, board_name: str) -> dict[str, Any]:
    return {"name": name[:100], "simulated": board_name == BOARD}


def moment_part(
    pose: Pose, joints: Sequence[float], t_ms: float, build: Build = _AS_DRAWN, slope_deg: float = 0
) -> dict[str, Any]:
    """What changes with every frame."""
    return {name: round(value, 2) for name, value in pose._asdict().items()} | {
        "joints": [round(share, 3) for share in joints],
        "t_ms": round(t_ms),
        "arm_mm": [build.upper_arm_mm, build.forearm_mm, build.design.arm.foot_radius_mm],
        "shoulder_mm": build.design.arm.shoulder_mm,
        "slope_deg": slope_deg,
    }


def in_mm(table: Iterable[int]) -> list[float]:
    return [value / SCALE for value in table]


def grid_part(
    grid: Grid, title: str, values: Iterable[float | None], gait: list[int], **extras: object
) -> dict[str, Any]:
    """`values` has one number per slot, or None where there is none to show."""
    shown = [
        None if target < 0 or value is None else round(value, 3)
        for target, value in zip(grid.target, values, strict=True)
    ]
    return {"nx": grid.nx, "ny": grid.ny, "title": title, "values": shown, "gait": gait} | extras


def story_part(story: Story | None, whole: Trace | None = None) -> dict[str, Any] | None:
    if story is None:
        return None
    return story.chart(whole or story.whole) | {
        "steps": story.summary.steps,
        "x_mm": round(story.summary.x_mm, 1),
        "speed_mm_s": round(story.speed_mm_s(), 1),
        "update": story.last_update(),
    }
