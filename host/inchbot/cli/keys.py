"""Single key presses, with one name for each key on every system."""

import itertools
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from inchbot_protocol.errors import InchbotError

if sys.platform == "win32":
    import msvcrt
else:
    import termios
    import tty

# Each arrow as terminals and the Windows console send it, and its letter.
_CODES = {
    "up": ("\x1b[A", "\x1bOA", "\xe0H", "\x00H", "w", "W"),
    "down": ("\x1b[B", "\x1bOB", "\xe0P", "\x00P", "s", "S"),
    "right": ("\x1b[C", "\x1bOC", "\xe0M", "\x00M", "d", "D"),
    "left": ("\x1b[D", "\x1bOD", "\xe0K", "\x00K", "a", "A"),
    "enter": ("\r", "\n"),
    "q": ("\x1b",),
}
_NAMES = {code: name for name, codes in _CODES.items() for code in codes}
_ONE_KEY = re.compile(r"\x1b[\[O][\d;]*.|[\xe0\x00].|.", re.DOTALL)


@contextmanager
def keyboard() -> Iterator[Iterator[str]]:
    """Each key as an arrow's direction, "enter" or a letter, until Q, Escape or end of input."""
    if sys.platform != "win32" and sys.stdin.isatty():
        # For the whole time, or a key pressed while the arm moves would be echoed and lost.
        terminal = sys.stdin.fileno()
        usual = termios.tcgetattr(terminal)
        tty.setcbreak(terminal)
        try:
            yield _keys(lambda: os.read(terminal, 4096).decode(errors="ignore"))
        finally:
            termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)
    else:
        yield _keys(_read_console)


def _read_console() -> str:
    try:
        typed = click.getchar()
        if sys.platform == "win32":
            while msvcrt.kbhit():
                typed += click.getchar()
    except EOFError:
        return ""
    except OSError as error:
        raise InchbotError(
            "This needs a keyboard. Run it in a terminal, or script it: see --help."
        ) from error
    return typed


def _keys(read_waiting: Callable[[], str]) -> Iterator[str]:
    while typed := read_waiting():
        # A held key piles up during a move; it counts once, so the arm never runs on.
        for code, _ in itertools.groupby(_ONE_KEY.findall(typed)):
            if (key := _NAMES.get(code, code.lower())) == "q":
                return
            yield key
