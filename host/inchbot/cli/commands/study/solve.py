"""`inchbot solve`: the exact answers for a reward table."""

from pathlib import Path

import click

from inchbot.cli.options import FILE, Number, json_option, show_result

MAX_SWEEPS = 1000


@click.command()
@click.argument("table", type=FILE)
@click.option("--gamma", type=Number(0, 0.999999), default=0.9, show_default=True, help="Discount.")
@click.option("--fail", type=Number(0, 1), default=0.0, help="Chance that a move does nothing.")
@click.option(
    "--sweeps",
    type=click.IntRange(0, MAX_SWEEPS),
    default=0,
    help="Also show this many sweeps of value iteration.",
)
@click.option(
    "--policy",
    metavar="FILE|LETTERS",
    help="Evaluate this policy in place of the best: a file, or rows such as rrd/rrd/ull.",
)
@click.option("--epsilon", type=Number(0, 1), default=0.0, help="Chance of a random move.")
@click.option("--q", "show_q", is_flag=True, help="Also show each move's q and advantage.")
@click.option(
    "--enumerate",
    "listed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Evaluate every policy of a small grid, and list the best N.",
)
@json_option
def solve(
    table: Path,
    gamma: float,
    fail: float,
    sweeps: int,
    policy: str | None,
    epsilon: float,
    show_q: bool,
    listed: int,
    as_json: bool,
) -> None:
    """Solve a reward table exactly: values, policy and best gait.

    TABLE is a CSV file with the columns gx, gy, action and reward (mm), and a row for each move.
    It may also be a run log, whose mean rewards are then solved.
    """
    from inchbot.views.solution import describe, solution
    from inchbot_sim.logged_world import read_world

    rewards = read_world(table)
    result = solution(rewards, gamma, fail, sweeps, policy, epsilon, listed)
    show_result(as_json, result, "" if as_json else describe(rewards.grid, result, show_q))
