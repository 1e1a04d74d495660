"""One virtual robot in one world, followed through the events that its firmware records."""

import json
import math
import tempfile
from bisect import bisect_right
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from inchbot_firmware.persistence.storage import Storage
from inchbot_firmware.platform import TICK_MS
from inchbot_protocol import events
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.policy import Policy
from inchbot_protocol.settings import MAX_RUN_MS
from inchbot_protocol.unpacker import Unpacker, path_of
from inchbot_sim.bench.worlds import Cycle, World
from inchbot_sim.virtual.robot import VirtualRobot

GOOD = 0.9
HELD_STEPS = 20
MOST_STEPS = 600


class Moment(NamedTuple):
    steps: float
    seconds: float


NEVER = Moment(math.inf, math.inf)


class Trial:
    """It runs only as far as the questions put to it require."""

    def __init__(
        self, world: World, seed: int, policy: Policy | None = None, **settings: int
    ) -> None:
        self.world, self.seed = world, seed
        self._flash = tempfile.TemporaryDirectory(prefix="inchbot-bench-")
        stored = json.dumps({"nx": world.grid.nx, "ny": world.grid.ny} | settings)
        Storage(self._flash.name).save("settings", [stored.encode()])
        self.rig = world.rig(seed)
        self.virtual = VirtualRobot(self.rig, Path(self._flash.name))
        self.robot = self.virtual.firmware.robot
        if policy:
            self.robot.memory.policy = policy
        self.each_tick: Callable[[], None] = lambda: None

    @property
    def policy(self) -> Policy:
        return self.robot.memory.policy

    def start(self, mode: str, **options: int | str) -> "Trial":
        fault = self.robot.start(mode, {"ms": MAX_RUN_MS, "seed": self.seed} | options)
        if fault or not self.robot.run:
            raise InchbotError(f"The virtual robot did not start ({fault}). Please report this.")
        self.run = self.robot.run
        self.alarms: list[int] = []  # the steps at which it noticed a change
        self.laps = 0
        self.path: list[list[float]] = []  # of an experiment
        self.steps_made: list[tuple[int, float]] = [(0, 0.0)]  # the time and distance after each
        self._gaits: list[tuple[int, int, Cycle]] = [(-1, 0, ())]
        self._unpacker, self._offset = Unpacker(), 0
        return self

    def learn(self, learner: str = "fast") -> "Trial":
        return self.start("learn", learner=learner, leash_mm=0)

    def run_to(self, step: float) -> bool:
        """Go on until this step has been made. False if the run ended first."""
        while self.robot.run and self.run.step < step:
            self.each_tick()
            self.virtual.advance(TICK_MS)
        if self.robot.ending == "crash":
            raise InchbotError(f"With seed {self.seed}: {self.robot.memory.problems[-1]}")
        if self.robot.ending == "learner-error":
            raise InchbotError(f"{self.robot.learner_error}. Mend that; the seed was {self.seed}.")
        self.read_events()
        return self.run.step >= step

    def finish(self) -> "Trial":
        self.run_to(math.inf)
        return self

    def read_events(self) -> None:
        data = b"?"
        while data:
            self._offset, data, _ = self.robot.memory.journal.read(self._offset)
            for step, t_ms, event in self._unpacker.feed(data):
                match event:
                    case events.Gait(states):
                        self._gaits.append((step, t_ms, tuple(states)))
                    case events.Change():
                        self.alarms.append(step)
                    case events.Step():
                        self.steps_made.append((t_ms, event.x_tenths / 10))
                    case events.Lap():
                        self.laps += 1
                    case events.Samples():
                        self.path += path_of(event)

    def _record_after(self, step: int) -> tuple[int, int, Cycle]:
        # Thinking about one step may last until the next begins.
        if not self.run_to(step + 1):
            return step, 0, ()
        return self._gaits[bisect_right(self._gaits, step, key=lambda gait: gait[0]) - 1]

    def gait_after(self, step: int) -> Cycle:
        return self._record_after(step)[2]

    def time_to_gait(
        self, since: Moment | None = None, good: float = GOOD, most_steps: int = MOST_STEPS
    ) -> Moment:
        """How long until the first moment from which quality stays `good` for HELD_STEPS."""
        since = since or Moment(0, 0)
        first = int(since.steps)
        while first <= since.steps + most_steps:
            # From the far end, since one poor gait there spares the replay of all before it.
            for step in range(first + HELD_STEPS, first - 1, -1):
                if self.world.quality(self.gait_after(step)) < good:
                    first = step + 1
                    break
            else:
                seconds = max(0, self._record_after(first)[1] / 1000 - since.seconds)
                return Moment(first - since.steps, seconds)
        return NEVER
