"""How much faster tuning makes the robot than the best grid gait."""

from collections.abc import Iterator

from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.policy import Policy
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.figures import Figure, Measurements, Samples, median, percent, percentile
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld

LEARN_MS = 15_000
TUNE_MS = 60_000
WARM_UP_MS = 1000
TIMED_MS = 4000
PACES_MS = (20, 24, 28, 30, 32, 34, 36, 38, 40, 44, 50, 60, 80)


def walking_speed(world: PhysicsWorld, policy: Policy, seed: int, **options: int) -> float:
    """True mm/s of the firmware's `walk` on a fresh body, over whole laps once it has got going."""
    trial = Trial(world, seed, policy).start("walk", leash_mm=0, **options)
    marks: list[tuple[int, float]] = []
    while not marks or marks[-1][0] - marks[0][0] < TIMED_MS:
        laps = trial.laps
        trial.virtual.advance(TICK_MS)
        trial.read_events()
        if trial.laps > laps and trial.run.t_ms >= WARM_UP_MS:
            marks.append((trial.run.t_ms, trial.rig.body.pose().x_mm))
    return 1000 * (marks[-1][1] - marks[0][1]) / (marks[-1][0] - marks[0][0])


def tune(case: Case) -> Measurements:
    world = case.world()
    trial = Trial(world, case.seed).start("learn", ms=LEARN_MS).finish()
    policy = trial.robot.memory.policy
    world.speed(tuple(policy.gait()))
    untuned = walking_speed(world, policy, case.seed)
    Trial(world, case.seed, policy).start("tune", ms=TUNE_MS).finish()
    return {
        "grid gait, 200 ms": world.speed(world.best),
        "walk, untuned": untuned,
        "grid gait, best pace": max(world.speed_at(world.best, ms) for ms in PACES_MS),
        "walk, tuned": walking_speed(world, policy, case.seed),
    }


def tune_figures(samples: Samples) -> Iterator[Figure]:
    for name, speeds in samples.numbers.items():
        yield Figure(name, median(speeds), "mm/s")
    tuned = samples.numbers["walk, tuned"]
    for name, least in (("grid gait, 200 ms", 4), ("grid gait, best pace", 1.25)):
        ratios = [own / other for own, other in zip(tuned, samples.numbers[name], strict=True)]
        yield Figure(f"tuned over {name}: median", median(ratios), "×", least)
        yield Figure("  runs that reach that target", percent([r >= least for r in ratios]), "%")
        yield Figure("  5th percentile", percentile(ratios, 5), "×")
    slower = [
        own < other for own, other in zip(tuned, samples.numbers["walk, untuned"], strict=True)
    ]
    yield Figure("runs left slower than before", percent(slower), "%", most=0)
