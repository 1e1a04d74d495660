"""Order statistics in which a failure is infinite, and figures beside their targets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from inchbot_sim.bench.report import Distribution, FigureRow
from inchbot_sim.bench.trial import MOST_STEPS, Moment

Measurements = dict[str, Moment | float]  # what one section measures in one world


class Samples:
    """Each of a section's measurements, with one value for each world."""

    def __init__(self) -> None:
        self.moments: dict[str, list[Moment]] = {}
        self.numbers: dict[str, list[float]] = {}

    def add(self, measurements: Measurements) -> None:
        for name, value in measurements.items():
            if isinstance(value, Moment):
                self.moments.setdefault(name, []).append(value)
            else:
                self.numbers.setdefault(name, []).append(value)


def percentile(values: Sequence[float], percent: int) -> float:
    """The least value that this share of the values do not exceed; nan if there are none."""
    return sorted(values)[-(-len(values) * percent // 100) - 1] if values else math.nan


def median(values: Sequence[float]) -> float:
    ordered = sorted(values) or [math.nan]
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def percent(flags: Sequence[float]) -> float:
    return 100 * sum(flags) / len(flags) if flags else math.nan


def steps(moments: Sequence[Moment]) -> list[float]:
    return [moment.steps for moment in moments]


def seconds(moments: Sequence[Moment]) -> list[float]:
    return [moment.seconds for moment in moments]


def finite(value: float) -> float | None:
    return round(value, 3) if math.isfinite(value) else None


@dataclass
class Figure:
    name: str
    value: float
    unit: str = ""
    least: float | None = None
    most: float | None = None
    over: bool = False  # the value is only a lower bound

    @property
    def met(self) -> bool | None:
        if self.least is not None:
            return self.value >= self.least
        return None if self.most is None else self.value <= self.most

    def row(self) -> FigureRow:
        value = finite(self.value)
        return FigureRow(self.name, value, self.unit, self.least, self.most, self.over, self.met)


def times_more_steps(name: str, slow: Sequence[Moment], fast: Sequence[Moment]) -> Figure:
    """A baseline that mostly failed needs more than the steps it was given."""
    many, few = median(steps(slow)), max(1, median(steps(fast)))
    return Figure(name, min(many, MOST_STEPS) / few, "×", over=many > MOST_STEPS)


def distribution(moments: Sequence[Moment]) -> Distribution:
    counts, times = steps(moments), seconds(moments)
    return Distribution(
        runs=len(moments),
        failures=counts.count(math.inf),
        median_steps=finite(median(counts)),
        p95_steps=finite(percentile(counts, 95)),
        steps=[finite(count) for count in counts],
        median_seconds=finite(median(times)),
        p95_seconds=finite(percentile(times, 95)),
        seconds=[finite(time) for time in times],
    )
