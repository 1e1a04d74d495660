"""Worlds that know the true speed of any gait, and of their best one."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from inchbot_protocol.grid import Grid
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.measure import PACE_MS, gait_speed, measure_moves
from inchbot_sim.builds import make_body
from inchbot_sim.solvers import best_cycle, cycle_mean
from inchbot_sim.tables import RewardTable
from inchbot_sim.virtual.rig import Rig
from inchbot_sim.virtual.robot import physics_rig, table_rig

Cycle = tuple[int, ...]  # states, the lowest first

_RECTANGLES_REPLAYED = 8
_VARIANTS_REPLAYED = 6  # of each gait that is the best so far


class World:
    grid: Grid
    best: Cycle

    def rig(self, seed: int) -> Rig:
        raise NotImplementedError

    def speed(self, cycle: Cycle) -> float:
        raise NotImplementedError

    def quality(self, cycle: Cycle) -> float:
        speed = self.speed(cycle) if cycle else 0.0
        return speed / self.speed(self.best) if speed > 0 else 0.0


class TableWorld(World):
    def __init__(self, table: RewardTable) -> None:
        self.table, self.grid = table, table.grid
        self.best = tuple(best_cycle(table)[0])

    def rig(self, seed: int) -> Rig:
        return table_rig(self.table, seed)

    def speed(self, cycle: Cycle) -> float:
        return cycle_mean(self.table, cycle)


class PhysicsWorld(World):
    """Speed is mm/s on a fresh body at 200 ms a step. `best` is the fastest gait yet replayed."""

    def __init__(self, physics: str, build: Build, surface: str, grid: Grid) -> None:
        self.physics, self.build, self.surface, self.grid = physics, build, surface, grid
        self.body = partial(make_body, physics, build, surface)
        self.table = RewardTable(grid, measure_moves(self.body(), grid))
        self.best = tuple(best_cycle(self.table)[0])
        self._speeds = {self.best: self.speed_at(self.best, PACE_MS)}
        self._replay_likeliest(_rectangles(grid), _RECTANGLES_REPLAYED)
        self.improve()

    def rig(self, seed: int) -> Rig:
        return physics_rig(self.physics, self.build, self.surface, seed)

    def speed_at(self, cycle: Cycle, step_ms: int) -> float:
        return gait_speed(self.body(), self.grid, cycle, step_ms)

    def speed(self, cycle: Cycle) -> float:
        if cycle not in self._speeds:
            self._speeds[cycle] = self.speed_at(cycle, PACE_MS)
            self.best = max(self.best, cycle, key=self._speeds.__getitem__)
        return self._speeds[cycle]

    def improve(self) -> None:
        """Climb from the best gait until none of its likeliest variants is faster."""
        before = None
        while before != self.best:
            before = self.best
            self._replay_likeliest(_variants(self.grid, before), _VARIANTS_REPLAYED)

    def _replay_likeliest(self, cycles: Iterator[Cycle], count: int) -> None:
        for cycle in sorted(cycles, key=partial(cycle_mean, self.table))[-count:]:
            self.speed(cycle)


def _moves(cycle: Cycle) -> set[tuple[int, int]]:
    return set(zip(cycle, cycle[1:] + cycle[:1], strict=True))


def _both_ways(grid: Grid, left: int, right: int, low: int, high: int) -> tuple[Cycle, Cycle]:
    rim = [grid.state(gx, low) for gx in range(left, right)]
    rim += [grid.state(right, gy) for gy in range(low, high)]
    rim += [grid.state(gx, high) for gx in range(right, left, -1)]
    rim += [grid.state(left, gy) for gy in range(high, low, -1)]
    return tuple(rim), (rim[0], *rim[:0:-1])


def _rectangles(grid: Grid) -> Iterator[Cycle]:
    for across in combinations(range(grid.nx), 2):
        for up in combinations(range(grid.ny), 2):
            yield from _both_ways(grid, *across, *up)


def _variants(grid: Grid, cycle: Cycle) -> Iterator[Cycle]:
    """The gaits that enclose one strip of the grid's cells more or less than this one."""
    own = _moves(cycle)
    for strip in _rectangles(grid):
        (left, low), (right, high) = grid.position(min(strip)), grid.position(max(strip))
        if min(right - left, high - low) > 1:
            continue
        moves = own | _moves(strip)
        kept = [(start, end) for start, end in moves if (end, start) not in moves]
        following = dict(kept)
        if kept and len(following) == len(kept):
            variant = [min(following)]
            while (state := following.pop(variant[-1], variant[0])) != variant[0]:
                variant.append(state)
            if not following and (variant[-1], variant[0]) in moves:
                yield tuple(variant)
