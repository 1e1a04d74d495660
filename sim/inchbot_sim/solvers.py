"""Exact floating-point solvers: the best discounted policy and the best gait."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.mdp import Mdp, Values, allowed, epsilon_greedy
from inchbot_sim.tables import RewardTable


def sweeps(world: RewardTable | Mdp, gamma: float) -> Iterator[Values]:
    """Value iteration from v = 0, without end: v(s) <- max q(s, a), in all states at once."""
    mdp = _as_mdp(world)
    v = np.zeros(mdp.grid.states)
    while True:
        q = mdp.backup(v, gamma)
        v = q.max(axis=1)
        yield Values(v, q)


def value_iteration(world: RewardTable | Mdp, gamma: float) -> Values:
    """The optimal values: the limit of `sweeps`.

    Sweeps close in by a factor of γ each, which takes millions near γ = 1. So once values have
    crossed the grid, policy iteration jumps to the limit.
    """
    mdp = _as_mdp(world)
    values = next(islice(sweeps(mdp, gamma), mdp.grid.nx + mdp.grid.ny, None))
    tried = []
    while (actions := values.best_actions()) not in tried:
        tried.append(actions)
        values = mdp.evaluate(epsilon_greedy(mdp.grid, actions), gamma)
    return values


def best_cycle(table: RewardTable) -> tuple[list[int], float]:
    """The cycle with the most mm per step, lowest state first, and that mean (Karp, 1978)."""
    grid, n = table.grid, table.grid.states
    target = np.array(grid.target).reshape(n, 4)
    reward = np.where(allowed(grid), np.reshape(table.reward, (n, 4)), -np.inf)
    most = np.zeros((n + 1, n))  # most[k, s]: the most that k moves from s can earn
    first = np.zeros((n + 1, n), dtype=int)  # and the first of those moves
    for k in range(1, n + 1):
        earns = reward + most[k - 1][target]
        most[k], first[k] = earns.max(axis=1), earns.argmax(axis=1)
    means = ((most[n] - most[:n]) / np.arange(n, 0, -1)[:, None]).min(axis=0)
    # The best walk of n moves from the best state repeats a state, and its loops are all optimal.
    moves_by_step = reversed(first)
    cycle = grid.cycle_from(int(means.argmax()), lambda state: int(next(moves_by_step)[state]))
    return cycle, cycle_mean(table, cycle)


def cycle_mean(table: RewardTable, states: Sequence[int]) -> float:
    """The mm per step of walking round these states."""
    grid, slots = table.grid, table.grid.slots_round(states)
    inside = len(states) > 0 and all(0 <= state < grid.states for state in states)
    if not inside or [grid.target[slot] for slot in slots] != [*states[1:], *states[:1]]:
        raise InchbotError(f"That is no cycle on a {grid} grid. List neighbouring states in order.")
    return sum(table.reward[slot] for slot in slots) / len(states)


def gait_of(grid: Grid, actions: Sequence[int], start: int) -> list[int]:
    """The cycle in which one action per state ends, lowest state first."""
    return grid.cycle_from(start, actions.__getitem__)


def _as_mdp(world: RewardTable | Mdp) -> Mdp:
    return world if isinstance(world, Mdp) else Mdp.of(world)
