"""Which readings to believe. A surprise counts only once the same move repeats it."""

from array import array

from inchbot_firmware.compiler import const
from inchbot_firmware.learners.fast.reward_model import ZERO, RewardModel
from inchbot_protocol.policy import MAX_VISITS, clamp_reward

_ENCODER_UM = const(150)  # a reading below this may be the encoder's noise alone
_MEMORY = const(8)  # a mean follows about this many readings
_WELL_KNOWN = const(4)  # visits
# Shares, in 16ths of the largest reward.
_PLAUSIBLE = const(18)
_PLAUSIBLE_EARLY = const(64)
# Shares, in 256ths of the typical reward.
_USUAL_NOISE = const(9)
_TOLERATED = const(38)
_ALARM = const(256)


class OutlierFilter:
    """Keeps `policy.reward` and `policy.visits`, in micrometres."""

    def __init__(self, model: RewardModel) -> None:
        self.model, self.policy = model, model.policy
        slots = self.policy.grid.slots
        self.outlier = array("i", bytes(4 * slots))  # an unconfirmed reading, less the mean
        self._tried = 0  # moves that were new in this run
        self._read_at = array("H", bytes(2 * slots))
        self._step = 0
        self._above_noise = 0  # how many of those earned more than noise
        self._scatter = self._repeats = 0
        self._drift = 0  # by how much well-known moves have shifted lately
        self._lap = 0  # steps since the last move was last made

    def noise(self) -> int:
        """The mean error of a reading, in 256ths of the typical reward."""
        return (self._scatter + 5 * _USUAL_NOISE) // (self._repeats + 5)

    def add(self, slot: int, reading: int) -> bool:
        """Take in a reading. True if it shows that the world has changed."""
        self._step = (self._step + 1) & 0xFFFF
        self._lap = (self._step - self._read_at[slot]) & 0xFFFF
        self._read_at[slot] = self._step
        self._drift -= self._drift + 15 >> 4
        if self.policy.visits[slot]:
            self._add_repeat(slot, reading)
        else:
            self._add_first(slot, reading)
        self.policy.spread[slot] = 0
        return self._drift > _ALARM

    def _add_first(self, slot: int, reading: int) -> None:
        """Hardly believe it if it misses the estimate by more than any move has earned."""
        model = self.model
        self._tried += 1
        model.compare_grains(slot, reading)
        believed, estimate = reading, model.micrometres(model.estimate[slot] - ZERO)
        limit = model.largest * (_PLAUSIBLE + _PLAUSIBLE_EARLY // self._tried) >> 4
        # Until a few moves have earned something, nothing tells how large a reward can be.
        if self._above_noise >= 3 and abs(reading - estimate) > limit:
            believed = estimate + (limit if reading > estimate else -limit) // 4
        self._above_noise += abs(reading) > _ENCODER_UM
        self._believe(slot, believed, 1, reading)

    def _add_repeat(self, slot: int, reading: int) -> None:
        model = self.model
        mean, visits = self.policy.reward[slot], self.policy.visits[slot]
        outlier = self.outlier[slot]
        typical = model.micrometres(model.typical)
        error = reading - mean
        limit = (3 * self.noise() >> 1) * (typical + abs(mean) >> 3) + _TOLERATED * (typical >> 3)
        limit = (limit >> 5) + _ENCODER_UM
        if outlier and abs(error - outlier) < min(abs(error), limit + abs(outlier) // 16):
            self._believe(slot, mean + (error + outlier) // 2, 2)
            if visits >= _WELL_KNOWN:
                self._drift += min(abs(outlier), 2 * typical) * 256 // typical
            error -= outlier
        elif abs(error) <= limit:
            weight = min(visits + 1, _MEMORY)
            self._believe(slot, mean + (2 * error + weight) // (2 * weight), visits + 1)
        else:
            estimate = model.micrometres(model.estimate[slot] - ZERO)
            if visits == 1 and abs(reading - estimate) < abs(mean - estimate):
                self._believe(slot, reading, 1, mean)
            else:
                self._believe(slot, mean, visits, reading)
        self._scatter += min(abs(error), limit, 2 * typical) * 256 // typical
        self._repeats += 1
        if self._repeats == 64:
            self._scatter, self._repeats = self._scatter // 2, 32

    def _believe(self, slot: int, mean: int, visits: int, outlier: "int | None" = None) -> None:
        self.policy.reward[slot] = mean = clamp_reward(mean)
        self.policy.visits[slot] = min(visits, MAX_VISITS)
        self.outlier[slot] = 0 if outlier is None else outlier - mean

    def forget(self, slot: int) -> None:
        """After a change, only what the last lap showed is still known."""
        policy, read_at = self.policy, self._read_at[slot]
        if policy.visits[slot] and read_at and (self._step - read_at) & 0xFFFF <= self._lap:
            self._believe(slot, policy.reward[slot] + self.outlier[slot], 1)
        else:
            self._believe(slot, 0, 0)
        policy.spread[slot] = self._drift = 0
