"""Every message that the page is sent. Each docstring begins with the name it is posted under."""

from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import Struct

from inchbot.views.robot_shapes import Shape, robot_shapes
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import SCALE
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.virtual.robot import BOARD

Sample = tuple[int, float]  # robot time in ms, and distance in mm


class Notice(Struct):
    """notice: the line at the foot of the page."""

    text: str
    problem: bool
    number: int = 0  # makes the same text news again


class Choices(Struct):
    """choices: the entries of each menu."""

    learner: list[str]
    speed: list[float]
    surface: list[str]
    defect: list[str]


class Identity(Struct):
    name: str
    simulated: bool

    @classmethod
    def of(cls, name: str, board: str) -> Self:
        return cls(name[:100], board == BOARD)


class RobotState(Struct):
    """live.robot"""

    identity: Identity
    mode: str
    paused: bool
    lost: str  # why it cannot be reached
    warning: str


class Setting(Struct):
    value: float | None  # None leaves it to the learner
    placeholder: str  # what the learner then uses


class RunOptions(Struct):
    """live.options: those of the run under way, and of the next."""

    learner: str
    settings: dict[str, Setting]  # only those that this learner reads
    leashed: bool


class SimState(Struct):
    """live.sim"""

    speed: float
    surface: str
    defect: str


class TableState(Struct):
    """table.state"""

    gamma: float
    sweeps: int
    change_mm: float
    sweeping: bool
    settled: bool
    gait_mm: float | None
    best_mm: float


class Logs(Struct):
    """replay.logs"""

    entries: list[tuple[str, str]]  # what to send to open it, and its label


class ReplayState(Struct):
    """replay.state"""

    identity: Identity
    log: str
    learner: str
    position: int
    last: int
    end_ms: float
    playing: bool
    speed: float


class Frame(Struct):
    """live.frame, replay.frame: the robot at one instant."""

    t_ms: int
    x_mm: float
    joints: list[float]  # as shares of their ranges
    slope_deg: float
    shapes: list[Shape]  # the robot from the side, hindmost first


class LastUpdate(Struct):
    move: str
    rule: str
    numbers: str = ""


class Progress(Struct):
    """live.progress, replay.progress: the figures, the chart and the last update."""

    steps: int
    x_mm: float
    speed_mm_s: float
    whole: list[Sample]
    recent: list[Sample]
    marks: list[tuple[int, str]]  # robot time in ms, and a label
    update: LastUpdate | None


class GridView(Struct):
    """live.grid, table.grid, replay.grid"""

    nx: int
    ny: int
    title: str
    values: list[float | None]  # by slot, with None where there is nothing to show
    gait: list[int]
    visits: list[int] | None = None  # by slot
    v: list[float] | None = None  # by state
    actions: list[int] | None = None  # by state; with None, arrows follow the highest values

    @classmethod
    def of(cls, grid: Grid, title: str, values: Iterable[float | None], gait: list[int]) -> Self:
        shown = [
            None if target < 0 or value is None else round(value, 3)
            for target, value in zip(grid.target, values, strict=True)
        ]
        return cls(grid.nx, grid.ny, title, shown, gait)

    @classmethod
    def of_q(cls, grid: Grid, q: Iterable[int], gait: list[int], remark: str = "") -> Self:
        return cls.of(grid, f"Q-values in mm{remark}", (value / SCALE for value in q), gait)


def frame_of(
    pose: Pose,
    joints: Sequence[float],
    t_ms: float,
    build: Build | None = None,
    slope_deg: float = 0,
) -> Frame:
    shares, shapes = (
        [round(share, 3) for share in joints],
        list(robot_shapes(build or Build(), pose)),
    )
    return Frame(round(t_ms), round(pose.x_mm, 2), shares, slope_deg, shapes)
