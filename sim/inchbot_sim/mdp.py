"""A world as a Markov decision process, and the exact values of any policy in it.

Arrays are indexed [state] or [state, action]. A policy is the chance of each action in each state.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, Grid
from inchbot_sim.tables import RewardTable

Floats = NDArray[np.float64]
MAX_GAMMA = 0.999999  # closer to 1, double precision no longer tells the moves apart


@dataclass(frozen=True)
class Values:
    """v(s) and q(s, a) in mm. Moves off the grid have q = -inf."""

    v: Floats
    q: Floats

    @property
    def advantage(self) -> Floats:
        return self.q - self.v[:, None]

    def best_actions(self) -> list[int]:
        """The greedy moves. As on the robot, the first in ACTIONS wins a tie."""
        best = self.q.max(axis=1, keepdims=True)
        tied = self.q >= best - 1e-13 * np.abs(best)  # equal but for rounding
        return [int(action) for action in tied.argmax(axis=1)]


@dataclass(frozen=True)
class Mdp:
    grid: Grid
    transition: Floats  # P(s' | s, a), indexed [s, a, s']
    reward: Floats  # the expected reward of a in s

    @classmethod
    def of(cls, table: RewardTable, fail: ArrayLike = 0.0) -> "Mdp":
        """With chance `fail` (one number, or one per slot) a move stays put and earns nothing."""
        grid = table.grid
        fails = np.broadcast_to(np.asarray(fail, dtype=float), grid.slots)
        _check_chance("fail", fails)
        slots = np.arange(grid.slots)
        origins = [grid.state_of(slot) for slot in range(grid.slots)]
        transition = np.zeros((grid.slots, grid.states))
        transition[slots, origins] = fails
        transition[slots, np.where(np.array(grid.target) < 0, origins, grid.target)] += 1 - fails
        reward = (1 - fails) * table.reward
        return cls(grid, transition.reshape(grid.states, 4, -1), reward.reshape(-1, 4))

    def backup(self, v: Floats, gamma: float) -> Floats:
        """q(s, a) = r(s, a) + γ Σ P(s' | s, a) v(s')"""
        check_gamma(gamma)
        return np.where(allowed(self.grid), self.reward + gamma * (self.transition @ v), -np.inf)

    def evaluate(self, policy: Floats, gamma: float) -> Values:
        """Solves the policy's Bellman equation, v = r + γ P v, as a linear system."""
        check_gamma(gamma)
        for state, action in np.argwhere((policy != 0) & ~allowed(self.grid)).tolist():
            raise InchbotError(
                f"The policy leaves the grid: it moves {ACTIONS[action]} from "
                f"{self.grid.position(state)}. Choose another move there."
            )
        moves = np.einsum("sa,sat->st", policy, self.transition)
        earns = (policy * self.reward).sum(axis=1)
        v = np.linalg.solve(np.eye(self.grid.states) - gamma * moves, earns).astype(float)
        return Values(v, self.backup(v, gamma))


def allowed(grid: Grid) -> NDArray[np.bool_]:
    return np.array(grid.target).reshape(-1, 4) >= 0


def epsilon_greedy(grid: Grid, actions: Sequence[int], epsilon: float = 0.0) -> Floats:
    """The policy that takes each state's action, or with chance ε any move on the grid."""
    _check_chance("epsilon", np.array(epsilon))
    on_grid = allowed(grid)
    policy: Floats = epsilon * on_grid / on_grid.sum(axis=1, keepdims=True)
    policy[np.arange(grid.states), actions] += 1 - epsilon
    return policy


def check_gamma(gamma: float) -> None:
    if not 0 <= gamma <= MAX_GAMMA:
        raise InchbotError(f"Give gamma from 0 to {MAX_GAMMA}. At 1, a gait's value is infinite.")


def _check_chance(name: str, chance: Floats) -> None:
    if not np.all((chance >= 0) & (chance <= 1)):
        raise InchbotError(f"Give {name} as a chance from 0 to 1.")
