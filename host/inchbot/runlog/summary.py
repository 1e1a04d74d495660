"""The figures of a run, kept up to date record by record."""

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from inchbot.runlog.records import LapRecord, Record


class Figures(TypedDict):
    """A run as `--json` shows it."""

    steps: int
    seconds: float
    distance_mm: float
    speed_mm_s: float
    laps: int
    gait: list[list[int]]
    reason: str
    before_mm_s: NotRequired[float]  # of the stride that `walk` plays, if laps were timed
    best_mm_s: NotRequired[float]


@dataclass
class Summary:
    steps: int = 0
    t_ms: float = 0
    x_mm: float = 0.0
    gait: list[list[int]] = field(default_factory=list)
    gait_since_ms: float = 0
    reason: str = ""
    gaps: int = 0
    laps: int = 0
    before_mm_s: float = 0.0  # of tuning
    best_mm_s: float | None = None
    _last_lap: LapRecord | None = None
    _lap_mm: float = 0.0
    _lap_ms: float = 0

    def add(self, record: Record) -> None:
        self.steps = record["step"]
        if "t_ms" in record:
            self.t_ms = record["t_ms"]
        if "x_mm" in record:
            self.x_mm = record["x_mm"]
        if record["type"] == "gait":
            self.gait, self.gait_since_ms = record["cycle"], record["t_ms"]
        elif record["type"] == "end":
            self.reason = record["reason"]
        elif record["type"] == "trial":
            if self.best_mm_s is None:
                self.before_mm_s = record["best_mm_s"]
            self.best_mm_s = record["best_mm_s"]
        elif record["type"] == "lap":
            self._add_lap(record)
        elif record["type"] in ("pause", "gap"):
            self.gaps += record["type"] == "gap"
            self._last_lap = None

    def _add_lap(self, lap: LapRecord) -> None:
        if self._last_lap:
            self.laps += 1
            self._lap_mm += lap["x_mm"] - self._last_lap["x_mm"]
            self._lap_ms += lap["t_ms"] - self._last_lap["t_ms"]
        self._last_lap = lap

    @property
    def speed_mm_s(self) -> float:
        """Over whole laps where there are any, since part of a lap misleads."""
        mm, ms = (self._lap_mm, self._lap_ms) if self._lap_ms else (self.x_mm, self.t_ms)
        return round(1000 * mm / ms, 2) if ms else 0.0

    def figures(self) -> Figures:
        figures: Figures = {
            "steps": self.steps,
            "seconds": self.t_ms / 1000,
            "distance_mm": self.x_mm,
            "speed_mm_s": self.speed_mm_s,
            "laps": self.laps,
            "gait": self.gait,
            "reason": self.reason,
        }
        if self.best_mm_s is not None:
            figures["best_mm_s"] = self.best_mm_s
            if not self.steps:  # tuning goes to and fro, so its speed is that of what it keeps
                figures["before_mm_s"], figures["speed_mm_s"] = self.before_mm_s, self.best_mm_s
        return figures
