"""Tells a gait that goes nowhere from a robot that cannot move."""

from inchbot_firmware.compiler import const
from inchbot_firmware.motion.striding import CLEAR_UM, AtLeash, Strider
from inchbot_firmware.run import EndRun, Run
from inchbot_protocol.grid import joint_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_FIRST_PATIENCE = const(24)  # moves of one joint
_MOST_MISSED_REWARDS = const(3)  # so few that a learner has not yet unlearned its gait
_SURE_UM = const(1000)  # a move that is known to earn this much should turn the wheel


def probe(run: Run) -> "Iterator[None]":
    """Go round the grid's rim one way and then the other, and end the run if neither crawls."""
    strider, wheel = Strider(run), run.wheel
    last = run.grid.states - 1
    corners = [last, run.grid.nx - 1, 0]
    loops = [
        strider.grid_stride(way + [last + 1 - run.grid.nx]) for way in (corners, corners[::-1])
    ]
    gains: list[int] = []
    swing = 0  # with one joint dead, the other swings the body out and back
    try:
        for loop in loops:
            yield from strider.go_to_start(loop)
            before = wheel.counts
            for _ in strider.lap(loop):
                swing = max(swing, abs(wheel.counts - before))
                yield
            yield from wheel.settle()
            gains.append(wheel.counts - before)
    except AtLeash:
        yield from wheel.settle()
        return
    if max(map(abs, gains)) < max(wheel.counts_in(CLEAR_UM), swing // 2):
        raise EndRun("no-motion")


class StallWatch:
    """Says when single steps call for a probe. The learner sees nothing of that."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._patience = _FIRST_PATIENCE
        self._idle_moves = [0, 0]  # of each joint
        self._missed_rewards = 0

    def note_step(self, slot: int, moved: int) -> None:
        run, policy = self._run, self._run.policy
        joint = joint_of(run.grid.action_of(slot))
        if abs(moved) > run.wheel.jitter:
            self._missed_rewards = self._idle_moves[joint] = 0
        else:
            self._idle_moves[joint] += 1
            self._missed_rewards += policy.visits[slot] > 1 and abs(policy.reward[slot]) > _SURE_UM

    def suspects(self) -> bool:
        """True when the wheel has stood still where it should not have."""
        idle = max(self._idle_moves) >= self._patience
        return idle or self._missed_rewards >= _MOST_MISSED_REWARDS

    def check(self) -> "Iterator[None]":
        yield from probe(self._run)
        self._idle_moves, self._missed_rewards = [0, 0], 0
        self._patience = min(self._patience * 8, 100_000)
