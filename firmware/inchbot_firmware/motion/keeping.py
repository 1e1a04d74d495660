"""Keeps what `walk` plays from getting worse in a run that times no laps.

A timed stride is only ever replaced in a race. Without one, `walk` plays the Q-table's gait, which
learning can spoil. A better gait from before is then kept as the stride.
"""

from array import array

from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_firmware.motion.homing import expected_reward
from inchbot_firmware.motion.striding import CLEAR_UM, Strider
from inchbot_firmware.run import Run
from inchbot_protocol.policy import MAX_WAYPOINTS


class GaitKeeper:
    def __init__(self, run: Run) -> None:
        self._run, self._policy = run, run.policy
        self._first = self._kept_gait() or run.policy.gait()
        self._best, self._worth = self._first, self._worth_of(self._first)

    def note_new_ground(self, gait: list[int]) -> None:
        """Rewards are trusted only while the robot gets somewhere: not at a wall, nor in a hand."""
        worth, first = self._worth_of(gait), self._worth_of(self._first)
        self._best, self._worth = (self._first, first) if _beats(first, worth) else (gait, worth)

    def update_stride(self) -> None:
        policy = self._policy
        if policy.stride and not self._kept_gait():
            return
        crawls = self._worth * len(self._best) > CLEAR_UM and len(self._best) <= MAX_WAYPOINTS
        gait = policy.gait()
        keep = crawls and gait != self._best and _beats(self._worth, self._worth_of(gait))
        policy.stride = array("H", Strider(self._run).grid_stride(self._best) if keep else ())

    def _worth_of(self, gait: list[int]) -> int:
        """Its mean reward."""
        slots = self._run.grid.slots_round(gait)
        return sum(expected_reward(self._policy, slot) for slot in slots) // len(slots)

    def _kept_gait(self) -> list[int]:
        """The states of a stride that is only a gait at the usual pace."""
        grid, stride = self._run.grid, list(self._policy.stride)
        gait = [
            grid.state(
                -(-stride[at] * (grid.nx - 1) // FULL_RANGE),
                -(-stride[at + 1] * (grid.ny - 1) // FULL_RANGE),
            )
            for at in range(0, len(stride), 3)
        ]
        for state, ahead in zip(gait, gait[1:] + gait[:1]):
            if ahead not in [grid.after(state, action) for action in range(4)]:
                return []
        return gait if Strider(self._run).grid_stride(gait) == stride else []


def _beats(worth: int, other: int) -> bool:
    return 3 * worth > 4 * other
