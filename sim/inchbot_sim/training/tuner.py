"""Tunes the default learner's constants by CMA-ES: python -m inchbot_sim.training.tuner

The cost is mostly the logarithm of the steps to gait, in the kinds of world that `cost` lists.
Each generation gets new seeds, all below those that `inchbot bench` reports on.
"""

import argparse
import math
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, astuple
from functools import cache, partial
from itertools import islice
from statistics import fmean

import numpy as np
from cmaes import CMA  # type: ignore[import-untyped]

from inchbot_protocol.grid import Grid
from inchbot_sim.bodies.fast import FastBody
from inchbot_sim.bodies.measure import measure_moves
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import DEFECTS, rough_build, varied_build
from inchbot_sim.families import UNFAMILIAR, flawed_log, make_table
from inchbot_sim.mdp import Floats
from inchbot_sim.solvers import best_cycle, cycle_mean
from inchbot_sim.tables import RewardTable
from inchbot_sim.training.reference import MOST_WEIGHT, Constants, ReferenceLearner

MOST_STEPS, HELD_STEPS, GOOD = 200, 20, 0.9


class Run:
    def __init__(self, constants: Constants, table: RewardTable, seed: int) -> None:
        self.learner = ReferenceLearner(table.grid, constants, seed)
        self.table, self.state, self.rng = table, table.grid.centre, random.Random(seed)

    def read(self, slot: int, wild: float = 0, wrong_way: float = 0) -> float:
        mm, rng = self.table.reward[slot], self.rng
        mm = rng.gauss(mm, self.table.sd[slot]) * (-1 if rng.random() < wrong_way else 1)
        return mm + (rng.random() < wild) * rng.uniform(-5, 5) * max(map(abs, self.table.reward))

    def qualities(self, read: Callable[[int], float]) -> Iterator[float]:
        grid, best = self.table.grid, best_cycle(self.table)[1]
        while True:
            slot = grid.slot(self.state, self.learner.choose(self.state))
            self.state = grid.target[slot]
            self.learner.observe(slot, read(slot))
            yield max(0, cycle_mean(self.table, self.learner.gait) / best) if best > 0 else 1

    def log_steps(self, wild: float = 0, wrong_way: float = 0) -> float:
        held, read = 0, partial(self.read, wild=wild, wrong_way=wrong_way)
        for step, quality in enumerate(self.qualities(read), 1):
            held = held + 1 if quality >= GOOD else 0
            if held > HELD_STEPS or step == MOST_STEPS:
                break
        return math.log(step - held + 3) + 1.5 * (step - held > 150)


@cache
def _robot(seed: int, kind: str = "", side: int = 5) -> RewardTable:
    grid, build = Grid(side, side), (rough_build if kind == "rough" else varied_build)(seed)
    build = DEFECTS[kind](build) if kind in DEFECTS else build
    rewards = measure_moves(FastBody(build, list(SURFACES)[seed % len(SURFACES)]), grid)
    return RewardTable(grid, rewards, [0.02 + 0.03 * abs(mm) for mm in rewards])


def cost(constants: Constants, seeds: Sequence[int]) -> float:
    def one(seed: int) -> float:
        run = partial(Run, constants, seed=seed)
        family = UNFAMILIAR[seed % len(UNFAMILIAR)]
        changing = run(_robot(seed))
        total = 1.6 * changing.log_steps()
        changing.table = _robot(seed, list(DEFECTS)[seed % len(DEFECTS)])
        total += 1.0 * changing.log_steps()
        total += 3.5 * run(make_table(family, seed)).log_steps()
        total += 2.0 * run(_robot(seed)).log_steps(wild=0.05)
        total += 0.8 * run(_robot(seed, "rough")).log_steps(wrong_way=0.06)
        total += 0.35 * run(_robot(seed, side=9)).log_steps()
        total += 0.1 * run(make_table("random", seed)).log_steps()

        table, log = flawed_log(make_table(family, seed, Grid(3, 3)), seed)
        rough = run(table)
        late = fmean(islice(rough.qualities(lambda slot: rough.rng.choice(log[slot])), 250, 300))
        return total + 7 * (1 - late) + 3 * bool(rough.learner.changes_noticed)

    return fmean(map(one, seeds))


def _constants(logarithms: Floats) -> Constants:
    values = np.exp(logarithms)
    # More of `along` and `across` could overflow the firmware's sums.
    values[1:3] = values[1:3].clip(0, (MOST_WEIGHT, MOST_WEIGHT / 8))
    return Constants(*values.tolist())


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=50)
    parser.add_argument("--seeds", type=int, default=32, help="for each generation")
    parser.add_argument("--jobs", type=int, help="processes; one for each core if left out")
    options = parser.parse_args(arguments)
    search = CMA(np.log(astuple(Constants())), 0.25, seed=0)
    with ProcessPoolExecutor(options.jobs) as pool:
        for generation in range(options.generations):
            seeds = range(generation * options.seeds, (generation + 1) * options.seeds)
            asked = [search.ask() for _ in range(search.population_size)]
            each = map if options.jobs == 1 else pool.map
            costs = list(each(partial(cost, seeds=seeds), map(_constants, asked)))
            search.tell(list(zip(asked, costs, strict=True)))
            print(f"Generation {generation + 1}: mean cost {fmean(costs):.2f}", flush=True)
    for name, value in asdict(_constants(search.mean)).items():
        print(f"{name.upper()} = {round(4096 * value)}  # {value:.3g}")


if __name__ == "__main__":
    main()
