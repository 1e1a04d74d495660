"""Reading a run log: JSON Lines, with a `run` record first."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar, cast, get_args, overload

import msgspec

from inchbot.policy_file import from_document
from inchbot.runlog.records import (
    FORMAT,
    VERSION,
    GaitRecord,
    Record,
    RunRecord,
    StepRecord,
    state_after,
)
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, Grid
from inchbot_protocol.policy import Policy

MAX_BYTES = 500_000_000  # the longest run, 48 hours, writes about 200 MB
_MAX_LINE = 1_000_000
_KINDS = {get_args(kind.__annotations__["type"])[0]: kind for kind in get_args(Record)}

T = TypeVar("T")


@dataclass
class RunLog:
    path: Path
    header: RunRecord
    grid: Grid
    records: list[Record] = field(default_factory=list)  # all but the header and the policies
    prior: Policy | None = None  # what the robot knew at the start, unless it was blank
    policy: Policy | None = None  # what the run left

    @overload
    def of_type(self, name: Literal["step"]) -> Sequence[StepRecord]: ...
    @overload
    def of_type(self, name: Literal["gait"]) -> Sequence[GaitRecord]: ...
    @overload
    def of_type(self, name: str) -> Sequence[Record]: ...
    def of_type(self, name: str) -> Sequence[Record]:
        return [record for record in self.records if record["type"] == name]


def read_log(path: Path) -> RunLog:
    """A last line that was cut off by a crash is left out; any other damage is an error."""
    log = None
    for number, kind, line in _parse_lines(path):
        try:
            if log is None:
                header = _header(kind, line)
                log = RunLog(path, header, Grid(*header["grid"]))
            else:
                _add(log, kind, line)
        except InchbotError as error:
            raise InchbotError(f"Cannot use {path}, line {number}. {error}") from error
    if log is None:
        raise InchbotError(f"{path} holds no run. Give a log written by `inchbot learn`.")
    return log


def _parse_lines(path: Path) -> Iterator[tuple[int, str, dict[str, object]]]:
    """Each line's number, the type of its record, and the record."""
    if path.stat().st_size > MAX_BYTES:
        raise InchbotError(f"{path} is over 500 MB, too large for a run log. Check the file name.")
    with path.open("rb") as raw:
        file = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="replace")
        broken = 0
        for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE), ""), 1):
            if not line.strip("\0\x1a \t\n"):
                continue
            if broken:
                raise InchbotError(
                    f"Line {broken} of {path} is not a record of a run log. Mend or delete that "
                    "line, or check the file name."
                )
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if isinstance(record, dict) and isinstance(record.get("type"), str):
                yield number, record["type"], record
            else:
                broken = number


def _header(kind: str, line: dict[str, object]) -> RunRecord:
    if kind != "run" or line.get("format") != FORMAT:
        raise InchbotError("A run log starts with a `run` record. Check the file name.")
    if line.get("version") != VERSION:
        raise InchbotError(f"Its version is not {VERSION}. Update inchbot.")
    return _checked(line, RunRecord)


def _add(log: RunLog, kind: str, line: dict[str, object]) -> None:
    """Records of a type that this version does not know are skipped."""
    if kind in _KINDS:
        record: Record = _checked(line, _KINDS[kind])
        _check_on_grid(record, log.grid)
        if record["type"] == "step" and "x_mm" not in record:
            earlier = (each["x_mm"] for each in reversed(log.records) if "x_mm" in each)
            record["x_mm"] = next(earlier, 0) + record["reward_mm"]
        log.records.append(record)
    elif kind == "prior":
        log.prior = _policy(line, log.grid)
    elif kind == "policy":
        log.policy = _policy(line, log.grid)
    elif kind == "run":
        raise InchbotError("A second run starts here. Give each run its own file.")
    elif "action" in line:
        raise InchbotError(f'It holds a move, but its type is {kind[:24]!r}. Write "step".')


def _checked(line: dict[str, object], kind: type[T]) -> T:
    """As other programs may save it: 3.0 is 3, and null is absent. Unknown keys are kept."""
    given = {key: value for key, value in line.items() if value is not None}
    try:
        given.update(cast(dict[str, object], msgspec.convert(given, kind, strict=False)))
    except (msgspec.ValidationError, UnicodeError) as error:
        key = re.search(r"(?:`\$\.|field `)(\w+)", str(error))
        raise _damaged(f"Its {key[1] if key else 'text'} is missing or out of range") from error
    return cast(T, given)


def _policy(line: dict[str, object], grid: Grid) -> Policy:
    policy = from_document(line)
    if policy.grid != grid:
        raise InchbotError("Its policy is for another grid. Delete that line.")
    return policy


def _check_on_grid(record: Record, grid: Grid) -> None:
    if record["type"] == "step":
        known = grid.holds(record["gx"], record["gy"]) and record["action"] in ACTIONS
        if not known or state_after(grid, record) < 0:
            raise _damaged(f"Its gx, gy and action are no move on a {grid} grid")
    elif record["type"] == "gait" and not all(grid.holds(*cell) for cell in record["cycle"]):
        raise _damaged(f"Its cycle leaves the {grid} grid")


def _damaged(cause: str) -> InchbotError:
    return InchbotError(f"{cause}. Mend or delete that line.")
