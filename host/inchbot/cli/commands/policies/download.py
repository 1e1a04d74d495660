from pathlib import Path

import click

from inchbot.cli import options


@click.command()
@click.argument("file", type=options.JSON_OUTPUT)
@click.option("--forgotten", is_flag=True, help="The policy from before the last fresh start.")
@options.port_option
@options.json_option
def download(file: Path, forgotten: bool, port: str | None, as_json: bool) -> None:
    """Save the robot's policy to a file."""
    from inchbot.cli.running import connected
    from inchbot.files import keep_copy
    from inchbot.policy_file import write_policy_file

    with connected(port) as robot:
        policy = robot.download_forgotten() if forgotten else robot.download()
    keep_copy(file)
    write_policy_file(policy, file)
    note = " It is blank: the robot has learned nothing yet." * policy.is_blank()
    result = {"file": str(file), "grid": [policy.grid.nx, policy.grid.ny]}
    options.show_result(as_json, result, f"Saved the {policy.grid} policy to {file}.{note}")
