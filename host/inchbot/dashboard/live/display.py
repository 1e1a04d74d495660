"""Posts the pictures of the Live view."""

import time

from inchbot.dashboard.live.session import Session
from inchbot.dashboard.messages.outbox import Outbox
from inchbot.dashboard.messages.posts import Frame, GridView, frame_of
from inchbot.dashboard.worker import GRID_SECONDS
from inchbot_sim.bodies.kinematics import commanded_pose

_READING_SHARE = 1 / 3  # of the time may go into reading the Q-table over a slow cable


class Display:
    def __init__(self, outbox: Outbox, session: Session) -> None:
        self._outbox, self._session = outbox, session
        self._shown_revision = -1
        self._grid_due = 0.0

    def post(self, true_frame: Frame | None) -> None:
        """Without the simulator's `true_frame`, the robot is drawn as it was told to move."""
        self._outbox.post("live.frame", true_frame or self._commanded_frame())
        if self._shown_revision != self._session.revision and time.monotonic() >= self._grid_due:
            self._post_grid_and_progress()

    def _commanded_frame(self) -> Frame:
        joints = self._session.joints
        return frame_of(commanded_pose(self._session.x_mm, *joints), joints, self._session.t_ms)

    def _post_grid_and_progress(self) -> None:
        began, session = time.monotonic(), self._session
        policy, timeline = session.policy, session.timeline
        if session.run:
            q, gait = session.robot.q_values(), session.run.timeline.gait()
        else:
            q, gait = policy.q, [] if policy.is_blank() else policy.gait()
        self._grid_due = began + max(GRID_SECONDS, (time.monotonic() - began) / _READING_SHARE)
        self._shown_revision = session.revision
        view = GridView.of_q(policy.grid, q, gait)
        view.visits = timeline.visits if timeline else list(policy.visits)
        self._outbox.post("live.grid", view)
        self._outbox.post("live.progress", timeline.progress() if timeline else None)
