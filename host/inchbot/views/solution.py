"""What `inchbot solve` finds, as data and as text. Grids are indexed [gy][gx]."""

import os
import sys
from itertools import chain, islice
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import numpy as np

from inchbot.notation import parse_policy_letters, policy_letters
from inchbot.policy_file import read_policy_file
from inchbot.views.grid_text import arrows_for, grid_text
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, Grid
from inchbot_sim import solvers
from inchbot_sim.enumeration import count_policies, enumerate_policies
from inchbot_sim.mdp import Floats, Mdp, epsilon_greedy
from inchbot_sim.tables import RewardTable


class RankedPolicy(TypedDict):
    policy: str
    mean_value: float


class Solution(TypedDict):
    """What `solve --json` prints. docs/theory.md describes each key."""

    gamma: float
    fail: float
    epsilon: float
    values: list[list[float]]
    q: list[list[list[float | None]]]
    advantage: list[list[list[float | None]]]
    policy: list[list[str]]
    cycle: list[tuple[int, int]]
    mm_per_step: float
    best_cycle: list[tuple[int, int]]
    best_mm_per_step: float
    policy_count: int
    sweeps: NotRequired[list[list[list[float]]]]
    policies: NotRequired[list[RankedPolicy]]


def solution(
    table: RewardTable,
    gamma: float,
    fail: float,
    sweeps: int,
    policy: str | None,
    epsilon: float,
    listed: int,
) -> Solution:
    grid, mdp = table.grid, Mdp.of(table, fail)
    if policy is None:
        actions, start = solvers.value_iteration(mdp, gamma).best_actions(), grid.centre
    else:
        actions, start = _given_policy(grid, policy)
    values = mdp.evaluate(epsilon_greedy(grid, actions, epsilon), gamma)
    gait = solvers.gait_of(grid, actions, start)
    best, best_mean = solvers.best_cycle(table)
    result: Solution = {
        "gamma": gamma,
        "fail": fail,
        "epsilon": epsilon,
        "values": _rows(grid, values.v),
        "q": _rows(grid, values.q),
        "advantage": _rows(grid, values.advantage),
        "policy": np.reshape([ACTIONS[action] for action in actions], (grid.ny, -1)).tolist(),
        "cycle": [grid.position(state) for state in gait],
        "mm_per_step": (1 - fail) * solvers.cycle_mean(table, gait),
        "best_cycle": [grid.position(state) for state in best],
        "best_mm_per_step": (1 - fail) * best_mean,
        "policy_count": count_policies(grid),
    }
    if sweeps:
        result["sweeps"] = [_rows(grid, s.v) for s in islice(solvers.sweeps(mdp, gamma), sweeps)]
    if listed:
        policies, worth = enumerate_policies(mdp, gamma)
        result["policies"] = [
            {"policy": policy_letters(grid, moves), "mean_value": mean}
            for moves, mean in zip(policies[:listed].tolist(), worth.mean(axis=1), strict=False)
        ]
    return result


def describe(grid: Grid, result: Solution, show_q: bool) -> str:
    parts = [
        f"After sweep {number}\n{_numbers(grid, rows)}"
        for number, rows in enumerate(result.get("sweeps", []), 1)
    ]
    chances = {"fail": result["fail"], "epsilon": result["epsilon"]}
    given = [f"{name} {chance:g}" for name, chance in chances.items() if chance]
    conditions = ", ".join([f"gamma {result['gamma']:g}", *given])
    parts.append(f"Values in mm ({conditions})\n{_numbers(grid, result['values'])}")
    symbols = arrows_for(sys.stdout.encoding)
    arrows = [symbols[ACTIONS.index(action)] for action in chain(*result["policy"])]
    count = result["policy_count"]
    parts.append(f"Policy, one of {count:{',' if count < 1e15 else '.2e'}}")
    parts[-1] += f"\n{grid_text(grid, arrows)}"
    if show_q:
        parts.append(_moves(grid, result))
    if "policies" in result:
        ranked = [f"{entry['mean_value']:10.3f}  {entry['policy']}" for entry in result["policies"]]
        parts.append("\n".join(["Mean value  Policy, top row first", *ranked]))
    parts.append(
        f"Its gait:  {_gait(result['cycle'], result['mm_per_step'])}\n"
        f"Best gait: {_gait(result['best_cycle'], result['best_mm_per_step'])}"
    )
    return "\n\n".join(parts)


def _given_policy(grid: Grid, policy: str) -> tuple[list[int], int]:
    if not os.path.isfile(policy):
        return parse_policy_letters(grid, policy), grid.centre
    stored = read_policy_file(Path(policy))
    if stored.grid != grid:
        raise InchbotError(
            f"The policy is {stored.grid} and the table {grid}. Give a matching pair."
        )
    return [stored.best_action(state) for state in range(grid.states)], stored.start


def _rows(grid: Grid, values: Floats) -> Any:
    """Nested lists, with None for moves off the grid."""
    cells = (values + 0.0).astype(object)  # adding 0 turns -0.0 into 0.0
    cells[np.isinf(values)] = None
    return cells.reshape(grid.ny, grid.nx, *values.shape[1:]).tolist()


def _numbers(grid: Grid, rows: list[list[float]]) -> str:
    return grid_text(grid, [f"{value:z.3f}" for value in chain(*rows)])


def _moves(grid: Grid, result: Solution) -> str:
    lines = ["gx gy action           q   advantage"]
    for gx, gy in map(grid.position, range(grid.states)):
        for name, q, gain in zip(
            ACTIONS, result["q"][gy][gx], result["advantage"][gy][gx], strict=True
        ):
            if q is not None:
                lines.append(f"{gx:2} {gy:2} {name:6} {q:z11.3f} {gain:z11.3f}")
    return "\n".join(lines)


def _gait(cycle: list[tuple[int, int]], mean: float) -> str:
    return f"{mean:z.3f} mm a step  " + " ".join(f"({gx},{gy})" for gx, gy in cycle)
