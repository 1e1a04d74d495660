import click

from inchbot.cli import options


@click.command()
@options.port_option
@options.json_option
def stop(port: str | None, as_json: bool) -> None:
    """Stop a running robot. It keeps what it has learned."""
    from inchbot.cli.running import connected

    with connected(port) as robot:
        mode = robot.status()["mode"]
        robot.stop()
    options.show_result(as_json, {"was": mode}, "It was idle." if mode == "idle" else "Stopped.")
