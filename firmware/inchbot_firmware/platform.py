"""Everything the firmware takes from its surroundings: a board's, or the virtual robot's."""

import gc
import io
import sys

from inchbot_firmware.boards import chip_of
from inchbot_firmware.compiler import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from inchbot_protocol.replies import SettingValues

TICK_MS = 10
_BYTES_PER_COLLECTION = const(20_000)
_ON_BOARD = sys.implementation.name == "micropython"


class Platform:
    def __init__(
        self, machine: "Any", time: "Any", console: "Any", board: str, folder: str
    ) -> None:
        self.machine = machine
        self.time = time
        self.console = console  # read(limit) and write(data), neither of which waits
        self.board = board  # as in sys.implementation._machine
        self.chip = chip_of(board)
        self.folder = folder
        self.presets: SettingValues = {}  # count as stored until the user stores others
        self.serve: Callable[[], None] = lambda: None  # answers the host in a long computation
        self.imposed: SettingValues = {}  # dictated by the world, and never stored


def unload(*packages: str) -> None:
    """Free the modules inside these packages. Not for viper code, which an ESP32 never frees."""
    for name in list(sys.modules) if _ON_BOARD else ():
        package, _, module = name.rpartition(".")
        if package in packages:
            del sys.modules[name]
            delattr(sys.modules[package], module)


def place_of(error: BaseException, file: str = "") -> str:
    """The file and line that raised it, or the last line of this file that had a part in it."""
    text = io.StringIO()
    if _ON_BOARD:
        sys.print_exception(error, text)  # type: ignore[attr-defined]
    else:
        __import__("traceback").print_exception(error, file=text)
    _, found, rest = text.getvalue().rpartition('File "' + (file and file + '"'))
    return (file + rest.split("\n")[0].split(", in ")[0].replace('"', "")) if found else ""


def collect_often(often: bool) -> None:
    """Code and tables loaded among garbage end up scattered, and leave no gap for the next table.

    A run turns this off, and collects when it has time to spare.
    """
    if _ON_BOARD:
        gc.threshold(_BYTES_PER_COLLECTION if often else -1)  # type: ignore[attr-defined]


collect_often(True)  # from here on, because the rest of the firmware is about to be loaded
