"""The default learner in floating point, to be read beside docs/learner.md.

The firmware does the same in integers. Arrays are indexed by slot, and rewards have any unit.
"""

import random
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inchbot_protocol.grid import Grid
from inchbot_sim.mdp import Floats
from inchbot_sim.solvers import best_cycle
from inchbot_sim.tables import RewardTable

Flags = NDArray[np.bool_]
MEMORY = 16  # a mean follows about this many readings, and the noise its square
MOST_WEIGHT = 0.5  # of one neighbour


@dataclass(frozen=True)
class Constants:
    smooth_start: float = 14.0  # scales of imagined evidence that the world is smooth
    along: float = 0.21  # the weight of the next move in line, and of the reverse
    across: float = 0.04  # the weight of the parallel move
    old_weight: float = 0.0025  # the weight of what it earned before a change, or else of 0
    far_weight: float = 0.055  # the weight of the hunch that anything could be out there
    far_size: float = 5.5  # how many scales that could be
    optimism: float = 0.047  # the share of the uncertainty that the upper bound adds
    pessimism: float = 0.12  # and that the lower bound takes away
    novelty: float = 54.0  # scales that an untried move gains at full staleness
    hysteresis: float = 0.1  # scales a move by which a rival must beat the gait
    clip: float = 5.0  # noises by which one reading may differ
    alarm: float = 30.0  # noises of drift that mean a changed world


