from pathlib import Path

import click

from inchbot.cli import options


@click.command()
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--export", "export_to", type=options.FILE, help="Write the settings to a file.")
@click.option("--import", "import_from", type=options.FILE, help="Take the settings in a file.")
@options.port_option
@options.json_option
def config(
    assignments: tuple[str, ...],
    export_to: Path | None,
    import_from: Path | None,
    port: str | None,
    as_json: bool,
) -> None:
    """Show or change the settings stored on the robot.

    For example: inchbot config name=Ada grid=7x5 leash_mm=500. An empty value restores the default.
    """
    from inchbot import settings_file
    from inchbot.cli.running import connected
    from inchbot.files import keep_copy
    from inchbot.setup.settings import apply

    changes = settings_file.read_settings_file(import_from) if import_from else {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise click.UsageError(f"Write a setting as NAME=VALUE, not '{assignment}'.")
        changes |= settings_file.parse(name, value or None)
    with connected(port) as robot:
        if changes:
            apply(robot, changes)
    if export_to:
        keep_copy(export_to)
        settings_file.write_settings_file(robot.about, export_to)
    shown, guessed = settings_file.readable(robot.settings), robot.about["uncalibrated"]
    lines = [f"{n:<13} {v}{'  (not calibrated)' * (n in guessed)}" for n, v in shown.items()]
    options.show_result(as_json, shown, "\n".join(lines))
