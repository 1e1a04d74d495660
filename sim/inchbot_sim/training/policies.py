"""Turns a reward table, a run's readings or a list of moves into a policy."""

from array import array
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from inchbot_firmware.learners.base import at_once
from inchbot_firmware.learners.fast.learner import FastLearner
from inchbot_firmware.learners.fast.planner import Plan
from inchbot_firmware.learners.fast.reward_model import SPREADS, ZERO
from inchbot_firmware.rng import Rng
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, Grid, opposite
from inchbot_protocol.policy import SCALE, Policy, clamp_reward
from inchbot_protocol.settings import Settings
from inchbot_sim.tables import RewardTable

LEAST_SPREAD = 0.05  # of the mean size of a reward: no robot is exactly like its model
RECENT_READINGS = 9  # of each move in a run, since a robot drifts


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


def measured_table(
    grid: Grid, readings: Iterable[tuple[int, float]]
) -> tuple[RewardTable, set[int]]:
    """The world that (slot, mm) readings show, and the slots in it that were measured."""
    by_move: dict[int, list[float]] = {}
    for slot, mm in readings:
        by_move.setdefault(slot, []).append(mm)
    policy, table = Policy(grid), RewardTable(grid, [0.0] * grid.slots)
    for slot, all_mm in by_move.items():
        recent = all_mm[-RECENT_READINGS:]
        policy.reward[slot], policy.visits[slot] = micrometres(median(recent)), len(recent)
        table.reward[slot] = policy.reward[slot] / SCALE
        deviations = [abs(mm - table.reward[slot]) for mm in recent]
        table.sd[slot] = micrometres(1.48 * median(deviations)) / SCALE  # sd, if none is wild
    learner = FastLearner(policy, Settings(), Rng(0))
    at_once(learner.finish_thinking())
    model = learner.model
    for slot in grid.moves():
        if slot not in by_move:
            table.reward[slot] = model.micrometres(model.estimate[slot] - ZERO) / SCALE
            table.sd[slot] = (
                clamp_reward(model.micrometres(model.uncertainty[slot]) // SPREADS) / SCALE
            )
    return table, set(by_move)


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


def micrometres(mm: float) -> int:
    return clamp_reward(round(mm * SCALE))
