"""Keeps each move's mean reward, measures the noise, and notices when the world has changed."""

from array import array

from inchbot_firmware.compiler import const
from inchbot_firmware.learners.fast.constants import ALARM, CLIP
from inchbot_protocol.policy import MAX_VISITS, Policy

MEMORY = const(16)  # a mean follows about this many readings, and the noise its square
_READ = const(1 << 21)  # added to a last reading, so that 0 can stand for none


class Readings:
    """Keeps `policy.reward` and `policy.visits`. Everything here is in micrometres."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._last = array("i", bytes(4 * policy.grid.slots))
        self._gaps = self._repeats = 0  # the sum and the number of gaps between repeated readings
        self._drift = 0

    def noise(self, scale: int) -> int:
        """Half the mean gap between two readings of a move, starting from a gap of one scale."""
        return (self._gaps + scale) // (2 * self._repeats + 2) + 1

    def add(self, slot: int, reading: int, estimate: int, scale: int) -> bool:
        """Take in a reading. True if it shows that the world has changed."""
        policy, noise = self.policy, self.noise(scale)
        mean, visits, last = policy.reward[slot], policy.visits[slot], self._last[slot] - _READ
        alarm = (ALARM >> 12) * noise
        if not visits:
            mean = last = reading
        elif last == -_READ:  # its mean is from an earlier run
            last = mean
        else:
            gap = abs(reading - last)
            surprise = min(abs(reading - mean) - gap // 2, alarm // 3)
            self._drift = max(0, self._drift + surprise - 2 * noise)
            self._gaps += min(gap, alarm)
            self._repeats += 1
            if self._repeats == MEMORY * MEMORY:
                self._gaps, self._repeats = self._gaps // 2, self._repeats // 2
        if visits == 1:
            mean = last = max(min(mean, reading), min(estimate, max(mean, reading)))
        limit = (CLIP >> 8) * noise >> 4
        believed = max(min(mean, last) - limit, min(reading, max(mean, last) + limit))
        weight = min(visits + 1, MEMORY)
        policy.reward[slot] = mean + (2 * (believed - mean) + weight) // (2 * weight)
        policy.visits[slot], policy.spread[slot] = min(visits + 1, MAX_VISITS), 0
        self._last[slot] = reading + _READ
        return self._drift > alarm

    def forget(self, slot: int, keep_last: bool) -> None:
        """The old mean stays as a hint, with no visits behind it."""
        policy = self.policy
        keep_last = keep_last and policy.visits[slot] > 0 and self._last[slot] > 0
        if keep_last:
            policy.reward[slot] = self._last[slot] - _READ
        policy.visits[slot] = keep_last
        policy.spread[slot] = self._drift = 0
