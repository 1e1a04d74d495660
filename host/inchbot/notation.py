"""How people write a grid's size, a list of moves and a small policy."""

import re
from collections.abc import Sequence

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, MAX_SIDE, MIN_SIDE, Grid

ARROWS = "→←↑↓"
_LETTERS = "".join(action[0] for action in ACTIONS)


def parse_pair(text: str, example: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d{1,3})\s*[x×, ]\s*(\d{1,3})\s*", text.lower())):
        raise InchbotError(f"Give two numbers, as in {example}, not {text[:40]!r}.")
    return int(found[1]), int(found[2])


def parse_grid(text: str) -> Grid:
    sides = parse_pair(text, "5x5")
    if not MIN_SIDE <= min(sides) <= max(sides) <= MAX_SIDE:
        raise InchbotError(f"Give each joint {MIN_SIDE} to {MAX_SIDE} positions.")
    return Grid(*sides)


def parse_moves(text: str) -> list[int]:
    moves = text.lower().replace(",", " ").split()
    for move in moves or [""]:
        if move not in ACTIONS:
            raise InchbotError(f"{move[:40]!r} is no move. Use {', '.join(ACTIONS)}.")
    return [ACTIONS.index(move) for move in moves]


def policy_letters(grid: Grid, actions: Sequence[int]) -> str:
    """One letter per state, top row first, such as rrd/rrd/ull."""
    letters = "".join(_LETTERS[action] for action in actions)
    return "/".join(letters[at : at + grid.nx] for at in range(0, grid.states, grid.nx)[::-1])


def parse_policy_letters(grid: Grid, text: str) -> list[int]:
    rows = "".join(text.lower().split()).translate(str.maketrans(ARROWS, _LETTERS)).split("/")
    letters = "".join(reversed(rows))
    if [len(row) for row in rows] != [grid.nx] * grid.ny or letters.strip(_LETTERS):
        raise InchbotError(
            f"{text[:40]!r} is neither a policy file nor a {grid} policy. Give {grid.ny} rows of "
            f"{grid.nx} letters (r, l, u, d), top row first, with / between rows."
        )
    return [_LETTERS.index(letter) for letter in letters]
