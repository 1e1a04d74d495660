"""Learning when the world changes, or the encoder lies."""

import random
from collections.abc import Iterator
from typing import cast

from inchbot_firmware.drivers.arm import joints_at
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.modes.learn import Learn
from inchbot_firmware.platform import TICK_MS
from inchbot_sim.bench.case import CHANGES, Case
from inchbot_sim.bench.figures import Figure, Measurements, Samples, median, percent, seconds
from inchbot_sim.bench.trial import GOOD, Moment, Trial
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.dimensions import DIMENSIONS

SETTLED_STEPS = 100  # the world changes after these
CALM_STEPS = 200
WILD_SHARE = 0.05
WILD_SIZE = 5  # times the largest true reward, at most
BAD_MM = 20
PUSH_MM = (30, 200)
PUSH_MS = 600
PUSH_BEFORE_MS = 2500  # while it is still searching


class _Greedy(Learner):
    """Walks the gait it is given and learns nothing."""

    def choose(self, state: int) -> int:
        return self.policy.best_action(state)

    def observe(self, state: int, action: int, reward: int) -> None:
        """Ignored, so it never raises an alarm."""


def _settled(case: Case) -> Trial:
    trial = Trial(case.world(), case.seed).learn()
    trial.run_to(SETTLED_STEPS)
    return trial


def _calm_speed(trial: Trial) -> float:
    mm, ms = trial.rig.body.pose().x_mm, trial.run.t_ms
    trial.run_to(SETTLED_STEPS + CALM_STEPS)
    return (trial.rig.body.pose().x_mm - mm) / (trial.run.t_ms - ms)


def recovery(case: Case) -> Measurements:
    found: Measurements = {}
    for change in CHANGES:
        trial, after = _settled(case), case.world(change=change)
        since = Moment(SETTLED_STEPS, trial.run.t_ms / 1000)
        cast(PhysicsBody, trial.rig.body).change(after.build, after.surface)
        trial.world = after
        found[change] = trial.time_to_gait(since)
        if after.quality(trial.gait_after(SETTLED_STEPS - 1)) < GOOD:
            found[f"{change}, where it hurt"] = found[change]
            found[f"{change} noticed"] = any(step >= SETTLED_STEPS for step in trial.alarms)

    learning, twin = _settled(case), _settled(case)
    run = cast(Learn, twin.run)
    run.learner = _Greedy(run.policy, run.settings, run.learner.rng)
    found["calm speed"], found["twin's speed"] = _calm_speed(learning), _calm_speed(twin)
    found["false alarm"] = any(step >= SETTLED_STEPS for step in learning.alarms)
    return found


def recovery_figures(samples: Samples) -> Iterator[Figure]:
    for change in CHANGES:
        times, hurt = samples.moments[change], samples.moments.get(f"{change}, where it hurt", [])
        yield Figure(f"{change}: median recovery", median(seconds(times)), "s", most=8)
        yield Figure("  the old gait fell below 90%", 100 * len(hurt) / len(times), "%")
        if hurt:
            yield Figure("  median recovery of those", median(seconds(hurt)), "s", most=8)
            yield Figure(
                "  of those, announced", percent(samples.numbers[f"{change} noticed"]), "%"
            )
    columns = (samples.numbers[name] for name in ("calm speed", "twin's speed", "false alarm"))
    calm = list(zip(*columns, strict=True))
    possible = sum(twin for _, twin, _ in calm) / 100
    lost = sum(twin - own for own, twin, alarmed in calm if alarmed)
    yield Figure("no change: distance lost to false alarms", lost / possible, "%", most=2)
    yield Figure("  runs with a false alarm", percent([alarmed for *_, alarmed in calm]), "%")
    lost = sum(twin - own for own, twin, _ in calm)
    yield Figure("  distance lost to all exploring", lost / possible, "%")


def _turn_wheel(trial: Trial, mm: float) -> None:
    trial.rig.pushed_turns += mm / DIMENSIONS.wheel.circumference_mm


def _with_wild_readings(trial: Trial, largest_mm: float) -> Trial:
    rng, drawn_for = random.Random(f"wild {trial.seed}"), -1

    def each_tick() -> None:
        nonlocal drawn_for
        # The first step begins only once the arm is awake and in place.
        if drawn_for != trial.run.step and trial.run.step:
            drawn_for = trial.run.step
            if rng.random() < WILD_SHARE:
                _turn_wheel(trial, rng.uniform(-WILD_SIZE, WILD_SIZE) * largest_mm)

    trial.each_tick = each_tick
    return trial


def _with_one_bad_reading(trial: Trial, step: int, mm: float) -> Trial:
    """It falls on the move that follows this many steps."""
    owed_mm = mm

    def each_tick() -> None:
        nonlocal owed_mm
        at_rest = joints_at(trial.run.grid, trial.run.state)
        # What turns the wheel before the first move is credited to none.
        if (
            trial.run.step == step
            and trial.run.t_ms > 50
            and (trial.run.arm.gx.position, trial.run.arm.gy.position)
            not in (at_rest, (-1, at_rest[1]))
        ):
            _turn_wheel(trial, owed_mm)
            owed_mm = 0

    trial.each_tick = each_tick
    return trial


def _with_a_push(trial: Trial) -> Trial:
    rng = random.Random(f"push {trial.seed}")
    start_ms, mm = rng.uniform(0, PUSH_BEFORE_MS), rng.choice((-1, 1)) * rng.uniform(*PUSH_MM)

    def each_tick() -> None:
        if 0 <= trial.run.t_ms - start_ms < PUSH_MS:
            _turn_wheel(trial, mm * TICK_MS / PUSH_MS)

    trial.each_tick = each_tick
    return trial


def wild(case: Case) -> Measurements:
    world, seed = case.world(), case.seed
    trials = {
        "undisturbed": Trial(world, seed),
        "wild readings": _with_wild_readings(Trial(world, seed), max(map(abs, world.table.reward))),
        "bad first reading": _with_one_bad_reading(Trial(world, seed), 0, -BAD_MM),
        "one bad reading": _with_one_bad_reading(
            Trial(world, seed), seed // 2 % 20, (-1) ** seed * BAD_MM
        ),
        "pushed by hand": _with_a_push(Trial(world, seed)),
    }
    return {name: trial.learn().time_to_gait() for name, trial in trials.items()}


def wild_figures(samples: Samples) -> Iterator[Figure]:
    usual = median(seconds(samples.moments["undisturbed"]))
    for name in ("wild readings", "bad first reading", "one bad reading", "pushed by hand"):
        growth = median(seconds(samples.moments[name])) / usual
        yield Figure(f"{name}: median time grows", growth, "×", most=1.5)
