"""Tells a learner that has not found the floor yet from a robot that cannot move."""

from inchbot_firmware.compiler import const
from inchbot_firmware.run import EndRun, Run
from inchbot_protocol.grid import joint_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_FIRST_PATIENCE = const(24)  # strokes
_MOST_MISSED_REWARDS = const(3)  # so few that a learner has not yet unlearned its gait
_SURE_UM = const(1000)  # a move that is known to earn this much should turn the wheel


class StallWatch:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._patience = _FIRST_PATIENCE
        self._idle_strokes = self._missed_rewards = 0

    def note_step(self, slot: int, moved: int) -> None:
        run, policy = self._run, self._run.policy
        is_stroke = joint_of(run.grid.action_of(slot)) == 0
        if abs(moved) > run.wheel.jitter:
            self._missed_rewards = 0
            if is_stroke:
                self._idle_strokes = 0
        else:
            self._idle_strokes += is_stroke
            self._missed_rewards += policy.visits[slot] > 1 and abs(policy.reward[slot]) > _SURE_UM

    def suspects(self) -> bool:
        """True when the wheel has stood still where it should not have."""
        return self._idle_strokes >= self._patience or self._missed_rewards >= _MOST_MISSED_REWARDS

    def probe(self) -> "Iterator[None]":
        """Stroke at every height until the wheel turns. The learner sees none of this."""
        run = self._run
        grid, home = run.grid, run.state
        if run.paused:
            return  # a person is stepping it
        for gy in range(grid.ny):
            yield from run.go_to_state(grid.state(grid.position(run.state)[0], gy))
            before = run.wheel.counts
            for gx in (0, grid.nx // 2, grid.nx - 1, 0):
                if not run.paused:
                    yield from run.go_to_state(grid.state(gx, gy))
                if abs(run.wheel.counts - before) > 2 * run.wheel.jitter:
                    self._idle_strokes = self._missed_rewards = 0
                    self._patience = min(self._patience * 4, 10_000)
                elif not run.paused:
                    continue
                yield from run.go_to_state(home)
                return
        raise EndRun("no-motion")
