"""The benchmark's result, as `bench --json` prints it. None stands for "never got there"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Distribution:
    """The time to gait of many runs."""

    runs: int
    failures: int
    median_steps: float | None
    p95_steps: float | None
    steps: list[float | None]
    median_seconds: float | None
    p95_seconds: float | None
    seconds: list[float | None]


@dataclass(frozen=True)
class FigureRow:
    name: str
    value: float | None
    unit: str
    least: float | None  # the target, if it has one
    most: float | None
    over: bool  # the value is only a lower bound
    met: bool | None


@dataclass(frozen=True)
class SectionReport:
    title: str
    series: dict[str, Distribution]
    figures: list[FigureRow]


@dataclass(frozen=True)
class Report:
    most_steps: int
    sections: dict[str, SectionReport]
    targets_met: int
    targets_missed: int
    physics: str
    seed: int
