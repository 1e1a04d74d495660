import click

from inchbot.cli import options


@click.command()
@options.port_option
@options.json_option
def undo(port: str | None, as_json: bool) -> None:
    """Bring back the gait or calibration that was last replaced.

    Running it again reverses that. Other settings stay as they are.
    """
    from inchbot.cli.running import connected

    with connected(port) as robot:
        restored = robot.undo()
    text = f"The {restored} that was last replaced is back. Run this again to reverse that."
    options.show_result(as_json, {"restored": restored}, text)
