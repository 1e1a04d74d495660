"""Learning curves of any learners, which all meet the same worlds with the same seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inchbot_protocol.grid import Grid
from inchbot_protocol.replies import LearnerCode, SettingValues
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.figures import finite
from inchbot_sim.bench.trial import HELD_STEPS, Trial
from inchbot_sim.bench.worlds import TableWorld, World
from inchbot_sim.families import FAMILIES, make_table
from inchbot_sim.mdp import Floats
from inchbot_sim.tables import RewardTable

WORLDS = ("builds", "rough-builds", *FAMILIES)
MOST_POINTS = 300  # on a curve
LEAST_FOR_CONFIDENCE = 6  # with fewer seeds, a band is only their range


@dataclass(frozen=True)
class Entrant:
    name: str  # the learner, and whatever is being varied but the grid
    grid: tuple[int, int]
    options: SettingValues
    code: LearnerCode | None


class Outcome(NamedTuple):
    distance_mm: list[float]
    quality: list[float]
    steps_to_gait: float
    seconds: float


@dataclass(frozen=True)
class Experiment:
    entrants: Sequence[Entrant]
    world: str | RewardTable
    physics: str
    steps: int
    good: float

    def points(self) -> list[int]:
        return [*range(0, self.steps, math.ceil(self.steps / MOST_POINTS)), self.steps]

    def run(self, seed: int) -> list[Outcome]:
        case, points = Case(seed, self.physics, baselines=False), self.points()
        trials = [self._start(entrant, case) for entrant in self.entrants]
        while True:
            qualities = [[t.world.quality(t.gait_after(step)) for step in points] for t in trials]
            most = self.steps - HELD_STEPS
            moments = [trial.time_to_gait(good=self.good, most_steps=most) for trial in trials]
            if not case.raise_the_bar():
                break
        made = [[t.steps_made[min(step, len(t.steps_made) - 1)] for step in points] for t in trials]
        return [
            Outcome([mm for _, mm in places], quality, moment.steps, places[-1][0] / 1000)
            for places, quality, moment in zip(made, qualities, moments, strict=True)
        ]

    def _start(self, entrant: Entrant, case: Case) -> Trial:
        world: World
        if isinstance(self.world, RewardTable):
            world = TableWorld(self.world)
        elif self.world in FAMILIES:
            world = TableWorld(make_table(self.world, case.seed, Grid(*entrant.grid)))
        else:
            world = case.world(*entrant.grid, rough=self.world == "rough-builds")
        trial = Trial(world, case.seed, stall_stop=0)  # so that it makes single steps alone
        trial.robot.memory.learner_code = entrant.code
        return trial.start("learn", leash_mm=0, **entrant.options)


@dataclass(frozen=True)
class Band:
    """The median over the seeds, and a 95% confidence interval for it. None means never."""

    low: list[float | None]
    median: list[float | None]
    high: list[float | None]

    @classmethod
    def of(cls, rows: Sequence[Sequence[float]]) -> "Band":
        ordered: Floats = np.sort(rows, axis=0)
        count = len(rows)
        # The number of seeds below the true median is binomial, with a deviation of √count / 2.
        outer = max(0, math.floor(count / 2 - 0.98 * math.sqrt(count)))
        middle = (ordered[(count - 1) // 2] + ordered[count // 2]) / 2
        lines = (ordered[outer], middle, ordered[-1 - outer])
        return cls(*([finite(value) for value in line.tolist()] for line in lines))


@dataclass(frozen=True)
class Result:
    name: str
    grid: tuple[int, int]
    settings: dict[str, float | str]
    distance_mm: Band
    quality: Band
    steps_to_gait: Band  # of one value
    seconds: float  # the median robot time of all steps

    @classmethod
    def of(cls, entrant: Entrant, outcomes: Sequence[Outcome]) -> "Result":
        return cls(
            entrant.name,
            entrant.grid,
            {**entrant.options, **(entrant.code["parameters"] if entrant.code else {})},
            Band.of([each.distance_mm for each in outcomes]),
            Band.of([each.quality for each in outcomes]),
            Band.of([[each.steps_to_gait] for each in outcomes]),
            float(np.median([each.seconds for each in outcomes])),
        )
