"""A body from the user's own Python file. docs/physics.md says what the file has to define."""

import math
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from inchbot_firmware.drivers.as5600 import COUNTS_PER_TURN
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import CALIBRATION, check_values
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.kinematics import commanded_pose


class OwnBody:
    """Whatever goes wrong in the file is reported with its line."""

    def __init__(self, path: Path, seed: int) -> None:
        self._path = path = path.resolve()
        source = path.read_bytes()
        module = sys.modules["inchbot_body"] = ModuleType("inchbot_body")  # dataclasses look there
        module.__file__ = str(path)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # like a script, it may import its neighbours
        try:
            exec(compile(source, path, "exec"), vars(module))
            self._body = module.make_body(seed)
            gx_first, gx_last, gy_first, gy_last = (round(float(us)) for us in self._body.limits_us)
            self._mm_per_turn = math.tau * float(self._body.wheel_radius_mm)
            self.counts_per_m = round(1000 * COUNTS_PER_TURN / self._mm_per_turn)
            self.limits_us = gx_first, gx_last, gy_first, gy_last
            check_values(dict(zip(CALIBRATION, (*self.limits_us, self.counts_per_m), strict=True)))
            self._read_wheel()
        except (Exception, SystemExit) as error:
            raise self._blame(error) from error

    def advance(self, ms: int, gx_us: float, gy_us: float) -> None:
        try:
            self._body.advance(ms, gx_us, gy_us)
            self._read_wheel()
        except (Exception, SystemExit) as error:
            raise self._blame(error) from error

    def _read_wheel(self) -> None:
        turns = float(self._body.wheel_turns)
        if not math.isfinite(turns):
            raise ValueError(f"wheel_turns is {turns}")
        self.wheel_turns = turns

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
        return InchbotError(
            f"The body in {self._path}{lines[-1] if lines else ''} failed with "
            f"{type(error).__name__}: {str(error).rstrip('.')}. Mend the file: its make_body(seed) "
            "must return an object with advance, wheel_turns, limits_us and wheel_radius_mm."
        )
