"""Turns a floating-point Q-table, from any learner, into a policy that a robot can take."""

from array import array

import numpy as np
from numpy.typing import ArrayLike

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import Q_LIMIT, SCALE, Policy
from inchbot_sim.mdp import allowed


def policy_from_q(grid: Grid, q: ArrayLike) -> Policy:
    """`q` is in mm, indexed [state][action] or [gy][gx][action]. Moves off the grid are ignored."""
    values = np.asarray(q, dtype=float)
    if values.shape not in ((grid.states, 4), (grid.ny, grid.nx, 4)):
        raise InchbotError(
            f"The Q-table has shape {values.shape}. On a {grid} grid give ({grid.states}, 4): "
            "a row for each state and a column for each action."
        )
    on_grid = allowed(grid)
    values = np.where(on_grid, values.reshape(-1, 4), 0)
    if not np.all(np.abs(values) <= Q_LIMIT // SCALE):
        raise InchbotError(
            f"The Q-table holds nan, or a value beyond {Q_LIMIT // SCALE:,} mm. Check the update, "
            "and that it never reads a move that leaves the grid."
        )
    policy = Policy(grid)
    policy.q = array("i", np.rint(values * SCALE).astype(int).ravel().tolist())
    for state, best in enumerate(np.where(on_grid, values, -np.inf).argmax(axis=1).tolist()):
        if policy.best_action(state) != best:  # rounding made a tie
            policy.q[grid.slot(state, best)] += 1
    return policy
