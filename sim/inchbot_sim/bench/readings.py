"""Learning from readings as real crawlers give them, and from tables with one odd entry."""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import msgspec

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, RIGHT, Grid
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.figures import Figure, Measurements, Samples, percent, steps
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import TableWorld
from inchbot_sim.families import flawed_log, make_table
from inchbot_sim.solvers import best_cycle
from inchbot_sim.tables import MAX_BYTES, RewardTable, parse_table

LOGGED_STEPS = 300
OWN_LOGS = "simulated logs"
RAISED_MM = 5.0


class _Readings(msgspec.Struct):
    readings: dict[str, list[float]]  # by "gx,gy,action"
    mm_per_unit: float = 1.0


def read_readings(path: Path) -> RewardTable:
    """A world that draws each reward from a real robot's readings of that move."""
    try:
        with path.open("rb") as file:
            given = msgspec.convert(json.loads(file.read(MAX_BYTES)), _Readings)
        mm = {
            move: [unit * given.mm_per_unit for unit in units]
            for move, units in given.readings.items()
        }
        rows = [f"{move},{fmean(values)}" for move, values in mm.items()]
        table = parse_table("\n".join(["gx,gy,action,reward", *rows]))
        table.readings = [[0.0] for _ in table.reward]
        for move, values in mm.items():
            gx, gy, action = move.split(",")
            state = table.grid.state(int(gx), int(gy))
            table.readings[table.grid.slot(state, ACTIONS.index(action))] = values
    except (ValueError, InchbotError) as error:
        raise InchbotError(
            f"Cannot use {path}: {str(error).rstrip('.')}. It must hold JSON such as "
            '{"readings": {"0,0,right": [9, 7], ...}}, with every move of the grid.'
        ) from error
    return table


def _own_log(seed: int) -> RewardTable:
    """A small crawler, as those of a course are. Its flaws must leave it a gait."""
    rng = random.Random(f"readings {seed}")
    while True:
        grid = Grid(rng.randint(2, 3), 3)
        family = rng.choice(("textbook", "kinematic"))
        means, log = flawed_log(make_table(family, rng.getrandbits(32), grid), rng.getrandbits(32))
        if best_cycle(means)[1] > 0:
            return replace(means, readings=log)


def logged(case: Case) -> Measurements:
    found: Measurements = {}
    for name, table in {OWN_LOGS: _own_log(case.seed), **case.logs}.items():
        trial = Trial(TableWorld(table), case.seed).learn()
        found[name] = trial.world.quality(trial.gait_after(LOGGED_STEPS))
        found[f"alarm in {name}"] = bool(trial.alarms)
    return found


def logged_figures(samples: Samples) -> Iterator[Figure]:
    for name, qualities in samples.numbers.items():
        if alarms := samples.numbers.get(f"alarm in {name}"):
            yield Figure(f"{name}: mean final quality", 100 * fmean(qualities), "%", least=80)
            yield Figure("  runs with a false alarm", percent(alarms), "%", most=5)


def raised(case: Case) -> Measurements:
    """The textbook's 3×3 table, in which each seed raises the next of the 24 moves."""
    grid = Grid(3, 3)
    table = RewardTable(grid, [0.0] * grid.slots)
    for gx in (0, 1):
        slot = grid.slot(gx, RIGHT)
        table.reward[slot], table.reward[grid.reverse(slot)] = -1.0, 1.0
    table.reward[grid.moves()[case.seed % len(grid.moves())]] = RAISED_MM
    return {"fast": Trial(TableWorld(table), case.seed).learn().time_to_gait()}


def raised_figures(samples: Samples) -> Iterator[Figure]:
    yield Figure("most steps to gait", max(steps(samples.moments["fast"])), most=150)
