from pathlib import Path

import click

from inchbot.cli import options


@click.command()
@click.argument("file", type=options.FILE)
@options.port_option
@options.json_option
def upload(file: Path, port: str | None, as_json: bool) -> None:
    """Send a policy file to the robot, keeping a backup of its own."""
    from inchbot.cli.running import connected
    from inchbot.policy_file import back_up_and_say, read_policy_file

    policy = read_policy_file(file)
    with connected(port) as robot:
        # A policy for another grid replaces nothing: the robot refuses it.
        backup = back_up_and_say(robot.download()) if policy.grid == robot.grid else None
        robot.upload(policy)
    result = {"grid": [policy.grid.nx, policy.grid.ny], "backup": backup and str(backup)}
    options.show_result(as_json, result, f"Uploaded {file}. Try it with `inchbot walk`.")
