"""Does the default learner crawl in MuJoCo, on every surface and however the robot was built?

`python -m hardware.crawl_check` exits with 1 if the answer is no.
"""

import sys
from statistics import median

from hardware.learning_run import watch_learning
from hardware.trial import Trial, varied_trials
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.surfaces import SURFACES

SEEDS = range(4000, 4100)
LEARNING_MS = 30_000
CRAWLING = 0.5  # of the best gait's speed


def learned_speed(trial: Trial, seed: int) -> float:
    """The true mm/s, on a fresh body, of the gait that it has learned."""
    (virtual,) = watch_learning(trial, seed, LEARNING_MS, LEARNING_MS)
    return trial.speed(virtual.firmware.robot.memory.policy.gait())


def count_crawlers(name: str, trials: list[Trial]) -> int:
    speeds = [learned_speed(trial, seed) for seed, trial in enumerate(trials)]
    shares = [speed / t.speed(t.best_gait) for speed, t in zip(speeds, trials, strict=True)]
    crawlers = sum(share >= CRAWLING for share in shares)
    print(
        f"| {name} | {crawlers} of {len(trials)} | {sum(share >= 0.9 for share in shares)} "
        f"| {median(speeds):.1f} | {min(speeds):.1f} |",
        flush=True,
    )
    return crawlers


if __name__ == "__main__":
    print("| Robot | Crawl | At 90% of the best | Median mm/s | Slowest |")
    print("| --- | ---: | ---: | ---: | ---: |")
    nominal = [count_crawlers(f"Nominal, {name}", [Trial(Build(), name)] * 10) for name in SURFACES]
    varied = count_crawlers("Varied builds, all surfaces", varied_trials(SEEDS))
    sys.exit(min(nominal) < 10 or varied < 98)