class ReferenceLearner:
    def __init__(self, grid: Grid, constants: Constants, seed: int = 0) -> None:
        self.grid, self.c, self.rng = grid, constants, random.Random(seed)
        self.mean, self.last, self.visits = np.zeros((3, grid.slots))
        self.gaps = self.repeats = self.drift = self.stale = self.changes_noticed = 0.0
        self.gait: list[int] = []
        self.target, slot = np.array(grid.target), np.arange(grid.slots)
        # A move and its reverse have the same place: that of their end with the lower number.
        gy, gx = np.divmod(np.minimum(slot // 4, self.target), grid.nx)
        self.dx, self.dy = abs(gx - gx[:, None]), abs(gy - gy[:, None])
        self.same, self.opposite = (slot % 4 == (slot[:, None] % 4 ^ turn) for turn in (0, 1))
        self.moves_gx = slot[:, None] % 4 < 2
        self.think()

    def choose(self, state: int) -> int:
        """argmax  upper(s, a) + V(s') + the uncertainty of an untried move"""
        worth = self.upper + self.value[self.target] + self.uncertainty * (self.visits == 0)
        actions = [action for action in range(4) if self.grid.after(state, action) >= 0]
        self.rng.shuffle(actions)
        return max(actions, key=lambda action: round(worth[4 * state + action] / self.scale, 6))

    def observe(self, slot: int, reading: float) -> None:
        mean, last, visits = self.mean[slot], self.last[slot], self.visits[slot]
        alarm, limit = self.c.alarm * self.noise, self.c.clip * self.noise
        if visits:
            # Drift grows while readings miss their means, and most if they agree with each other.
            gap = abs(reading - last)
            surprise = min(abs(reading - mean) - gap / 2, alarm / 3)
            self.drift = max(0, self.drift + surprise - 2 * self.noise)
            self.gaps, self.repeats = self.gaps + min(gap, alarm), self.repeats + 1
            if self.repeats == MEMORY**2:
                self.gaps, self.repeats = self.gaps / 2, self.repeats / 2
        if visits < 2:  # the neighbours have the casting vote between the first two readings
            mean = last = sorted((mean, reading, self.estimate[slot]))[1] if visits else reading
        believed = max(min(mean, last) - limit, min(reading, max(mean, last) + limit))
        self.mean[slot] = mean + (believed - mean) / min(visits + 1, MEMORY)
        self.last[slot], self.visits[slot] = reading, visits + 1
        self.stale = min(self.stale + 1, (self.target >= 0).sum()) if visits else 0
        if self.drift > alarm:  # a new world, of which only the last lap is known
            self.visits = self.visits.clip(0, 1) * self._in_gait()
            self.mean = np.where(self.visits, self.last, self.mean)
            self.drift, self.stale, self.changes_noticed = 0, 0, self.changes_noticed + 1
        self.think()

    def think(self) -> None:
        c, mean, tried = self.c, self.mean, self.visits > 0
        self.scale = abs(mean[tried]).sum() / max(tried.sum(), 1) or 1.0
        self.noise = (self.gaps + self.scale) / (2 * self.repeats + 2)
        self.estimate, self.uncertainty = estimate, uncertainty = self._from_neighbours(tried)

        staleness = self.stale / (self.target >= 0).sum()
        high = estimate + c.optimism * uncertainty + c.novelty * staleness**2 * self.scale
        low = estimate - c.pessimism * uncertainty
        own = mean + staleness * 2 * self.noise / np.sqrt(self.visits.clip(1, MEMORY))
        outlier = (self.visits == 1) & (abs(mean - estimate) > uncertainty)
        self.upper = np.select([outlier, tried], [np.maximum(own, high), own], high)
        self.lower = np.select([outlier, tried], [np.minimum(mean, estimate), mean], low)
        self.lower += c.hysteresis * self.scale * (1 - staleness) * self._in_gait()

        self.value = self._values(self.upper)
        self.gait = best_cycle(RewardTable(self.grid, self.lower.tolist()))[0]

    def _from_neighbours(self, tried: Flags) -> tuple[Floats, Floats]:
        """estimate = Σ weight × mean / Σ |weight|, over the other measured moves of the joint"""
        c, distance = self.c, self.dx + self.dy
        smooth_x = self._smoothness(tried, self.same & (self.dx == 1) & (self.dy == 0), 1)
        smooth_y = self._smoothness(tried, self.same & (self.dx == 0) & (self.dy == 1), 1)
        undoing = self._smoothness(tried, self.opposite & (distance == 0), -1)
        near_x, near_y = (  # on a finer grid than 5×5, neighbours are nearer
            np.minimum(np.where(in_line, c.along, c.across) * max(1, (side - 1) / 4), MOST_WEIGHT)
            for in_line, side in ((self.moves_gx, self.grid.nx), (~self.moves_gx, self.grid.ny))
        )
        weight = (near_x * smooth_x**4) ** self.dx * (near_y * smooth_y**4) ** self.dy
        weight *= (self.same * (distance > 0) - self.opposite * c.along * undoing) * tried
        total = abs(weight).sum(axis=1)
        size = abs(weight) @ abs(self.mean) + c.far_weight * c.far_size * self.scale
        estimate = (weight @ self.mean + c.old_weight * self.mean * ~tried) / (total + c.old_weight)
        return estimate, size / (total + c.far_weight)

    def _smoothness(self, tried: Flags, pairs: Flags, sign: int) -> float:
        """1 - Σ |a - b| / Σ (|a| + |b|), over these pairs of measured moves"""
        a, b = (self.mean[slots] for slots in np.nonzero(np.triu(pairs & tried & tried[:, None])))
        size = sum(abs(a) + abs(b)) + self.c.smooth_start * self.scale
        return float(1 - sum(abs(a - sign * b)) / size)

    def _values(self, reward: Floats) -> Floats:
        """V(s) = max  r(s, a) - gain + V(s'),  where gain is the best cycle's mean reward"""
        cycle, gain = best_cycle(RewardTable(self.grid, reward.tolist()))
        value = np.where(np.arange(self.grid.states) == cycle[0], 0, -np.inf)
        for _ in range(self.grid.states):
            q = np.where(self.target >= 0, reward - gain + value[self.target], -np.inf)
            value = np.maximum(value, q.reshape(-1, 4).max(axis=1))
        return value

    def _in_gait(self) -> Flags:
        return np.isin(np.arange(self.grid.slots), self.grid.slots_round(self.gait))
