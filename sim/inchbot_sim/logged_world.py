"""The world that a robot's own readings show, as a reward table."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean, median

import msgspec

from inchbot_firmware.learners.base import at_once
from inchbot_firmware.learners.fast.learner import FastLearner
from inchbot_firmware.learners.fast.reward_model import SPREADS, ZERO
from inchbot_firmware.rng import Rng
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, Grid
from inchbot_protocol.policy import SCALE, Policy, clamp_reward
from inchbot_protocol.settings import Settings
from inchbot_sim.tables import MAX_MM, RewardTable, micrometres, read_table

RECENT_READINGS = 9  # of each move in a run, since a robot drifts
_MOST_READINGS = 1000  # of each move, to draw from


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


def read_world(path: Path | str) -> RewardTable:
    """A reward table, or a run log. A log's world draws each reward from that move's readings."""
    if not Path(path).is_file():  # a pipe can be read only once
        return read_table(path)
    with open(path, "rb") as file:
        start = file.read(4096)
    encoding = json.detect_encoding(start)
    if '"inchbot-run"' not in start.decode(encoding, "replace"):
        return read_table(path)
    with open(path, encoding=encoding, errors="replace") as lines:
        try:
            grid = Grid(*msgspec.json.decode(next(filter(str.strip, lines)), type=_Header).grid)
            readings: list[list[float]] = [[] for _ in range(grid.slots)]
            for slot, mm in _readings(grid, lines):
                readings[slot].append(mm)
                del readings[slot][:-_MOST_READINGS]
        except (ValueError, InchbotError) as error:
            raise InchbotError(
                f"{path} is damaged: {error}. `inchbot report` names the line."
            ) from None
    if not any(readings):
        raise InchbotError(f"{path} holds no steps. Give a log of `inchbot learn` or `drive`.")
    table, _ = measured_table(grid, ((slot, mm) for slot in grid.moves() for mm in readings[slot]))
    table.readings = [
        own or [estimate] for own, estimate in zip(readings, table.reward, strict=True)
    ]
    table.reward = list(map(fmean, table.readings))
    return table


class _Header(msgspec.Struct):
    grid: tuple[int, int]


class _Line(msgspec.Struct):
    type: str
    gx: int = -1
    gy: int = -1
    action: str = ""
    reward_mm: float = 0.0
    pushed: bool = False
    failed: bool = False


def _readings(grid: Grid, lines: Iterable[str]) -> Iterator[tuple[int, float]]:
    for line in lines:
        if not line.endswith(("\n", "}")) or '"step"' not in line:
            continue  # cut off by a crash, or of no interest
        step = msgspec.json.decode(line, type=_Line)
        if step.type == "step" and not (step.pushed or step.failed):
            known = grid.holds(step.gx, step.gy) and step.action in ACTIONS
            slot = (
                grid.slot(grid.state(step.gx, step.gy), ACTIONS.index(step.action)) if known else -1
            )
            if not known or grid.target[slot] < 0 or not abs(step.reward_mm) <= MAX_MM:
                raise InchbotError(f"a step is no move on a {grid} grid")
            yield slot, step.reward_mm
