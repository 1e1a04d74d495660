"""Messages for the person at the computer."""

import sys


def say(message: str) -> None:
    """Progress and messages go to stderr, so that stdout holds a command's result alone."""
    if sys.stderr:  # print would use stdout in place of a closed one
        print(message, file=sys.stderr, flush=True)
