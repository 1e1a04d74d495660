"""A body from the user's own Python file. docs/physics.md says what the file has to define."""

import math
import sys
import traceback
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from inchbot_firmware.drivers.as5600 import COUNTS_PER_TURN
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import MAX_PULSE_US, MIN_PULSE_US
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.kinematics import commanded_pose


class OwnBody:
    """Whatever goes wrong in the file is reported with its line."""

    def __init__(self, path: Path, seed: int) -> None:
        self._path = path = path.resolve()
        source = path.read_bytes()
        module = sys.modules["inchbot_body"] = ModuleType("inchbot_body")  # dataclasses look there
        vars(module).update(__file__=str(path), print=partial(print, file=sys.stderr))  # for --json
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # like a script, it may import its neighbours
        try:
            exec(compile(source, path, "exec"), vars(module))
            self._body = module.make_body(seed)
            self._read_sizes()
            self._read_wheel()
        except (Exception, SystemExit) as error:
            raise self._blame(error) from error

    def advance(self, ms: int, gx_us: float, gy_us: float) -> None:
        try:
            self._body.advance(ms, gx_us, gy_us)
            self._read_wheel()
        except (Exception, SystemExit) as error:
            raise self._blame(error) from error

    def _read_sizes(self) -> None:
        limits, radius_mm = list(self._body.limits_us), self._body.wheel_radius_mm
        fit = [round(float(us)) for us in limits if _is_within(us, MIN_PULSE_US, MAX_PULSE_US)]
        if not len(fit) == len(limits) == 4 or min(abs(fit[0] - fit[1]), abs(fit[2] - fit[3])) < 32:
            raise InchbotError(
                f"limits_us is {limits}. Give gx's first and last pulse width and then gy's, from "
                f"{MIN_PULSE_US} to {MAX_PULSE_US} microseconds, each pair at least 32 apart."
            )
        if not _is_within(radius_mm, 1, 1000):
            raise InchbotError(f"wheel_radius_mm is {radius_mm!r}. Give 1 to 1000 millimetres.")
        self.limits_us = fit[0], fit[1], fit[2], fit[3]
        self._mm_per_turn = math.tau * float(radius_mm)
        self.counts_per_m = round(1000 * COUNTS_PER_TURN / self._mm_per_turn)

    def _read_wheel(self) -> None:
        turns = self._body.wheel_turns
        if not _is_within(turns, -1e9, 1e9):
            raise InchbotError(f"wheel_turns is {turns!r}. Keep a number of turns in it.")
        self.wheel_turns = float(turns)

    @property
    def has_pose(self) -> bool:
        return hasattr(self._body, "pose")

    def pose(self) -> Pose:
        if not self.has_pose:
            return commanded_pose(self.wheel_turns * self._mm_per_turn, 0.5, 0.5)
        try:
            pose = self._body.pose()
            if isinstance(pose, Mapping):
                return Pose(*(float(pose[name]) for name in Pose._fields))
            if isinstance(pose, tuple | list):
                return Pose(*map(float, pose))
            return Pose(*(float(getattr(pose, name)) for name in Pose._fields))
        except Exception as error:
            raise self._blame(error) from error

    def _blame(self, error: BaseException) -> InchbotError:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(self._path)]
        cause = f"{type(error).__name__}: {str(error).rstrip('.')}. Mend the file."
        if isinstance(error, AttributeError) and not lines:
            cause += " Its make_body(seed) must return a body as docs/physics.md describes."
        place = f"{self._path}{lines[-1] if lines else ''}"
        if isinstance(error, InchbotError):
            return InchbotError(f"In the body from {place}, {error}")
        return InchbotError(f"The body in {place} failed with {cause}")


def _is_within(value: Any, least: float, most: float) -> bool:
    try:
        return least <= float(value) <= most
    except (TypeError, ValueError):
        return False
