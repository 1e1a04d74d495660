import random
from pathlib import Path

import click

from inchbot.cli import options
from inchbot.terminal import say
from inchbot_firmware.learners import EXPLORATIONS, LEARNERS
from inchbot_protocol.settings import MAX_RUN_MS, MAX_SEED

DEFAULT_SECONDS = 30.0
_SECONDS_PER_STEP = 3  # far more than a step takes, so that --steps alone decides


def _refuse_unused(given: list[str], learner: str) -> None:
    for name in given:
        if learner in LEARNERS and name not in LEARNERS[learner].SETTINGS:
            raise click.UsageError(f"The {learner} learner has no {name}. Add --learner q.")


@click.command()
@options.port_option
@click.option("--sprint", is_flag=True, help="Find a gait, then tune it to top speed.")
@click.option("--seconds", type=options.SECONDS, help="Default: 30, unless --steps is given.")
@click.option("--steps", type=click.IntRange(1, 100_000_000), help="Stop after this many moves.")
@click.option("--learner", type=click.Choice(list(LEARNERS)), help="Default: the robot's setting.")
@click.option("--gamma", type=options.Number(0, 0.999), help="Discount of the textbook learners.")
@click.option("--alpha", type=options.Number(0, 1), help="Step size of q; 0 means 1/(1 + visits).")
@click.option("--epsilon", type=options.Number(0, 1), help="A fixed share of random moves.")
@click.option("--explore", type=click.Choice(EXPLORATIONS), help="How textbook learners explore.")
@click.option("--fresh", is_flag=True, help="Forget first. The old policy is kept as a backup.")
@options.seed_option
@options.leash_option
@options.log_option
@options.json_option
def learn(
    port: str | None,
    sprint: bool,
    seconds: float | None,
    steps: int | None,
    learner: str | None,
    explore: str | None,
    fresh: bool,
    seed: int | None,
    leash_mm: int | None,
    log: Path | None,
    as_json: bool,
    **shares: float | None,
) -> None:
    """Let the robot teach itself to crawl."""
    from inchbot.cli.running import connected, describe, raise_on_fault, run_and_log

    if sprint and steps:
        raise click.UsageError("A sprint is mostly laps, not steps. Give --seconds instead.")
    if seconds is None:
        seconds = (
            min(10 + steps * _SECONDS_PER_STEP, MAX_RUN_MS / 1000) if steps else DEFAULT_SECONDS
        )
    if seed is None:
        seed = random.randint(0, MAX_SEED)
    thousandths = {name: round(share * 1000) for name, share in shares.items() if share is not None}
    with connected(port) as robot:
        given = [*thousandths, *["explore"] * bool(explore)]
        _refuse_unused(given, learner or robot.settings.learner)
        result = run_and_log(
            robot,
            "sprint" if sprint else "learn",
            seconds,
            log,
            steps=steps,
            learner=learner,
            explore=explore,
            fresh=fresh,
            seed=seed,
            leash_mm=leash_mm,
            **thousandths,
        )
    options.show_result(as_json, raise_on_fault(result), describe(result))
    if sprint and result.get("best_mm_s", 0) <= 0:
        say("It has timed no stride that goes forwards. Give it more --seconds or --leash-mm.")
