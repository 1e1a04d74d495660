"""The shipped firmware learning from nothing in MuJoCo, watched from outside."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from hardware.trial import Trial
from inchbot_sim.virtual.robot import VirtualRobot, physics_rig


def watch_learning(trial: Trial, seed: int, ms: int, every_ms: int) -> Iterator[VirtualRobot]:
    """The virtual robot, at even intervals through a run of the default learner."""
    with TemporaryDirectory() as flash:
        virtual = VirtualRobot(
            physics_rig(trial.physics, trial.build, trial.surface, seed), Path(flash)
        )
        robot = virtual.firmware.robot
        robot.start("learn", {"ms": ms, "seed": seed})
        for _ in range(ms // every_ms):
            virtual.advance(every_ms)
            yield virtual
        while robot.run:  # it finishes thinking and saves
            virtual.advance(every_ms)
