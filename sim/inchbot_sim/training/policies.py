"""Turns a reward table, a run's readings or a list of moves into a policy."""

from array import array
from collections.abc import Sequence
from statistics import fmean

from inchbot_firmware.learners.fast.planner import Plan
from inchbot_firmware.learners.fast.reward_model import ZERO
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, Grid, opposite
from inchbot_protocol.policy import SCALE, Policy
from inchbot_sim.tables import RewardTable, micrometres

LEAST_SPREAD = 0.05  # of the mean size of a reward: no robot is exactly like its model


def policy_for(table: RewardTable, pessimism: float = 0) -> Policy:
    """The table's rewards as a prior, and the best gait for reward - pessimism × sd."""
    grid = table.grid
    policy = Policy(grid)
    moves = grid.moves()
    least = LEAST_SPREAD * fmean(abs(table.reward[slot]) for slot in moves)
    for slot in moves:
        policy.reward[slot] = micrometres(table.reward[slot])
        policy.spread[slot] = max(1, micrometres(max(table.sd[slot], least)))

    planned = [
        micrometres(r - pessimism * sd) for r, sd in zip(table.reward, table.sd, strict=True)
    ]
    shift = max(*map(abs, planned), 1).bit_length() - 15
    plan = Plan(grid)
    plan.reward = array("H", [ZERO + int(reward / 2**shift) for reward in planned])
    while plan.work():
        pass
    plan.write_q(policy.q, shift)
    return policy


def taught_policy(grid: Grid, start_state: int, actions: Sequence[int]) -> Policy:
    """A Q-table that walks these moves, which must end in a loop, and leads to them from afar."""
    moves: dict[int, int] = {}
    state = start_state
    for number, action in enumerate(actions, 1):
        where = f"Move {number} ({ACTIONS[action]} from gx, gy = {grid.position(state)})"
        if grid.after(state, action) < 0:
            raise InchbotError(f"{where} leaves the {grid} grid. Start elsewhere, or shorten it.")
        if moves.setdefault(state, action) != action:
            raise InchbotError(
                f"{where} differs from the earlier move there, and a policy holds only one. "
                "Give a loop that does not cross itself."
            )
        state = grid.after(state, action)
    if state not in moves:
        raise InchbotError(
            f"The moves end at gx, gy = {grid.position(state)} without closing a loop. "
            "Add the moves that lead back."
        )
    policy = Policy(grid)
    policy.start = start_state
    reached = list(moves)
    for known in reached:  # breadth first: the list grows as it is read
        for action in range(4):
            other = grid.after(known, action)
            if other >= 0 and other not in moves:
                moves[other] = opposite(action)
                reached.append(other)
    for state, action in moves.items():
        policy.q[grid.slot(state, action)] = SCALE
    return policy
