"""The settings, the policy and the journal in use, and their copies in flash."""

import json

from inchbot_firmware.compiler import const
from inchbot_firmware.configuration import robot_settings
from inchbot_firmware.persistence.journal import Journal
from inchbot_firmware.persistence.storage import Storage
from inchbot_firmware.persistence.undo import Undo
from inchbot_firmware.platform import Platform
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import TABLES, Policy, read_policy
from inchbot_protocol.settings import CALIBRATION, MEASURED, PINS, moves_differ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO, TypeVar

    from inchbot_protocol.replies import LearnerCode, SettingValues

    T = TypeVar("T")

_SETTINGS = "settings"
_CRAWLING_UM = const(4000)  # in a lap


class Memory:
    def __init__(self, platform: Platform) -> None:
        self.platform = platform
        self.learner_code: LearnerCode | None = None  # never stored: only a host may name code
        self.storage = Storage(platform.folder)
        self.journal = Journal(self.storage)
        self.problems: list[str] = []  # for the host to show
        self.in_table = bool(platform.imposed)  # a virtual robot, in a reward table
        self._undo = Undo(self.storage, "table_undo-" if self.in_table else "undo-")
        self.try_writing(self._undo.finish_swap)
        self._recall_all()

    def report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems = self.problems[-3:] + [problem]

    def try_writing(self, write: "Callable[..., None]", *arguments: object) -> None:
        """A full or failing flash must not stop the robot."""
        try:
            write(*arguments)
        except OSError as error:
            self.report(
                "Flash is full or failing (%r), so recent learning is not saved. Keep it with "
                "`inchbot download`, then delete other files from the board." % error
            )

    def _recall(self, name: str, parse: "Callable[[BinaryIO], T]") -> "T | None":
        if not self.storage.has(name):
            return None
        try:
            return self.storage.load(name, parse)
        except (InchbotError, OSError):
            self.report(
                "The robot's file %s could not be read and is set aside as %s.damaged. "
                "Restore your copy, or calibrate and learn again." % (name, name)
            )
            self.try_writing(self.storage.rename, name, name + ".damaged")
            return None

    def _recall_all(self) -> None:
        self.stored = self._usable(self._recall(_SETTINGS, _read_settings) or {})
        self.settings = robot_settings(self.platform, self.stored)
        self._recall_policy()

    def _usable(self, stored: "SettingValues") -> "SettingValues":
        """A bad value costs only itself, and those that must fit together with it."""
        usable: SettingValues = {}
        groups = [PINS + ("encoder",), CALIBRATION, ("battery_low_mv", "battery_high_mv")]
        for group in groups + [(name,) for name in stored]:
            more = dict(usable, **{name: stored[name] for name in group if name in stored})
            try:
                robot_settings(self.platform, more)
                usable = more
            except InchbotError:
                pass
        lost = [name[:32] for name in stored if name not in usable]
        if lost:
            self.report(
                "The robot cannot use its stored %s, and has the default instead. Set it again "
                "with `inchbot config`." % ", ".join(lost)
            )
        return usable

    def _recall_policy(self) -> None:
        self.grid = Grid(self.settings.nx, self.settings.ny)
        on_floor = "policy-%s" % self.grid
        # What it learns in a table must not replace its gait on the floor, but it starts from that.
        self._policy_name = "table-%s" % self.grid if self.in_table else on_floor
        self.forgotten_name = self._policy_name + ".forgotten"
        name = self._policy_name if self.storage.has(self._policy_name) else on_floor
        self.policy = self._recall(name, self._read_policy) or Policy(self.grid)

    def recall_table(self) -> None:
        """Go back to the saved Q-table and rewards, if there are any. The stride stays."""
        saved = self._recall(self._policy_name, self._read_policy)
        if saved and not saved.is_blank():
            for name in ["start"] + [table[0] for table in TABLES]:
                setattr(self.policy, name, getattr(saved, name))

    def _read_policy(self, file: "BinaryIO") -> Policy:
        policy = read_policy(file)
        if policy.grid != self.grid:
            raise InchbotError(
                "The policy is for a %s grid and the robot has %s. Train one with --grid %s, or "
                "run `inchbot config grid=%s`." % (policy.grid, self.grid, self.grid, policy.grid)
            )
        policy.grid = self.grid
        return policy

    def accept_settings(self, same_step: bool) -> None:
        def accept(file: "BinaryIO") -> "SettingValues":
            stored = _read_settings(file)
            old, new = self.settings, robot_settings(self.platform, stored)
            if any(getattr(old, name) != getattr(new, name) for name in MEASURED):
                void = self._policy_names() if moves_differ(old, new) else []
                # With nothing new to lose, it holds on to the gait from an earlier step.
                holds_gait = self._policy_name in self._undo.kept() and not self.is_worth_keeping()
                self._undo.keep([_SETTINGS] + void, same_step or holds_gait)
                for name in void:
                    self.storage.remove(name)
            return stored

        before = self.settings
        self.stored = self.storage.finish_upload(accept, _SETTINGS)
        self.settings = now = robot_settings(self.platform, self.stored)
        if (now.nx, now.ny) != (before.nx, before.ny) or moves_differ(before, now):
            self._recall_policy()

    def accept_policy(self) -> None:
        def accept(file: "BinaryIO") -> Policy:
            policy = self._read_policy(file)
            if self.is_worth_keeping() and policy.parts() != self.policy.parts():
                self.keep_policy()
            return policy

        self.policy = self.storage.finish_upload(accept, self._policy_name)

    def keep_policy(self) -> None:
        self._undo.keep([self._policy_name])

    def _policy_names(self) -> list[str]:
        names = self.storage.names()
        return [name for name in names if name.startswith("policy-") and "." not in name]

    def is_worth_keeping(self) -> bool:
        """What little a fresh start has learned must not push out the policy from before it."""
        policy = self.policy
        if policy.is_blank():
            return False
        given = policy.stride or any(policy.spread) or not any(policy.visits)
        if given or not self.storage.has(self.forgotten_name):
            return True
        lap = self.grid.slots_round(policy.gait())
        tried = sum(policy.visits) >= self.grid.states
        return tried and sum(policy.reward[slot] for slot in lap) > _CRAWLING_UM

    def undo(self) -> list[str]:
        """Returns the names of the files that are back."""
        undo = self._undo
        names = undo.kept()
        if _SETTINGS in names:  # only the calibration goes back
            old = self._recall(undo.prefix + _SETTINGS, _read_settings) or {}
            stored = {name: self.stored[name] for name in self.stored if name not in MEASURED}
            stored.update({name: old[name] for name in old if name in MEASURED})
            self.storage.save(undo.prefix + _SETTINGS, [json.dumps(stored).encode()])
            if moves_differ(self.settings, robot_settings(self.platform, stored)):
                for name in self._policy_names():  # what it has learned since then goes too
                    if name not in names:
                        self.storage.copy("", undo.prefix + name)
        undo.swap()
        self._recall_all()
        return names

    def save_policy(self) -> None:
        self.try_writing(self.storage.save, self._policy_name, self.policy.parts())

    def forget(self) -> None:
        if self.is_worth_keeping():
            self.storage.save(self.forgotten_name, self.policy.parts())
            self.keep_policy()
        self.policy = Policy(self.grid)
        self.save_policy()


def _read_settings(file: "BinaryIO") -> "SettingValues":
    try:
        stored = json.loads(file.read())
    except ValueError:
        stored = None
    if not isinstance(stored, dict):
        raise InchbotError("The settings are not a JSON object. Send them again.")
    return stored
