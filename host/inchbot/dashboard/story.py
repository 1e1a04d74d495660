"""What the page tells of a run, kept up record by record in bounded memory."""

from collections import deque
from statistics import linear_regression
from typing import Any

from inchbot.dashboard.wording import NO_LEARNING, describe_step
from inchbot.runlog.records import Record
from inchbot.runlog.summary import Summary
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.grid import ACTIONS, Grid

Point = tuple[int, float]  # robot time in ms, and distance in mm

MOST_SPANS = 400
_RECENT_MS = 60_000
_SPEED_MS = 5000


class Trace:
    """Distance over time. Each span keeps its two extremes, and spans double as the run grows."""

    def __init__(self) -> None:
        self._span_ms = 50
        self._spans: dict[int, tuple[Point, Point]] = {}

    def add(self, point: Point) -> None:
        span = point[0] // self._span_ms
        low, high = self._spans.get(span, (point, point))
        self._spans[span] = (
            point if point[1] < low[1] else low,
            point if point[1] >= high[1] else high,
        )
        if len(self._spans) > MOST_SPANS:
            points, self._spans = self.points(), {}
            self._span_ms *= 2
            for kept in points:
                self.add(kept)

    def points(self) -> list[Point]:
        return sorted({point for pair in self._spans.values() for point in pair})


class Story:
    def __init__(self, header: Record, grid: Grid, visits: list[int] | None = None) -> None:
        self.grid = grid
        self.summary = Summary()
        self.visits = visits or [0] * grid.slots
        self.earned_mm = [0.0] * grid.slots
        self.step: Record | None = None
        self.slot = -1  # of the last step
        self.whole = Trace()
        self.whole.add((0, 0.0))
        self._recent: deque[Point] = deque([(0, 0.0)], maxlen=600)
        self._marks: deque[tuple[int, str]] = deque(maxlen=40)
        self._learner = header["learner"] if header["mode"] == "learn" else ""
        self._settings = {name: header["settings"].get(name) for name in ADJUSTABLE}
        self._settings_at_step = self._settings
        self._explained = bool(header["settings"].get("explain"))
        self._told: tuple[Record, Record, Record | None, int] | None = None

    def add(self, record: Record) -> None:
        summary = self.summary
        if record["type"] == "step" and "x_mm" not in record:
            record = record | {"x_mm": summary.x_mm + record["reward_mm"]}
        summary.add(record)
        if "x_mm" in record:
            point = (int(summary.t_ms), summary.x_mm)
            self.whole.add(point)
            self._recent.append(point)
        match record:
            case {"type": "step", "gx": gx, "gy": gy, "action": action}:
                self.step, self._settings_at_step = record, self._settings
                self.slot = self.grid.state(gx, gy) * 4 + ACTIONS.index(action)
                if not record.get("pushed"):
                    self.visits[self.slot] += 1
                    self.earned_mm[self.slot] += record["reward_mm"]
                if feedback := record.get("feedback_mm"):
                    self._mark("+" if feedback > 0 else "−")
                if not self._explained:  # or else its numbers follow, once the robot has thought
                    self.tell(None)
            case {"type": "update"}:
                self.tell(record)
            case {"type": "set", "name": str(name), "value": int(value)}:
                self._settings = self._settings | {name: value}
            case {"type": "change"}:
                self._mark("noticed")
            case {"type": "world", "change": str(change)}:
                self._mark(change[:24])

    def tell(self, update: Record | None) -> None:
        """Make the last step, with this update, the one to describe."""
        if self.step:
            self._told = (self._settings_at_step, self.step, update, self.visits[self.slot])

    def _mark(self, label: str) -> None:
        self._marks.append((int(self.summary.t_ms), label))

    def gait(self) -> list[int]:
        return [self.grid.state(gx, gy) for gx, gy in self.summary.gait]

    def speed_mm_s(self) -> float:
        """The slope of a line through the last seconds; two points would jump with each stroke."""
        times, distances = zip(*self._last(_SPEED_MS), strict=True)
        return 1000 * linear_regression(times, distances).slope if min(times) < max(times) else 0.0

    def _last(self, ms: int) -> list[Point]:
        since = self._recent[-1][0] - ms
        return [point for point in self._recent if point[0] >= since]

    def chart(self, whole: Trace) -> dict[str, Any]:
        recent = self._last(_RECENT_MS)
        return {"whole": whole.points(), "recent": recent, "marks": list(self._marks)}

    def last_update(self) -> dict[str, Any] | None:
        if self._told:
            return describe_step(self._learner, *self._told)
        return None if self._learner else {"move": "No update", "rule": NO_LEARNING}
