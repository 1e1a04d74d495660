"""One log, ready to be shown at any moment of it."""

import pickle
import time
from array import array
from bisect import bisect_right
from typing import Any

from inchbot.dashboard import scene
from inchbot.dashboard.relearn import prior_of, relearn
from inchbot.dashboard.story import Story
from inchbot.runlog import RunLog
from inchbot.runlog.records import Record
from inchbot_protocol.grid import ACTIONS
from inchbot_sim.bodies.kinematics import commanded_pose

_MOVES = ("step", "lap", "pose", "trial")
_MOST_CHECKPOINTS = 200
_MOST_KEPT_VALUES = 10_000_000  # of recomputed Q-tables; past that, only every nth is kept
_LONGEST_MOVE_MS = 400  # a longer wait between two steps was a pause


class Recital:
    """Position 0 is the start, and each move or lap adds one. The last is the end of the log."""

    def __init__(self, log: RunLog) -> None:
        self.log = log
        self._chapters: list[list[Record]] = [[]]
        for record in log.records:
            if record["type"] in _MOVES:
                self._chapters.append([])
            self._chapters[-1].append(record)
        self.last = len(self._chapters) - 1
        self._every = max(100, self.last // _MOST_CHECKPOINTS)
        self._checkpoints: list[bytes] = []
        self.times_ms = [0]
        self._prior = prior_of(log)
        story = Story(log.header, log.grid, list(self._prior.visits))
        for position, chapter in enumerate(self._chapters):
            if position % self._every == 0:
                self._checkpoints.append(pickle.dumps(story))  # far quicker than deepcopy
            for record in chapter:
                story.add(record)
            if position:
                self.times_ms.append(max(self.times_ms[-1], chapter[0].get("t_ms", 0)))
        self._whole = story.whole
        self._relearning = relearn(log)
        self._learned: list[tuple[array[int] | None, Record | None]] = []
        self._stride = 1 + self.last * log.grid.slots // _MOST_KEPT_VALUES
        self.relearning = True

    def relearn_for(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.relearning and time.monotonic() < deadline:
            learned = next(self._relearning, None)
            if learned is None:
                self.relearning = False
            else:
                kept = len(self._learned) % self._stride == 0
                self._learned.append((learned.q if kept else None, learned.update))

    def is_settled(self, position: int) -> bool:
        """Whether further recomputing leaves this position's parts as they are."""
        return not self.relearning or position < len(self._learned)

    def position_at(self, t_ms: float) -> int:
        return bisect_right(self.times_ms, t_ms) - 1

    def story_at(self, position: int) -> Story:
        checkpoint = position // self._every
        story: Story = pickle.loads(self._checkpoints[checkpoint])
        for chapter in self._chapters[checkpoint * self._every : position + 1]:
            for record in chapter:
                story.add(record)
        if position < len(self._learned):
            story.tell(self._learned[position][1])
        return story

    def parts_at(self, position: int, story: Story) -> dict[str, Any]:
        title, values = self._values_at(position, story)
        grid = scene.grid_part(
            story.grid, title, values, story.gait(), visits=story.visits, last=story.slot
        )
        if not title.startswith("Q"):
            grid["actions"] = []  # rewards alone imply no policy
        return {"grid": grid, "story": scene.story_part(story, self._whole)}

    def _values_at(self, position: int, story: Story) -> tuple[str, list[Any]]:
        policy = self.log.policy
        if policy and (position == self.last or self.log.header["mode"] != "learn"):
            return "Q-values in mm", scene.in_mm(policy.q)
        if position < len(self._learned):
            kept = position - position % self._stride
            when = "" if kept == position else f" for step {kept}"
            return f"Q-values in mm, recomputed{when}", scene.in_mm(self._learned[kept][0] or ())
        why = "Q is being recomputed" if self.relearning else "the log has no Q here"
        tries = [now - then for now, then in zip(story.visits, self._prior.visits, strict=True)]
        means = [mm / n if n else None for mm, n in zip(story.earned_mm, tries, strict=True)]
        return f"Mean rewards in mm ({why})", means

    def moment_at(self, position: int, t_ms: float, story: Story) -> dict[str, Any]:
        """The arm on its way through the move that follows this position."""
        following = self._chapters[position + 1][0] if position < self.last else {}
        began, ends = self.times_ms[position], self.times_ms[min(position + 1, self.last)]
        if following.get("type") == "step":
            began = max(began, ends - _LONGEST_MOVE_MS)
        done = min(1, max(0, (t_ms - began) / (ends - began))) if ends > began else 0
        path = self._path(following, story)
        leg = min(int(done * (len(path) - 1)), len(path) - 2)
        grid, x_mm = story.grid, story.summary.x_mm
        start, end = (grid.position(state) for state in path[leg : leg + 2])
        share = done * (len(path) - 1) - leg
        joints = [
            (start[axis] + (end[axis] - start[axis]) * share) / (count - 1)
            for axis, count in enumerate((grid.nx, grid.ny))
        ]
        x_mm += done * (following.get("x_mm", x_mm) - x_mm)
        return scene.moment_part(commanded_pose(x_mm, *joints), joints, t_ms)

    def _path(self, following: Record, story: Story) -> list[int]:
        grid = story.grid
        if following.get("type") == "step":
            state = grid.state(following["gx"], following["gy"])
            return [state, grid.target[state * 4 + ACTIONS.index(following["action"])]]
        if story.step:
            return [grid.target[story.slot]] * 2
        cycle = story.gait()[:: -1 if self.log.header["settings"].get("backward") else 1]
        return [cycle[-1], *cycle] if cycle else [grid.centre] * 2
