"""Checks a trained policy against the robot, whose joints or encoder may run the other way."""

from array import array

from inchbot_firmware.compiler import const
from inchbot_protocol.grid import joint_of, opposite
from inchbot_protocol.policy import Policy, clamp_reward

# The bits of a view.
_MIRROR_GX = const(1)
_MIRROR_GY = const(2)
_BACKWARDS = const(4)
_WRONG = const(8)  # the view in which the prior is of no use
# In quarters of the scale, which is the mean size of a reward:
_PATIENCE = const(11)  # a view that has missed by this much is wrong
_HYSTERESIS = const(6)  # another view must be better by this much


class Prior:
    """Scores eight views of the trained rewards, mirrored or negated, on first readings."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.view = 0
        # Copies in 16 bits, since memory is short on the largest grid.
        largest = max(max(policy.reward), -min(policy.reward), max(policy.spread))
        self._unit = unit = largest // 32000 + 1
        self._reward = array("h", bytes(2 * policy.grid.slots))
        self._spread = array("h", self._reward)
        for slot in range(policy.grid.slots):
            self._reward[slot] = policy.reward[slot] // unit
            self._spread[slot] = (policy.spread[slot] + unit - 1) // unit
        self._views = 1 if any(policy.visits) else _WRONG  # measured moves cannot be mirrored
        self._misses = [0] * self._views

    def check(self, slot: int, reading: int, scale: int) -> bool:
        """True if another view now fits better, so that every slot needs `apply`."""
        if self.view == _WRONG or not self.policy.spread[slot]:
            return False
        best, least = _WRONG, _PATIENCE * scale // 4
        for view in range(self._views):
            predicted = self._predicted(slot, view)
            excused = self._uncertainty(slot, view) + (abs(reading) + abs(predicted)) // 8
            # Each term is capped, so that one wild reading decides nothing.
            miss = min(abs(reading - predicted) - min(excused, 2 * scale), 2 * scale)
            misses = self._misses[view] + max(miss, -abs(predicted) // 4)
            self._misses[view] = misses = max(-2 * scale, min(misses, 64 * scale))
            if view != self.view:
                misses += _HYSTERESIS * scale // 4
            if misses < least:
                best, least = view, misses
        changed, self.view = best != self.view, best
        return changed

    def apply(self, slot: int) -> None:
        policy = self.policy
        if not policy.visits[slot]:
            wrong = self.view == _WRONG
            policy.reward[slot] = 0 if wrong else self._predicted(slot, self.view)
            policy.spread[slot] = 0 if wrong else self._uncertainty(slot, self.view)

    def _predicted(self, slot: int, view: int) -> int:
        reward = self._reward[self._source(slot, view)] * self._unit
        return clamp_reward(-reward if view & _BACKWARDS else reward)

    def _uncertainty(self, slot: int, view: int) -> int:
        return clamp_reward(self._spread[self._source(slot, view)] * self._unit)

    def _source(self, slot: int, view: int) -> int:
        """The prior's slot that stands for this move in a view."""
        grid = self.policy.grid
        state, action = grid.state_of(slot), grid.action_of(slot)
        gx, gy = state % grid.nx, state // grid.nx  # `position` would allocate
        if view & _MIRROR_GX:
            gx = grid.nx - 1 - gx
        if view & _MIRROR_GY:
            gy = grid.ny - 1 - gy
        if view & (_MIRROR_GY if joint_of(action) else _MIRROR_GX):
            action = opposite(action)
        return grid.slot(grid.state(gx, gy), action)
