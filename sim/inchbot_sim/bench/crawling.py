"""How fast the robot walks after a sprint, or after learning and tuning, beside its ceiling."""

from collections.abc import Iterator

from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.policy import Policy
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.ceiling import ceiling
from inchbot_sim.bench.figures import Figure, Measurements, Samples, median, percent, percentile
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld

LEARN_MS = 30_000
TUNE_MS = 60_000
WARM_UP_MS = 1000
TIMED_MS = 4000
FORWARDS_MM_S = 1
CEILING, SPRINT, TUNED = "offline CMA-ES", "sprint", "sprint, tune"
LEASHED, LEARNED, LEARNED_AND_TUNED = "sprint, on the leash", "learn", "learn, tune"


def walking_speed(world: PhysicsWorld, policy: Policy, seed: int, **options: int) -> float:
    """True mm/s of the firmware's `walk` on a fresh body, over whole laps once it has got going."""
    if policy.is_blank():
        return 0.0
    trial = Trial(world, seed, policy).start("walk", leash_mm=0, **options)
    marks: list[tuple[int, float]] = []
    while not marks or marks[-1][0] - marks[0][0] < TIMED_MS:
        if not trial.robot.run:
            return 0.0  # it stopped, because the wheel did not turn
        laps = trial.laps
        trial.virtual.advance(TICK_MS)
        trial.read_events()
        if trial.laps > laps and trial.run.t_ms >= WARM_UP_MS:
            marks.append((trial.run.t_ms, trial.rig.body.pose().x_mm))
    return 1000 * (marks[-1][1] - marks[0][1]) / (marks[-1][0] - marks[0][0])


def speeds(case: Case, rough: bool) -> Measurements:
    world, seed = case.world(rough=rough), case.seed
    found: Measurements = {CEILING: ceiling(world.physics, world.build, world.surface)}

    def run(name: str, mode: str, policy: Policy | None = None, **options: int) -> Policy:
        trial = Trial(world, seed, policy)
        if mode != "tune" or not trial.policy.is_blank():
            trial.start(mode, **options).finish()
        found[name] = walking_speed(world, trial.policy, seed)
        if name == SPRINT:
            found["distance"] = trial.rig.body.pose().x_mm / 1000
        return trial.policy

    sprinted = run(SPRINT, "sprint", ms=LEARN_MS, leash_mm=0)
    run(TUNED, "tune", sprinted, ms=TUNE_MS, leash_mm=0)
    run(LEASHED, "sprint", ms=LEARN_MS)
    learned = run(LEARNED, "learn", ms=LEARN_MS)
    if case.baselines:
        run(LEARNED_AND_TUNED, "tune", learned, ms=TUNE_MS)
    return found


def speed_figures(samples: Samples, rough: bool) -> Iterator[Figure]:
    speeds = dict(samples.numbers)
    distances, ceilings = speeds.pop("distance"), speeds[CEILING]

    def where_it_can_crawl(values: list[float]) -> list[tuple[float, float]]:
        return [pair for pair in zip(values, ceilings, strict=True) if pair[1] > FORWARDS_MM_S]

    shares = {
        name: [100 * speed / most for speed, most in where_it_can_crawl(values)]
        for name, values in speeds.items()
        if name != CEILING
    }
    targets = {SPRINT: 80} if rough else {SPRINT: 85, TUNED: 95}
    for name, values in speeds.items():
        yield Figure(name, median(values), "mm/s", 170 if name == SPRINT and not rough else None)
        if name in shares:
            yield Figure("  share of the ceiling", median(shares[name]), "%", targets.get(name))
    for rank in (5, 95):
        yield Figure(f"sprint: {rank}th percentile, mm/s", percentile(speeds[SPRINT], rank))
    half = percent([share >= 50 for share in shares[SPRINT]])
    yield Figure("sprint: runs at half the ceiling", half, "%", 95 if rough else None)
    yield Figure("sprint: median distance", median(distances), "m", None if rough else 3)
    forwards = [
        speed > FORWARDS_MM_S
        for name in (SPRINT, LEASHED, LEARNED)
        for speed, _ in where_it_can_crawl(speeds[name])
    ]
    yield Figure(f"walks that go forwards, of {len(forwards)}", percent(forwards), "%", 100)
