from pathlib import Path
from typing import TYPE_CHECKING

import click

from inchbot.cli import options

if TYPE_CHECKING:
    from inchbot.cli.running import RunResult
    from inchbot.client import Robot


def _fetch(robot: "Robot") -> tuple["RunResult", str]:
    import re

    from inchbot.cli.running import describe, result_of
    from inchbot.recorder import Recorder, new_log

    with new_log(None, re.sub(r"\W+", "-", robot.settings.name)) as path:
        recorder = Recorder(robot, path)
        while not recorder.feed.finished:
            recorder.poll()
            recorder.feed.wait()
        recorder.finish()
    result = result_of(recorder)
    return result, f"{describe(result)} Logged in {path}"


@click.command()
@click.argument("file", type=options.JSON_OUTPUT, required=False)
@options.port_option
@options.all_option
@options.json_option
def log(file: Path | None, port: str | None, every: bool, as_json: bool) -> None:
    """Watch a running robot, or fetch its last run.

    The run is written to FILE, or to a new file in runs/. Ctrl-C stops the robot.
    """
    from inchbot.cli.classroom import on_robots, show_results
    from inchbot.cli.running import connected, describe, follow, result_of, stop_requests
    from inchbot.recorder import new_log

    if every and file:
        raise click.UsageError("With --all, each robot gets its own file in runs/. Leave out FILE.")
    if every:
        return show_results(as_json, on_robots(_fetch, port, every))
    with connected(port) as robot, new_log(file, "log") as path, stop_requests() as interrupted:
        result = result_of(follow(robot, path, interrupted))
    options.show_result(as_json, result, describe(result))
