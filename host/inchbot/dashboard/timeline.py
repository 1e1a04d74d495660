"""What the page shows of a run so far, kept up record by record in bounded memory."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from statistics import linear_regression

from inchbot.dashboard.messages.posts import LastUpdate, Progress, Sample
from inchbot.dashboard.update_text import NO_LEARNING, describe_step
from inchbot.runlog.records import (
    Record,
    RunRecord,
    StepRecord,
    UpdateRecord,
    is_measurement,
    slot_of,
)
from inchbot.runlog.summary import Summary
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.grid import Grid
from inchbot_protocol.settings import LEARNING_MODES

MOST_SPANS = 400
_RECENT_MS = 60_000
_SPEED_MS = 5000


class Trace:
    """Distance over time. Each span keeps its two extremes, and spans double as the run grows."""

    def __init__(self) -> None:
        self._span_ms = 50
        self._spans: dict[int, tuple[Sample, Sample]] = {}
        self.add((0, 0.0))

    def add(self, sample: Sample) -> None:
        span = sample[0] // self._span_ms
        low, high = self._spans.get(span, (sample, sample))
        self._spans[span] = (
            sample if sample[1] < low[1] else low,
            sample if sample[1] >= high[1] else high,
        )
        if len(self._spans) > MOST_SPANS:
            samples, self._spans = self.samples(), {}
            self._span_ms *= 2
            for kept in samples:
                self.add(kept)

    def samples(self) -> list[Sample]:
        return sorted({sample for pair in self._spans.values() for sample in pair})


class Timeline:
    def __init__(self, header: RunRecord, grid: Grid, prior_visits: Sequence[int] = ()) -> None:
        self.grid = grid
        self.summary = Summary()
        self.visits = list(prior_visits) or [0] * grid.slots
        self.earned_mm = [0.0] * grid.slots
        self.last_step: StepRecord | None = None
        self.trace = Trace()
        self.learner = header["learner"] if header["mode"] in LEARNING_MODES else ""
        self._recent: deque[Sample] = deque([(0, 0.0)], maxlen=600)
        self._marks: deque[tuple[int, str]] = deque(maxlen=40)
        self._settings = {name: header["settings"].get(name) for name in ADJUSTABLE}
        self._settings_at_step = self._settings
        self._updates_are_logged = bool(header["settings"].get("explain"))
        self._describe: Callable[[], LastUpdate] | None = None  # most steps are never shown

    def add(self, record: Record) -> None:
        self.summary.add(record)
        if "x_mm" in record:
            sample = (int(self.summary.t_ms), self.summary.x_mm)
            self.trace.add(sample)
            self._recent.append(sample)
        if record["type"] == "step":
            self._add_step(record)
        elif record["type"] == "update":
            self.show_last_step(record)
        elif record["type"] == "set":
            self._settings = self._settings | {record["name"]: record["value"]}
        elif record["type"] == "change":
            self._mark("noticed")
        elif record["type"] == "world":
            self._mark(record["change"][:24])

    def _add_step(self, step: StepRecord) -> None:
        self.last_step, self._settings_at_step = step, self._settings
        if is_measurement(step):
            slot = slot_of(self.grid, step)
            self.visits[slot] += 1
            self.earned_mm[slot] += step["reward_mm"]
        if feedback := step.get("feedback_mm"):
            self._mark("+" if feedback > 0 else "−")
        if not self._updates_are_logged:  # or else its numbers follow, once the robot has thought
            self.show_last_step(None)

    def show_last_step(self, update: UpdateRecord | None) -> None:
        """Make the last step, with this update, the one that `progress` describes."""
        if step := self.last_step:
            settings, visits = self._settings_at_step, self.visits[slot_of(self.grid, step)]
            self._describe = partial(describe_step, self.learner, settings, step, update, visits)

    def _mark(self, label: str) -> None:
        self._marks.append((int(self.summary.t_ms), label))

    def gait(self) -> list[int]:
        return [self.grid.state(gx, gy) for gx, gy in self.summary.gait]

    def progress(self, whole: Trace | None = None) -> Progress:
        """A replay gives the trace of the `whole` log, so that its chart shows what is to come."""
        no_step = None if self.learner else LastUpdate("No update", NO_LEARNING)
        return Progress(
            steps=self.summary.steps,
            x_mm=round(self.summary.x_mm, 1),
            speed_mm_s=round(self._speed_mm_s(), 1),
            whole=(whole or self.trace).samples(),
            recent=self._samples_of_last(_RECENT_MS),
            marks=list(self._marks),
            update=self._describe() if self._describe else no_step,
        )

    def _speed_mm_s(self) -> float:
        """The slope of a line through the last seconds; two points would jump with each stroke."""
        times, distances = zip(*self._samples_of_last(_SPEED_MS), strict=True)
        return 1000 * linear_regression(times, distances).slope if min(times) < max(times) else 0.0

    def _samples_of_last(self, ms: int) -> list[Sample]:
        since = self._recent[-1][0] - ms
        return [sample for sample in self._recent if sample[0] >= since]
