"""Options and output that several commands share."""

import json
import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import MAX_RUN_MS, RUN_OPTIONS, SCHEMA

T = TypeVar("T")


class Number(click.FloatRange):
    """A range that also refuses `nan`, which compares as inside any range."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


def range_of(name: str) -> click.IntRange:
    """The range that the robot accepts for a setting or run option."""
    rule = (SCHEMA | RUN_OPTIONS)[name]
    return click.IntRange(rule.least, rule.most)


def parsed(parse: Callable[[str], T], text: str, option: str) -> T:
    """An option's value. A refusal counts as wrong usage."""
    try:
        return parse(text)
    except InchbotError as error:
        raise click.BadParameter(str(error), param_hint=option) from error


class _JsonOutput(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        suffix = Path(value).suffix
        if suffix.lower() in (".csv", ".tsv", ".xlsx", ".ods", ".py", ".png", ".html", ".toml"):
            self.fail(f"This writes JSON, not {suffix}. Name a .json or .jsonl file.", param, ctx)
        return super().convert(value, param, ctx)


FILE = click.Path(dir_okay=False, path_type=Path)
JSON_OUTPUT = _JsonOutput(dir_okay=False, path_type=Path)
SECONDS = Number(0, MAX_RUN_MS / 1000, min_open=True)

port_option = click.option(
    "--port",
    envvar="INCHBOT_PORT",
    show_envvar=True,
    help="Serial port, robot name, or sim:// for the virtual robot. Default: the one attached.",
)
all_option = click.option("--all", "every", is_flag=True, help="Every attached robot.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_option = click.option(
    "--seed", type=range_of("seed"), help="Makes the random choices repeatable."
)
leash_option = click.option(
    "--leash-mm",
    type=range_of("leash_mm"),
    help="How far it may get from its start; 0 lifts the leash. Default: the robot's setting.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 61), help="Processes. Default: one for each core."
)
robot_option = click.option(
    "--robot", "robot_file", type=FILE, help="A robot.toml that describes your crawler."
)
log_option = click.option(
    "--log", type=JSON_OUTPUT, help="The run log. Default: a new file in runs/."
)


def show_result(as_json: bool, result: Mapping[str, object], text: str) -> None:
    click.get_current_context().meta["answered"] = True
    click.echo(json.dumps(result, allow_nan=False) if as_json else text)
