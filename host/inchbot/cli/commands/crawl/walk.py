from pathlib import Path

import click

from inchbot.cli import options
from inchbot.terminal import say

_NOWHERE_MM_S = 0.5


@click.command()
@options.port_option
@click.option("--seconds", type=options.SECONDS, default=10, show_default=True)
@click.option("--backward", is_flag=True, help="Crawl backwards.")
@click.option("--step-ms", type=click.IntRange(1, 5000), help="The plain grid gait at this pace.")
@options.leash_option
@options.log_option
@options.json_option
def walk(
    port: str | None,
    seconds: float,
    backward: bool,
    step_ms: int | None,
    leash_mm: int | None,
    log: Path | None,
    as_json: bool,
) -> None:
    """Crawl with the learned gait, as tuned by `inchbot tune`."""
    from inchbot.cli.running import connected, describe, raise_on_fault, run_and_log

    with connected(port) as robot:
        result = run_and_log(
            robot, "walk", seconds, log, backward=backward, step_ms=step_ms, leash_mm=leash_mm
        )
    options.show_result(as_json, raise_on_fault(result), describe(result))
    if result["laps"] or result["reason"] == "nowhere":
        _warn_of_poor_gait(result["speed_mm_s"] * (-1 if backward else 1), backward, step_ms)


def _warn_of_poor_gait(onward_mm_s: float, backward: bool, step_ms: int | None) -> None:
    if onward_mm_s >= _NOWHERE_MM_S:
        return
    where = "nowhere" if onward_mm_s > -_NOWHERE_MM_S else "the wrong way"
    advice = "If it used to work, run `inchbot doctor`. If it is unfinished, `inchbot learn`."
    if step_ms:
        advice = "Try another --step-ms, or run `inchbot learn`."
    elif backward:
        advice = "Here a move and its reverse do not cancel, or the gait is poor."
    say(f"This gait goes {where}{' in reverse' * backward}. {advice}")
