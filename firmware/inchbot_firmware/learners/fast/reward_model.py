"""Estimates what each move earns from the measured moves around it, and how far off that may be.

Rewards are in units of 2**shift / 256 micrometres, chosen to keep them below 2**13. Shares are in
4096ths. A move's own weight is 2**16, all weights add up to less than 2**19, and the rewards that
they multiply lose two bits, so every sum stays below 2**30.
"""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr16, ptr32
from inchbot_firmware.learners.fast.constants import (
    ACROSS,
    ALONG,
    FAR_SIZE,
    FAR_WEIGHT,
    OLD_WEIGHT,
    SMOOTH_START,
)
from inchbot_protocol.grid import joint_of
from inchbot_protocol.policy import Policy

ZERO = const(1 << 15)  # what 16-bit tables hold for a reward of 0
SPREADS = const(2)  # a prior's uncertainty, in spreads
_TOP = const(1 << 13)
_OWN = const(1 << 16)
# Viper reads words without their sign. ((word & _BITS) ^ _SIGN) - _SIGN restores it.
_SIGN = const(0x20000000)
_BITS = const(0x3FFFFFFF)
_OFF_GRID = const(0x8000)


class RewardModel:
    """After the policy's tables change: `rescale`, `survey`, then the rest for each action."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.shift = 0
        self.scale = 1  # the mean size of a reward
        self.mean = array("H", bytes(2 * policy.grid.slots))  # 0 if nothing is known
        self.estimate = array("H", self.mean)
        self.uncertainty = array("H", self.mean)
        self._smoothness = [0, 0, 0]  # along gx, along gy, and against the reverse
        # For each state: Σ weight, then Σ weight × reward over the gains and over the losses.
        self._sums = array("i", bytes(12 * policy.grid.states))
        self._line = array("i", bytes(4 * 16))

    def units(self, micrometres: int) -> int:
        return (micrometres << 8) >> self.shift

    def micrometres(self, units: int) -> int:
        return (units << 8) >> (16 - self.shift)

    @micropython.viper
    def rescale(self, slots: int):  # type: ignore[no-untyped-def]
        """Choose the unit, and fill `mean` and `scale`."""
        policy = self.policy
        reward, spread, visits = ptr32(policy.reward), ptr32(policy.spread), ptr16(policy.visits)
        target, mean = ptr16(policy.grid.target), ptr16(self.mean)
        bits = shift = total = known = 0
        for slot in range(slots):
            own = ((reward[slot] & _BITS) ^ _SIGN) - _SIGN
            bits |= own if own > 0 else 0 - own
        while (bits << 8) >> shift >= _TOP:
            shift += 1
        for slot in range(slots):
            mean[slot] = 0
            if (visits[slot] | spread[slot]) != 0 and (target[slot] & _OFF_GRID) == 0:
                own = ((((reward[slot] & _BITS) ^ _SIGN) - _SIGN) << 8) >> shift
                mean[slot] = ZERO + own
                total += own if own > 0 else 0 - own
                known += 1
        self.shift = shift
        self.scale = (total - 1) // known + 1 if total else _TOP // 32

    def survey(self, kind: int) -> None:
        """Measure one kind of smoothness: how alike the moves of measured pairs are."""
        apart = self._compare(kind)
        size = self._line[0] + (SMOOTH_START * self.scale >> 12)
        while size >> 18:
            size, apart = size >> 1, apart >> 1
        self._smoothness[kind] = 4096 - (apart << 12) // size

    def gather(self, action: int) -> None:
        """Start each state's sums with its own move, and the reverse with its sign turned."""
        self._gather(action, ALONG * self._smoothness[2] >> 8)

    def blur(self, action: int, axis: int) -> None:
        """Add to each state's sums those in line with it, times likeness ** distance."""
        grid, squared = self.policy.grid, self._smoothness[axis] ** 2 >> 12
        fineness = max(4, (grid.ny if axis else grid.nx) - 1)  # in quarters of a 5x5 grid's
        nearness = min(2048, (ALONG if joint_of(action) == axis else ACROSS) * fineness >> 2)
        likeness = nearness * (squared**2 >> 12) >> 10
        if axis:
            self._blur(likeness, grid.ny, 3 * grid.nx, 3 * grid.nx)
        else:
            self._blur(likeness, grid.nx, 3, 3 * grid.ny)

    def predict(self, action: int) -> None:
        """Fill `estimate` and `uncertainty` for this action, each from the other moves."""
        far = FAR_WEIGHT << 4
        self._predict(action, OLD_WEIGHT << 4, far, far * (FAR_SIZE * self.scale >> 14))

    @micropython.viper
    def _compare(self, kind: int) -> int:
        """Returns Σ |a - b|, and leaves Σ |a| + |b| in `_line`."""
        grid = self.policy.grid
        target, mean, visits = ptr16(grid.target), ptr16(self.mean), ptr16(self.policy.visits)
        apart = size = 0
        for slot in range(int(grid.slots)):
            if visits[slot] != 0 and mean[slot] != 0:
                ahead = target[slot if kind == 2 else (slot & 0x3FC) + 2 * kind]
                pair = ahead * 4 + ((slot & 3) ^ (kind >> 1))
                if (ahead & _OFF_GRID) != 0 or (kind == 2 and pair < slot):
                    continue
                if visits[pair] != 0 and mean[pair] != 0:
                    own = mean[slot] - ZERO
                    other = ZERO - mean[pair] if kind == 2 else mean[pair] - ZERO
                    apart += own - other if own > other else other - own
                    size += (own if own > 0 else 0 - own) + (other if other > 0 else 0 - other)
        ptr32(self._line)[0] = size
        return apart

    @micropython.viper
    def _gather(self, action: int, reverse: int):  # type: ignore[no-untyped-def]
        grid, sums = self.policy.grid, ptr32(self._sums)
        target, mean, visits = ptr16(grid.target), ptr16(self.mean), ptr16(self.policy.visits)
        for state in range(int(grid.states)):
            at = state * 3
            sums[at] = sums[at + 1] = sums[at + 2] = 0
            slot = state * 4 + action
            if (target[slot] & _OFF_GRID) == 0:
                for back in range(2):
                    if visits[slot]:
                        weight = reverse if back else _OWN
                        own = ZERO - mean[slot] if back else mean[slot] - ZERO
                        sums[at] = sums[at] + weight
                        side = at + 1 if own > 0 else at + 2
                        size = own if own > 0 else 0 - own
                        sums[side] = sums[side] + weight * ((size + 2) >> 2)
                    slot = target[slot] * 4 + (action ^ 1)

    @micropython.viper
    def _blur(self, likeness: int, length: int, stride: int, lanes: int):  # type: ignore[no-untyped-def]
        """`likeness` is in 16384ths, and multiplies in two parts so as not to overflow."""
        sums, line = ptr32(self._sums), ptr32(self._line)
        for lane in range(lanes):
            at = lane + (lane // stride) * stride * (length - 1)
            for back in range(2):  # there and back along the line
                carry = 0
                for index in range(length):
                    own = line[length - 1 - index] if back else sums[at]
                    if not back:
                        line[index] = own
                    sums[at] = sums[at] + carry
                    carry += own
                    carry = (carry >> 14) * likeness + (((carry & 16383) * likeness + 8192) >> 14)
                    at += stride
                stride = 0 - stride
                at += stride

    @micropython.viper
    def _predict(self, action: int, old: int, far: int, far_size: int):  # type: ignore[no-untyped-def]
        policy, sums, shift = self.policy, ptr32(self._sums), int(self.shift)
        mean, visits, spread = ptr16(self.mean), ptr16(policy.visits), ptr32(policy.spread)
        estimates, uncertainties = ptr16(self.estimate), ptr16(self.uncertainty)
        reward = ptr32(policy.reward)
        for state in range(int(policy.grid.states)):
            slot = state * 4 + action
            weight = sums[state * 3]
            total = sums[state * 3 + 1] - sums[state * 3 + 2]
            size = sums[state * 3 + 1] + sums[state * 3 + 2]
            own = ((((reward[slot] & _BITS) ^ _SIGN) - _SIGN) << 8) >> shift
            if visits[slot] == 0:
                total += (old * own) >> 2  # what it earned before the world changed, or else 0
            elif mean[slot] != 0:
                part = _OWN * (((own if own > 0 else 0 - own) + 2) >> 2)
                weight -= _OWN
                total -= part if own > 0 else 0 - part
                size -= part
            estimate = ZERO + 4 * ((total + (weight >> 1)) // (weight + old))
            uncertainty = 4 * ((size + far_size) // (weight + far))
            if visits[slot] == 0 and mean[slot] != 0:  # a prior
                estimate = mean[slot]
                uncertainty = ((SPREADS * spread[slot]) << 8) >> shift
            estimates[slot] = estimate
            uncertainties[slot] = uncertainty if uncertainty < 0xFFFF else 0xFFFF
