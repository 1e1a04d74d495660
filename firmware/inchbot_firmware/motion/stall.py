"""Tells a gait that goes nowhere from a robot that cannot move."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_firmware.motion.striding import CLEAR_UM, AtLeash, Strider
from inchbot_firmware.run import EndRun, Run
from inchbot_protocol.grid import joint_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

_QUICK = const(2)  # times the servos' least time
_SLOW = const(5)
_IDLE_MOVES = const(24)  # of one joint
_MISSED_REWARDS = const(3)  # so few that a learner has not yet unlearned its gait
_SURE_UM = const(1000)  # a move that is known to earn this much should turn the wheel
_FAR_BEHIND_UM = const(150_000)


def probe(run: Run, side: int = 1) -> "Iterator[None]":
    """Go round the grid's rim both ways. End the run if it cannot get further to this side."""
    strider, wheel, grid = Strider(run), run.wheel, run.grid
    corners, first = [grid.states - 1, grid.nx - 1, 0], [grid.states - grid.nx]
    ways = (corners + first, corners[::-1] + first)
    start, clear, swing = run.front if side > 0 else wheel.counts, wheel.counts_in(CLEAR_UM), 0

    def play(way: int, slowdown: int) -> "Generator[None, None, int]":
        nonlocal swing
        before = wheel.counts
        strider.set_off()
        for _ in strider.lap(strider.grid_stride(ways[way], slowdown)):
            swing = max(swing, abs(wheel.counts - before))
            yield
        yield from wheel.settle()
        return side * (wheel.counts - before)

    try:
        yield from run.go_to(0, FULL_RANGE)
        for slowdown in (_QUICK, _SLOW):  # a foot may slip at speed, and a lap may be misread
            one = yield from play(0, slowdown)
            run.doubt = "no-motion" if swing < clear else ""
            further = side * (wheel.counts - start)
            other = yield from play(1, slowdown)
            run.doubt = ""
            if abs(one - other) > max(clear, swing // 3):  # with one joint dead, they are alike
                break
            if slowdown == _SLOW or swing < clear:
                raise EndRun("no-motion")
        most, stopped = max(one, other), False
        for _ in range(6):
            if max(further, side * (wheel.counts - start)) > max(clear, most // 3):
                return
            gain = yield from play(other > one, _SLOW if stopped else _QUICK)
            most, again = max(most, gain), stopped
            stopped = gain < most // 4 and most > 2 * clear
            if stopped and again:
                raise EndRun("blocked")
    except AtLeash:
        yield from wheel.settle()


class StallWatch:
    """Says when single steps call for a probe. The learner sees nothing of that."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._patience = 1
        self._idle_moves = [0, 0]  # of each joint
        self._missed_rewards = self._bumps = 0
        self._front = 0  # the furthest that it has lately been

    def note_step(self, slot: int, moved: int) -> bool:
        """Call before the learner hears of the step. True if it has broken new ground."""
        wheel, policy, grid = self._run.wheel, self._run.policy, self._run.grid
        joint = joint_of(grid.action_of(slot))
        if abs(moved) > wheel.jitter:
            self._missed_rewards = self._idle_moves[joint] = 0
        else:
            self._idle_moves[joint] += 1
            self._missed_rewards += policy.visits[slot] > 1 and abs(policy.reward[slot]) > _SURE_UM
        beyond, clear = wheel.counts - self._front, wheel.counts_in(CLEAR_UM)
        if beyond > clear or beyond < -wheel.counts_in(_FAR_BEHIND_UM):
            self._front, self._bumps = wheel.counts, 0
            return beyond > 0
        promised = max(policy.reward[slot], -policy.reward[grid.reverse(slot)])
        self._bumps += beyond > -clear and promised > max(CLEAR_UM, wheel.distance(4 * moved, 1000))
        return False

    def suspects(self, before_laps: bool = False) -> bool:
        """True when the wheel has stood still where it should not have."""
        idle = max(self._idle_moves) * (1 + before_laps) >= _IDLE_MOVES * self._patience
        missed = max(self._missed_rewards, self._bumps) >= _MISSED_REWARDS
        return (idle or missed) and self._run.settings.stall_stop > 0

    def seems_jammed(self) -> bool:
        return self._missed_rewards >= _MISSED_REWARDS and self.suspects()

    def check(self) -> "Iterator[None]":
        yield from probe(self._run)
        if 2 * max(self._idle_moves) >= _IDLE_MOVES * self._patience:
            self._patience = min(8 * self._patience, 4096)  # this joint only lifts
        self._idle_moves, self._missed_rewards, self._bumps = [0, 0], 0, 0
