"""Learning from nothing, beside the baselines."""

from collections.abc import Iterator

from inchbot_sim.bench.case import Case
from inchbot_sim.bench.figures import (
    Figure,
    Measurements,
    Samples,
    median,
    percent,
    percentile,
    seconds,
    steps,
    times_more_steps,
)
from inchbot_sim.bench.trial import MOST_STEPS, Trial
from inchbot_sim.bench.worlds import TableWorld, World
from inchbot_sim.families import UNFAMILIAR, make_table

BASELINES = ("vi", "ravensburg", "q")
LARGE_GRIDS = ((9, 9), (13, 9))
RANDOM_STEPS = 2000


def _each_learner(world: World, seed: int, baselines: bool) -> Measurements:
    learners = ("fast", *BASELINES) if baselines else ("fast",)
    return {name: Trial(world, seed).learn(name).time_to_gait() for name in learners}


def _baseline_ratios(samples: Samples) -> Iterator[Figure]:
    for name in BASELINES:
        if name in samples.moments:
            slow, fast = samples.moments[name], samples.moments["fast"]
            yield times_more_steps(f"fewer steps than {name}", slow, fast)


def scratch(case: Case) -> Measurements:
    return _each_learner(case.world(), case.seed, case.baselines)


def scratch_figures(samples: Samples) -> Iterator[Figure]:
    fast = samples.moments["fast"]
    yield Figure("median time to gait", median(seconds(fast)), "s", most=5)
    yield Figure("median steps to gait", median(steps(fast)), most=18)
    yield Figure("within 30 s", percent([time <= 30 for time in seconds(fast)]), "%", least=99)
    yield from _baseline_ratios(samples)


def rough(case: Case) -> Measurements:
    return _each_learner(case.world(rough=True), case.seed, baselines=False)


def rough_figures(samples: Samples) -> Iterator[Figure]:
    times = seconds(samples.moments["fast"])
    yield Figure("within 30 s", percent([time <= 30 for time in times]), "%", least=95)


def tables(case: Case) -> Measurements:
    family = UNFAMILIAR[case.seed % len(UNFAMILIAR)]
    moments = _each_learner(TableWorld(make_table(family, case.seed)), case.seed, case.baselines)
    return moments | {f"fast, {family} only": moments["fast"]}


def tables_figures(samples: Samples) -> Iterator[Figure]:
    fast = steps(samples.moments["fast"])
    yield Figure("median steps to gait", median(fast), most=28)
    yield Figure("within 150 steps", percent([count <= 150 for count in fast]), "%", least=95)
    yield from _baseline_ratios(samples)


def unstructured(case: Case) -> Measurements:
    trial = Trial(TableWorld(make_table("random", case.seed)), case.seed).learn()
    best = trial.time_to_gait(good=1 - 1e-9, most_steps=RANDOM_STEPS)
    return {"fast": trial.time_to_gait(), "very best": best.steps}


def unstructured_figures(samples: Samples) -> Iterator[Figure]:
    reached = [count <= MOST_STEPS for count in steps(samples.moments["fast"])]
    yield Figure("reach 90% of the best gait", percent(reached), "%", least=100)
    found = [count <= RANDOM_STEPS for count in samples.numbers["very best"]]
    yield Figure(f"find the very best within {RANDOM_STEPS} steps", percent(found), "%", least=100)
    yield Figure("95th percentile of those steps", percentile(samples.numbers["very best"], 95))


def large(case: Case) -> Measurements:
    return {
        f"{nx}x{ny}": Trial(case.world(nx, ny), case.seed).learn().time_to_gait()
        for nx, ny in LARGE_GRIDS
    }


def large_figures(samples: Samples) -> Iterator[Figure]:
    for grid, moments in samples.moments.items():
        yield Figure(f"median steps to gait, {grid}", median(steps(moments)), most=100)
