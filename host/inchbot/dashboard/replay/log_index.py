"""One log, ready to be shown at any position in it."""

import pickle
import time
from array import array
from bisect import bisect_right
from itertools import chain

from inchbot.dashboard.replay.relearn import relearn
from inchbot.dashboard.timeline import Timeline
from inchbot.runlog import RunLog
from inchbot.runlog.records import (
    LapRecord,
    PoseRecord,
    Record,
    StepRecord,
    TrialRecord,
    UpdateRecord,
)
from inchbot_protocol.policy import Policy

_MOST_CHECKPOINTS = 200
_MOST_KEPT_VALUES = 10_000_000  # of recomputed Q-tables; past that, only every nth is kept

Move = StepRecord | LapRecord | PoseRecord | TrialRecord


class LogIndex:
    """Position 0 is the start, and each move adds one. The last is the end of the log."""

    def __init__(self, log: RunLog) -> None:
        self.log = log
        self.prior = log.prior or Policy(log.grid)
        self.moves: list[Move] = []  # the one that follows each position
        self.times_ms: list[float] = [0]
        self._records: list[list[Record]] = [[]]  # each position's move, and all up to the next
        for record in log.records:
            match record["type"]:
                case "step" | "lap" | "pose" | "trial":
                    self.moves.append(record)
                    self.times_ms.append(max(self.times_ms[-1], record["t_ms"]))
                    self._records.append([])
            self._records[-1].append(record)
        self.last = len(self.moves)

        self._checkpoint_every = max(100, self.last // _MOST_CHECKPOINTS)
        self._checkpoints: list[bytes] = []
        timeline = Timeline(log.header, log.grid, self.prior.visits)
        for position, records in enumerate(self._records):
            if position % self._checkpoint_every == 0:
                self._checkpoints.append(pickle.dumps(timeline))  # far quicker than deepcopy
            for record in records:
                timeline.add(record)
        self.trace = timeline.trace

        self.is_relearning = True
        self._relearned = relearn(log)
        self._updates: list[UpdateRecord | None] = []  # by position, as far as it has come
        self._q_tables: dict[int, array[int]] = {}
        self._q_every = 1 + self.last * log.grid.slots // _MOST_KEPT_VALUES

    def relearn_for(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.is_relearning and time.monotonic() < deadline:
            if learned := next(self._relearned, None):
                if len(self._updates) % self._q_every == 0:
                    self._q_tables[len(self._updates)] = learned.q
                self._updates.append(learned.update)
            else:
                self.is_relearning = False

    def is_settled(self, position: int) -> bool:
        """Whether further recomputing leaves this position as it is."""
        return not self.is_relearning or position < len(self._updates)

    def q_near(self, position: int) -> "tuple[int, array[int]] | None":
        """The last recomputed Q-table that was kept up to here, after its own position."""
        kept = position - position % self._q_every
        return (kept, self._q_tables[kept]) if position < len(self._updates) else None

    def position_at(self, t_ms: float) -> int:
        return bisect_right(self.times_ms, t_ms) - 1

    def timeline_at(self, position: int) -> Timeline:
        checkpoint, since = divmod(position, self._checkpoint_every)
        timeline: Timeline = pickle.loads(self._checkpoints[checkpoint])
        for record in chain(*self._records[position - since : position + 1]):
            timeline.add(record)
        if position < len(self._updates):
            timeline.show_last_step(self._updates[position])
        return timeline
