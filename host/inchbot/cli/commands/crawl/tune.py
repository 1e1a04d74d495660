import random
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inchbot.cli import options
from inchbot_protocol.settings import MAX_SEED

if TYPE_CHECKING:
    from inchbot.runlog.summary import Figures


@click.command()
@options.port_option
@click.option("--seconds", type=options.SECONDS, default=60, show_default=True)
@options.seed_option
@options.leash_option
@options.log_option
@options.json_option
def tune(
    port: str | None,
    seconds: float,
    seed: int | None,
    leash_mm: int | None,
    log: Path | None,
    as_json: bool,
) -> None:
    """Make the learned gait faster, by trial on the robot."""
    from inchbot.cli.running import connected, raise_on_fault, run_and_log

    if seed is None:
        seed = random.randint(0, MAX_SEED)
    with connected(port) as robot:
        before = robot.download().stride
        result = run_and_log(robot, "tune", seconds, log, seed=seed, leash_mm=leash_mm)
        improved = robot.download().stride != before
    raise_on_fault(result)
    options.show_result(as_json, {**result, "improved": improved}, _outcome(result, improved))


def _outcome(result: "Figures", improved: bool) -> str:
    before, best = result.get("before_mm_s"), result.get("best_mm_s")
    if improved:
        text = f"Tuned from {before} to {best} mm/s. `inchbot walk` now uses the faster gait."
    elif best is None:
        text = "The run ended before the gait had been timed, so the gait is unchanged."
    elif best < 1:
        text = "The gait goes nowhere. Run `inchbot learn`; if that fails, `inchbot doctor`."
    else:
        text = f"Found nothing surely faster than {best} mm/s, so the gait is unchanged."
    if result["reason"] == "leash":
        text += " It could not turn back within its leash; raise --leash-mm, or lift it with 0."
    return text
