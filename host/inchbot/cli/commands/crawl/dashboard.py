import sys
from contextlib import ExitStack
from pathlib import Path

import click
from click.core import ParameterSource

from inchbot.cli import options
from inchbot.terminal import say


@click.command()
@options.port_option
@click.option("--replay", type=options.FILE, metavar="LOG", help="Show this log; needs no robot.")
@click.option(
    "--seconds",
    type=options.SECONDS,
    default=5400,
    show_default=True,
    help="The longest that one run may last, pauses included.",
)
@options.leash_option
@click.option(
    "--http-port", type=click.IntRange(1024, 65535), help="Default: 8642, or any free one."
)
@click.option(
    "--browser/--no-browser", default=None, help="Open the page. Default: when in a terminal."
)
@options.json_option
def dashboard(
    port: str | None,
    replay: Path | None,
    seconds: float,
    leash_mm: int | None,
    http_port: int | None,
    browser: bool | None,
    as_json: bool,
) -> None:
    """Watch, drive and teach the robot in a browser."""
    import threading
    import webbrowser

    from inchbot.cli.running import stop_requests
    from inchbot.client import connect
    from inchbot.dashboard.desk import Desk
    from inchbot.dashboard.live import Live
    from inchbot.dashboard.replay import Replay
    from inchbot.dashboard.scene import new_board
    from inchbot.dashboard.server import address_of, listen, serve

    source = click.get_current_context().get_parameter_source("port")
    board = new_board()
    desks: list[Desk] = [Replay(board, replay)]
    with ExitStack() as stack:
        listener = stack.enter_context(listen(http_port))
        if not replay or source is ParameterSource.COMMANDLINE:
            desks.append(Live(board, stack.enter_context(connect(port)), port, seconds, leash_mm))
        closing = stack.enter_context(stop_requests())
        address = address_of(listener) + ("#replay" if replay else "")
        options.show_result(as_json, {"url": address}, address)
        say(f"Ctrl-C ends the dashboard{' and stops the robot' * (len(desks) > 1)}.")
        if sys.stdout.isatty() if browser is None else browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(listener, board, desks, closing)
