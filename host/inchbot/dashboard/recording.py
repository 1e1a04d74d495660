"""A run's log and its story, kept together."""

from pathlib import Path

from inchbot.client import Robot
from inchbot.dashboard.story import Story
from inchbot.recorder import Recorder
from inchbot.runlog import append_records
from inchbot.runlog.records import Record
from inchbot_protocol.policy import Policy

_MOST_POLLS = 50  # in one go, so that an order to stop never waits long


class Recording(Recorder):
    def __init__(self, robot: Robot, log: Path, prior: Policy | None = None) -> None:
        super().__init__(robot, log, prior)
        self.story = Story(self.header, self.feed.grid, list(prior.visits) if prior else None)
        self._visits_known = prior is not None

    def poll(self) -> list[Record]:
        records = super().poll()
        for record in records:
            self.story.add(record)
        return records

    def catch_up(self) -> bool:
        """Whether there was anything new."""
        news = False
        for _ in range(_MOST_POLLS):
            news |= bool(self.poll())
            if not self.feed.behind:
                if not self._visits_known:
                    self.story.visits = list(self._robot.download().visits)
                    self._visits_known = True
                break
        return news

    def note(self, record: Record) -> None:
        """Log something that the robot cannot know."""
        append_records(self.log, [record])
        self.story.add(record)
