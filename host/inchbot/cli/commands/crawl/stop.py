from typing import TYPE_CHECKING

import click

from inchbot.cli import options
from inchbot_protocol.errors import InchbotError

if TYPE_CHECKING:
    from inchbot.client import Robot


def _stop(robot: "Robot") -> str:
    mode = robot.status()["mode"]
    robot.stop()
    return mode


def _outcome(result: str | InchbotError) -> tuple[dict[str, str], str] | InchbotError:
    from inchbot.transport.claims import ask_to_stop
    from inchbot.transport.serial_port import BusyError

    if isinstance(result, BusyError):
        deaf = f"{result} To stop the robot now, hold its button or switch it off."
        result = ask_to_stop(result.place) or InchbotError(deaf)
    if isinstance(result, InchbotError):
        return result
    return {"was": result}, "It was idle." if result == "idle" else "Stopped."


@click.command()
@options.port_option
@options.all_option
@options.json_option
def stop(port: str | None, every: bool, as_json: bool) -> None:
    """Stop a running robot, even one that another inchbot command is using.

    It keeps what it has learned.
    """
    from inchbot.cli.classroom import on_robots, show_results

    results = {name: _outcome(result) for name, result in on_robots(_stop, port, every).items()}
    if every:
        return show_results(as_json, results)
    if isinstance(result := results[port], InchbotError):
        raise result
    options.show_result(as_json, *result)
