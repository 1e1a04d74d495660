"""Reward tables: what each move on a grid earns, and their CSV form."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, MAX_SIDE, MIN_SIDE, Grid
from inchbot_protocol.policy import SCALE, clamp_reward

MAX_BYTES = 1_000_000  # a 16×16 table takes about 30 kB
MAX_MM = 1000
COLUMNS = ("gx", "gy", "action", "reward", "sd")

_HEADING = re.compile(r"(gx|gy|action|reward|sd)(?:[ _]*[(\[]?mm[)\]]?)?")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?")
_ACCOUNTING = re.compile(r"\(([\d.]+)\)|([\d.]+)-")  # (1.5) and 1.5- are negative
# Decimal commas, Arabic decimal marks and typographic minus signs; direction marks are dropped.
_PLAIN = str.maketrans(",\u066b−–", "..--", "\u200e\u200f\u061c")

Move = tuple[int, int, int]  # gx, gy, action


@dataclass
class RewardTable:
    """The mean and standard deviation of each slot's reward in mm; 0 for moves off the grid."""

    grid: Grid
    reward: list[float]
    sd: list[float] = field(default_factory=list)
    readings: list[list[float]] = field(default_factory=list)  # if given, noise is drawn from these

    def __post_init__(self) -> None:
        self.sd = self.sd or [0.0] * self.grid.slots


def read_table(path: Path | str) -> RewardTable:
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise InchbotError("It is over 1 MB, the limit for a reward table. Check the path.")
        return parse_table(data.decode(json.detect_encoding(data), "replace"))
    except InchbotError as error:
        raise InchbotError(f"Cannot read {path}. {error}") from None


def write_table(table: RewardTable, path: Path | str) -> None:
    width = 5 if any(table.sd) else 4
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS[:width])
        for slot, (gx, gy, action) in _moves(table.grid):
            writer.writerow((gx, gy, ACTIONS[action], table.reward[slot], table.sd[slot])[:width])


def parse_table(text: str) -> RewardTable:
    rows: dict[Move, int] = {}
    values: dict[Move, tuple[float, float]] = {}
    for row, cells in _records(text):
        try:
            move = (_position(cells, "gx"), _position(cells, "gy"), _action(cells))
            if move in rows:
                raise InchbotError(f"{_name(move)} repeats row {rows[move]}. Keep one of them.")
            sd = _number(cells, "sd", 0, MAX_MM) if cells.get("sd") else 0.0
            rows[move], values[move] = row, (_number(cells, "reward", -MAX_MM, MAX_MM), sd)
        except InchbotError as error:
            raise InchbotError(f"Row {row}: {error}") from None
    grid = _grid_filled_by(rows)
    table = RewardTable(grid, [0.0] * grid.slots)
    for slot, move in _moves(grid):
        table.reward[slot], table.sd[slot] = values[move]
    return table


def _records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the header, by its number in a spreadsheet. Titles and notes are skipped."""
    lines = io.StringIO(text, newline="")
    for top, line in enumerate(lines, 1):
        for delimiter in ",;\t|" if "reward" in line.lower() else "":
            header = [_heading(cell) for cell in next(_split([line], delimiter, top))[1]]
            if not set(header) >= set(COLUMNS[:4]):
                continue
            if twice := [name for name in COLUMNS if header.count(name) > 1]:
                raise InchbotError(f"Row {top}: two columns are called {twice[0]}. Keep one.")
            for row, cells in _split(lines, delimiter, top + 1):
                if not any(cells) or cells[0].startswith("#"):
                    continue
                if any(cells[len(header) :]) or _spills(header, cells):
                    raise InchbotError(
                        f"Row {row} has a value under no heading. Remove it, or if it is the "
                        "end of a number, write 1.5 in place of 1,5."
                    )
                yield row, dict(zip(header, cells, strict=False))
            return
    raise InchbotError(
        "No row has the headings gx, gy, action and reward. Put them above the moves, "
        "and save the file as CSV (UTF-8)."
    )


def _split(
    lines: "io.StringIO | list[str]", delimiter: str, first_row: int
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row, cells in enumerate(reader, first_row):
            yield row, [unicodedata.normalize("NFKC", cell).strip().lower() for cell in cells]
    except csv.Error as error:
        row = first_row + reader.line_num - 1
        raise InchbotError(f"Row {row} is not CSV ({error}). Save the file as CSV.") from None


def _heading(cell: str) -> str:
    known = _HEADING.fullmatch(cell)
    return known[1] if known else cell


def _spills(header: list[str], cells: list[str]) -> bool:
    """Whether a bare decimal comma may have pushed digits into a column without a heading."""
    return any(
        left in ("reward", "sd") and not name and cell[:1].isdigit()
        for left, name, cell in zip(header, header[1:], cells[1:], strict=False)
    )


def _number(cells: dict[str, str], column: str, low: int, high: int) -> float:
    cell = cells.get(column, "")
    plain = cell.translate(_PLAIN).removesuffix("mm").strip()
    if negative := _ACCOUNTING.fullmatch(plain):
        plain = "-" + (negative[1] or negative[2])
    if len(plain) > 64 or not _NUMBER.fullmatch(plain) or not low <= float(plain) <= high:
        raise InchbotError(f"{column} is {_quote(cell)}. Give a number from {low} to {high}.")
    return float(plain)


def _position(cells: dict[str, str], column: str) -> int:
    number = _number(cells, column, 0, MAX_SIDE - 1)
    if not number.is_integer():
        raise InchbotError(f"{column} is {_quote(cells[column])}. Give a whole number.")
    return int(number)


def _action(cells: dict[str, str]) -> int:
    cell = cells.get("action", "")
    if cell not in ACTIONS:
        raise InchbotError(f"action is {_quote(cell)}. Give right, left, up or down.")
    return ACTIONS.index(cell)


def _grid_filled_by(rows: dict[Move, int]) -> Grid:
    if not rows:
        raise InchbotError("It has headings but no moves. Add one row for each move on the grid.")
    widest, highest = (max(rows, key=lambda move: move[axis]) for axis in (0, 1))
    grid = Grid(max(widest[0] + 1, MIN_SIDE), max(highest[1] + 1, MIN_SIDE))
    moves = {move for _, move in _moves(grid)}
    for move, row in rows.items():
        if move not in moves:
            raise InchbotError(
                f"Row {row}: {_name(move)} leaves the {grid} grid. Delete it, or add the "
                "positions it leads to. Right is gx + 1 and up is gy + 1."
            )
    if missing := sorted(moves - rows.keys()):
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        raise InchbotError(
            f"The row for {_name(missing[0])}{others} is missing. Give one for each move on the "
            f"{grid} grid, from 0 up to gx {widest[0]} (row {rows[widest]}) and gy {highest[1]} "
            f"(row {rows[highest]})."
        )
    return grid


def _moves(grid: Grid) -> Iterator[tuple[int, Move]]:
    for slot in grid.moves():
        yield slot, (*grid.position(grid.state_of(slot)), grid.action_of(slot))


def _name(move: Move) -> str:
    return f"{move[0]},{move[1]},{ACTIONS[move[2]]}"


def _quote(cell: str) -> str:
    return repr(cell[:24]) if cell else "empty"


def micrometres(mm: float) -> int:
    return clamp_reward(round(mm * SCALE))
