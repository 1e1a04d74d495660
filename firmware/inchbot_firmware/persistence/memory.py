"""The settings, the policy and the journal in use, and their copies in flash."""

import json

from inchbot_firmware.configuration import robot_settings
from inchbot_firmware.persistence.journal import Journal
from inchbot_firmware.persistence.storage import Storage
from inchbot_firmware.platform import Platform
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import Policy, read_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO, TypeVar

    from inchbot_protocol.replies import SettingValues

    T = TypeVar("T")

_SETTINGS = "settings"


class Memory:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self.storage = Storage(platform.folder)
        self.journal = Journal(self.storage)
        self.problems: list[str] = []  # for the host to show
        self.stored: SettingValues = self._recall(_SETTINGS, self._read_settings) or {}
        self.settings = robot_settings(platform, self.stored)
        self.recall_policy()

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
        if name not in self.storage.names():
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

    def recall_policy(self) -> None:
        self.grid = Grid(self.settings.nx, self.settings.ny)
        self._policy_name = "policy-%s" % self.grid
        self.forgotten_name = self._policy_name + ".forgotten"
        self.policy = self._recall(self._policy_name, self._read_policy) or Policy(self.grid)

    def _read_settings(self, file: "BinaryIO") -> "SettingValues":
        try:
            changes = json.loads(file.read())
        except ValueError:
            changes = None
        if not isinstance(changes, dict):
            raise InchbotError("The settings are not a JSON object. Send them again.")
        robot_settings(self._platform, changes)
        return changes

    def _read_policy(self, file: "BinaryIO") -> Policy:
        policy = read_policy(file)
        if policy.grid != self.grid:
            raise InchbotError(
                "The policy is for a %s grid and the robot has %s. Train one with --grid %s, or "
                "run `inchbot config grid=%s`." % (policy.grid, self.grid, self.grid, policy.grid)
            )
        policy.grid = self.grid
        return policy

    def accept_settings(self) -> None:
        self.stored = self.storage.finish_upload(self._read_settings, _SETTINGS)
        self.settings = robot_settings(self._platform, self.stored)
        if (self.settings.nx, self.settings.ny) != (self.grid.nx, self.grid.ny):
            self.recall_policy()

    def accept_policy(self) -> None:
        self.policy = self.storage.finish_upload(self._read_policy, self._policy_name)

    def save_policy(self) -> None:
        self.try_writing(self.storage.save, self._policy_name, self.policy.parts())

    def forget(self) -> None:
        names = self.storage.names()
        # A few steps between two fresh starts must not push out the policy from before both.
        fleeting = self.forgotten_name in names and sum(self.policy.visits) < self.grid.states
        if self.policy.is_blank() or fleeting:
            self.storage.remove(self._policy_name)
        elif self._policy_name in names:
            self.storage.rename(self._policy_name, self.forgotten_name)
        self.policy = Policy(self.grid)
