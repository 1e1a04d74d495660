"""Keeps the page up to date with a robot, through lost connections and restarts."""

import time
from collections.abc import Callable
from typing import Any

from inchbot.advice import ADVICE
from inchbot.client import Robot, connect
from inchbot.dashboard import scene
from inchbot.dashboard.desk import Board, Desk
from inchbot.dashboard.recording import Recording
from inchbot.dashboard.story import Story
from inchbot.dashboard.world import World
from inchbot.recorder import new_log
from inchbot.transport.discovery import find_port
from inchbot.transport.link import LinkError, RebootError
from inchbot.transport.serial_port import close_port
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_protocol.errors import InchbotError
from inchbot_sim.bodies.kinematics import commanded_pose

_RETRY_SECONDS = 0.5
_TABLE_SECONDS = 0.1
_TABLE_SHARE = 1 / 3  # of the time may go into reading the Q-table over a slow cable
_ENDINGS = {
    "time": "The run reached its time limit.",
    "leash": "The run ended at the leash.",
    "": "The robot lost power or restarted before the run ended.",
} | ADVICE


class Watch(Desk):
    """The only thread that touches the robot."""

    def __init__(self, board: Board, robot: Robot, port: str | None) -> None:
        super().__init__(board)
        self.robot = robot
        self.world = World(board, robot) if hasattr(robot.link.port, "virtual") else None
        self.recording: Recording | None = None
        self.story: Story | None = None
        self.status = robot.status()
        self.lost = ""  # why the robot cannot be reached
        self._port = port
        self._joints, self._x_mm, self._t_ms = [0.5, 0.5], 0.0, 0
        self._retry_at = self._table_at = 0.0
        self._stale = False
        self._run_seen = -1
        self.recall()

    def recall(self) -> None:
        """Show what the robot knows, and no run."""
        self.policy = self.robot.download()
        self.story, self._t_ms, self._stale = None, 0, True
        self._x_mm = 0.0

    def attempt(self, job: Callable[[], None]) -> None:
        super().attempt(lambda: self._reach(job))

    def _reach(self, job: Callable[[], None]) -> None:
        try:
            job()
        except RebootError as error:
            self.board.tell(str(error), problem=True)
            self._reach(self._greet)
        except LinkError as error:
            close_port(self.robot.link.port)
            self.lost = str(error)
        except OSError:
            self.recording = None  # a run that cannot be logged does not go on unnoticed
            self._reach(self.robot.stop)
            self._reach(self.recall)
            raise

    def _greet(self) -> None:
        robot = self.robot
        robot.greet()
        self._run_seen = -1
        if self.recording and not self._holds_the_recorded_run(self.recording):
            self.recording.note({"type": "gap", "step": self.recording.summary.steps})
            self.recording = None
        if not self.recording:
            self.recall()

    def _holds_the_recorded_run(self, recording: Recording) -> bool:
        try:
            same_grid = self.robot.grid == recording.feed.grid
            return same_grid and self.robot.feed().header == recording.feed.header
        except LinkError:
            raise
        except InchbotError:  # it holds no run at all
            return False

    def _reconnect(self) -> None:
        if time.monotonic() < self._retry_at:
            return
        try:
            # A replugged robot may have another port, so it is sought by its name.
            found = connect(self._port or find_port(self.robot.settings.name))
        except InchbotError as error:
            self.lost = str(error)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return
        # The old link takes the new port, so that the feed goes on where it broke off.
        self.robot.link.port, self.lost = found.link.port, ""
        self._greet()
        self.board.tell("The robot is back.")

    def work(self) -> None:
        if self.lost:
            self._reconnect()
        if not self.lost:
            self.steer()
            if self.world:
                self.world.advance(self.status["mode"] != "idle" and not self.status["waiting"])
            self.follow()
            self._show_run()
        self.board.post("live.robot", self.describe())

    def steer(self) -> None:
        """Give the robot the orders that were waiting for it."""

    def follow(self) -> None:
        status = self.status = self.robot.status()
        if self.recording:
            self._stale |= self.recording.catch_up()
            if self.recording.feed.finished:
                self._finish(self.recording)
        elif status["mode"] not in ("idle", "service") and status["run"] != self._run_seen:
            self._run_seen = status["run"]
            with new_log(None, status["mode"]) as log:  # it was started by the robot's button
                self.begin(Recording(self.robot, log))

    def begin(self, recording: Recording) -> None:
        self.recording, self.story, self._stale = recording, recording.story, True
        self.status = self.robot.status()
        self._run_seen = self.status["run"]

    def stop(self) -> None:
        self.robot.stop()
        self.status = self.robot.status()
        if self.recording:
            self._finish(self.recording)

    def _finish(self, recording: Recording) -> None:
        self.board.post("live.robot", self.describe())  # the rest takes seconds on a slow cable
        recording.finish()
        self.policy = self.robot.download()
        self.recording, self._stale = None, True
        self.robot.refresh()
        summary = recording.summary
        self._t_ms = summary.t_ms
        ending = _ENDINGS.get(summary.reason, "")
        self.board.tell(f"{ending} Logged in {recording.log}".strip(), problem=bool(ending))

    def _show_run(self) -> None:
        status = self.status
        if status["mode"] != "idle":
            self._t_ms = status["t_ms"]
            self._x_mm = status["counts"] * 1000 / abs(self.robot.settings.counts_per_m)
            if min(status["joints"]) >= 0:
                self._joints = [position / FULL_RANGE for position in status["joints"]]
        pose = commanded_pose(self._x_mm, *self._joints)
        truth = self.world.truth(at_start=not self.story) if self.world else {}
        shown: dict[str, Any] = {"pose": pose, "joints": self._joints, "t_ms": self._t_ms}
        self.board.post("live.moment", scene.moment_part(**shown | truth))
        if self._stale and time.monotonic() >= self._table_at:
            self._show_tables()

    def _show_tables(self) -> None:
        began, policy, story = time.monotonic(), self.policy, self.story
        running = story if self.recording else None
        if running:
            policy.q = self.robot.q_values()
        spent = time.monotonic() - began
        self._stale, self._table_at = False, began + max(_TABLE_SECONDS, spent / _TABLE_SHARE)
        part = scene.grid_part(
            policy.grid,
            "Q-values in mm",
            scene.in_mm(policy.q),
            running.gait() if running else [] if policy.is_blank() else policy.gait(),
            visits=story.visits if story else list(policy.visits),
            last=story.slot if story else -1,
        )
        self.board.post("live.grid", part)
        self.board.post("live.story", scene.story_part(story))

    def describe(self) -> dict[str, Any]:
        about, status = self.robot.about, self.status
        warnings = list(about["problems"])
        if about["uncalibrated"]:
            warnings.append("This robot is not fully calibrated. Run `inchbot calibrate`.")
        return scene.identity(self.robot.settings.name, about["board"]) | {
            "mode": status["mode"],
            "paused": status.get("paused", False),
            "lost": self.lost,
            "warning": " ".join(warnings),
        }

    def close(self) -> None:
        if self.lost:
            self._retry_at = 0
            self.attempt(self._reconnect)
        if not self.lost:
            self.stop()
        elif self.status["mode"] != "idle":
            raise LinkError(
                "The robot could not be reached to stop it. Hold its button, or switch it off. "
                "Fetch the rest of its run with `inchbot log`."
            )
        if self.world:
            self.world.sweeper.keep_edits()
