"""Policies trained in the fast model, and wrong ones, put on another robot."""

from collections.abc import Iterator
from functools import cache

from inchbot_protocol.grid import Grid
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.figures import Figure, Measurements, Samples, median, percent, seconds
from inchbot_sim.bench.trial import Trial
from inchbot_sim.families import make_table
from inchbot_sim.tables import RewardTable
from inchbot_sim.training.policies import policy_for
from inchbot_sim.training.pretrain import simulated_table

WRONG = ("backwards", "another body", "random")
_TRAININGS = 8  # different seeds, since a lucky one should not decide the result


@cache
def _trained(seed: int) -> RewardTable:
    return simulated_table(Grid(5, 5), seed)


def _wrong_table(kind: str, right: RewardTable, seed: int) -> RewardTable:
    if kind == "backwards":
        return RewardTable(right.grid, [-reward for reward in right.reward], right.sd)
    return make_table("random" if kind == "random" else "kinematic", seed)


def transfer(case: Case) -> Measurements:
    world, seed = case.world(), case.seed
    table, kind = _trained(seed // 4 % _TRAININGS), WRONG[seed % len(WRONG)]
    wrong = Trial(world, seed, policy_for(_wrong_table(kind, table, seed))).learn().time_to_gait()
    return {
        "at once": world.quality(tuple(policy_for(table).gait())),
        "trained": Trial(world, seed, policy_for(table)).learn().time_to_gait(),
        "wrong policy": wrong,
        f"wrong: {kind} only": wrong,
    }


def transfer_figures(samples: Samples) -> Iterator[Figure]:
    yield Figure("median quality at once", 100 * median(samples.numbers["at once"]), "%", least=90)
    for name in ("trained", "wrong policy"):
        in_time = percent([time <= 5 for time in seconds(samples.moments[name])])
        yield Figure(f"{name}: at 90% within 5 s", in_time, "%", least=95)
