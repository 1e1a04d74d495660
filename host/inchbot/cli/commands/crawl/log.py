from pathlib import Path

import click

from inchbot.cli import options


@click.command()
@click.argument("file", type=options.FILE, required=False)
@options.port_option
@options.json_option
def log(file: Path | None, port: str | None, as_json: bool) -> None:
    """Watch a running robot, or fetch its last run.

    The run is written to FILE, or to a new file in runs/. Ctrl-C stops the robot.
    """
    from inchbot.cli.running import connected, describe, follow, stop_requests
    from inchbot.recorder import new_log

    with connected(port) as robot, new_log(file, "log") as path, stop_requests() as interrupted:
        result = follow(robot, path, interrupted)
    options.show_result(as_json, result, describe(result))
