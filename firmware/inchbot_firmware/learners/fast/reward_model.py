"""The reward model: estimates what untried moves earn from the moves around them.

    estimate    = Σ like × reward / (Σ like + shrinkage)
    size        = Σ near × |reward| / Σ near          how much happens in this part of the grid
    uncertainty = size × (unexplored + roughness) + disagreement

This is kernel regression. The sums run over measured moves of the same joint, and a reverse move
counts with its sign turned. Both weights, `near` and `like`, fall with the fourth power of
distance. Rewards may be more alike along gx or along gy, which is called the grain. So `like` is
kept both ways, and each joint uses the grain that has estimated better so far.

Rewards are in units of 2**shift / 256 micrometres, chosen to keep them below 2**13. Weights add
up to less than 2**17, so every sum stays below 2**31.
"""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr8, ptr16, ptr32
from inchbot_protocol.grid import joint_of
from inchbot_protocol.policy import Policy

ZERO = const(1 << 15)  # what 16-bit tables hold for a reward of 0
_TOP = const(1 << 13)
# Viper reads words without their sign. ((word + _SIGN) & _BITS) - _SIGN restores it.
_SIGN = const(0x20000000)
_BITS = const(0x3FFFFFFF)
_OFF_GRID = const(0x8000)
_LEAST_SCALE_UM = const(500)  # the world is expected to hold more than this, somewhere

# Weights, where the next move has 4096.
_REACH = const(7)
_ACROSS = const(13)  # for `like`, squared distance across the grain counts this many times
_REVERSE_LIKE = const(7168)
_REVERSE_NEAR = const(65536)
_SHRINKAGE = const(128)
_SHRINKAGE_ROUGH = const(8)  # more of it for each 1/256 of roughness
_FAR = const(4)  # the weight of the typical size
_EXPLORED = const(620)  # with this much near, half of `unexplored` is gone
# Shares of size, in 256ths.
_OWN = const(32)  # the uncertainty that neighbours cannot remove
_OWN_ROUGH = const(595)  # more of it in a wholly rough world
_NO_REVERSE = const(20)
_DISAGREEMENT = const(60)  # of how far the neighbours disagree


class RewardModel:
    """Follows the policy's tables. After they change: `survey`, `absorb`, then `predict`."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        grid = policy.grid
        # 256 up to 5x5, and less on finer grids, where trying moves one by one would take too long.
        self.spacing = min(256, 2560 // (grid.nx + grid.ny))
        self.shift = 0
        self.typical = 1  # the mean size of a reward
        self.largest = 0  # in micrometres
        self.roughness = 0  # how far a move and its reverse are from cancelling, 0 to 256
        self.measured = array("H", bytes(2 * grid.slots))  # as counted in the sums; 0 if untried
        self.estimate = array("H", self.measured)
        self.size = array("H", self.measured)
        self.uncertainty = array("H", self.measured)
        self._rival = array("H", self.measured)  # the estimate by the other grain
        self._grain = bytearray((0, 1))  # for each joint: alike along gx (0) or gy (1)
        self._lead = [0, 0]  # by how many micrometres that grain has estimated better
        # For each state and joint: Σ near and Σ near × |reward|, then for each grain Σ like and
        # Σ like × (reward + _TOP).
        self._sums = array("i", bytes(12 * grid.slots))
        self._totals = array("i", bytes(16))

    def units(self, micrometres: int) -> int:
        return (micrometres << 8) >> self.shift

    def micrometres(self, units: int) -> int:
        return (units << 8) >> (16 - self.shift)

    def compare_grains(self, slot: int, reading: int) -> None:
        """Score both estimates of a move by its first reading."""
        joint = joint_of(self.policy.grid.action_of(slot))
        lead = self._lead[joint] + abs(reading - self.micrometres(self._rival[slot] - ZERO))
        lead -= abs(reading - self.micrometres(self.estimate[slot] - ZERO))
        self._grain[joint] ^= lead < 0
        self._lead[joint] = min(abs(lead), _SIGN)

    def survey(self) -> None:
        """Take the scale and the roughness from what is known so far."""
        self.largest = self._add_up()
        moves, total, paired, uncancelled = self._totals
        largest = max(self.largest, _LEAST_SCALE_UM)
        if not _TOP // 4 <= self.units(largest) < _TOP:
            self.shift = 0
            while self.units(largest) >= _TOP * 3 // 4:
                self.shift += 1
        typical = total // max(moves, 1) + 20
        self.typical = self.units(typical)
        paired += 3 * typical  # the world counts as smooth until it shows otherwise
        while paired >> 21:
            paired, uncancelled = paired >> 4, uncancelled >> 4
        self.roughness = uncancelled * self.spacing // paired

    @micropython.viper
    def _add_up(self) -> int:
        """Fill `_totals` with sums of sizes in micrometres, and return the largest."""
        policy = self.policy
        reward, spread, visits = ptr32(policy.reward), ptr32(policy.spread), ptr16(policy.visits)
        target, totals = ptr16(policy.grid.target), ptr32(self._totals)
        moves = total = largest = paired = uncancelled = 0
        for slot in range(int(policy.grid.slots)):
            if (visits[slot] | spread[slot]) != 0 and (target[slot] & _OFF_GRID) == 0:
                own = ((reward[slot] + _SIGN) & _BITS) - _SIGN
                size = own if own > 0 else 0 - own
                moves += 1
                total += size
                largest = size if size > largest else largest
                back = target[slot] * 4 + ((slot & 3) ^ 1)
                if visits[slot] != 0 and visits[back] != 0:
                    left = ((own + reward[back] + _SIGN) & _BITS) - _SIGN
                    uncancelled += (left if left > 0 else 0 - left) >> 1
                    paired += size
        totals[0] = moves
        totals[1] = total
        totals[2] = paired
        totals[3] = uncancelled
        return largest

    @micropython.viper
    def absorb(self, first: int) -> int:
        """Bring the next outdated move from `first` on into the sums. Its slot, or -1 if none."""
        policy = self.policy
        reward, visits, measured = ptr32(policy.reward), ptr16(policy.visits), ptr16(self.measured)
        target, shift = ptr16(policy.grid.target), int(self.shift)
        for slot in range(first, int(policy.grid.slots)):
            new = 0
            if visits[slot] != 0 and (target[slot] & _OFF_GRID) == 0:
                new = ZERO + (((((reward[slot] + _SIGN) & _BITS) - _SIGN) << 8) >> shift)
            if new != measured[slot]:
                if measured[slot]:
                    self._count(slot, measured[slot] - ZERO, -1)
                if new:
                    self._count(slot, new - ZERO, 1)
                measured[slot] = new
                return slot
        return -1

    @micropython.viper
    def _count(self, slot: int, reward: int, times: int):  # type: ignore[no-untyped-def]
        """Add one move to its neighbours' sums, or take it out again."""
        grid = self.policy.grid
        sums, nx, ny = ptr32(self._sums), int(grid.nx), int(grid.ny)
        joint = (slot >> 1) & 1
        state = slot >> 2
        if slot & 1:  # left and down are filed with the moves that they undo
            state -= nx if joint else 1
            reward = 0 - reward
        size = reward if reward > 0 else 0 - reward
        gy = state // nx
        gx = state - gy * nx
        for y in range(gy - _REACH if gy > _REACH else 0, gy + _REACH if gy + _REACH < ny else ny):
            for x in range(nx):
                dx = (x - gx) * (x - gx)
                dy = (y - gy) * (y - gy)
                apart = dx + dy
                if apart > 0 and apart <= _REACH * _REACH:
                    at = ((y * nx + x) * 2 + joint) * 6
                    value = size
                    for kind in range(3):
                        weight = times * (4096 // (apart * apart))
                        sums[at] = sums[at] + weight
                        sums[at + 1] = sums[at + 1] + weight * value
                        at += 2
                        value = reward + _TOP
                        apart = _ACROSS * dx + dy if kind else dx + _ACROSS * dy

    @micropython.viper
    def predict(self, first: int, last: int, least_size: int):  # type: ignore[no-untyped-def]
        """Fill `estimate`, `size` and `uncertainty` for these slots, each from the other moves."""
        policy = self.policy
        reward, spread = ptr32(policy.reward), ptr32(policy.spread)
        target, sums, measured = ptr16(policy.grid.target), ptr32(self._sums), ptr16(self.measured)
        estimate, sizes = ptr16(self.estimate), ptr16(self.size)
        uncertainties = ptr16(self.uncertainty)
        rival, grain = ptr16(self._rival), ptr8(self._grain)
        shift, roughness, spacing = int(self.shift), int(self.roughness), int(self.spacing)
        area = (spacing * spacing) >> 8
        shrinkage = ((_SHRINKAGE + _SHRINKAGE_ROUGH * roughness) * area) >> 8
        explored = (_EXPLORED << 8) // area
        far_size = _FAR * (int(self.typical) + ((_LEAST_SCALE_UM << 8) >> shift))
        for slot in range(first, last):
            ahead = target[slot]
            if ahead & _OFF_GRID:
                continue
            if spread[slot] != 0 and measured[slot] == 0:  # a prior, not yet tried
                mean = ((((reward[slot] + _SIGN) & _BITS) - _SIGN) << 8) >> shift
                estimate[slot] = rival[slot] = ZERO + mean
                uncertainty = (((spread[slot] << 8) >> shift) + least_size) >> 1
                size = uncertainty + (mean if mean > 0 else 0 - mean)
            else:
                joint = (slot >> 1) & 1
                at = ((ahead if slot & 1 else slot >> 2) * 2 + joint) * 6
                near = sums[at]
                size = sums[at + 1] + far_size
                share = _OWN + ((_OWN_ROUGH * roughness) >> 8)
                back = measured[ahead * 4 + ((slot & 3) ^ 1)]
                reverse = 0
                if back:
                    back -= ZERO
                    reverse = (_REVERSE_LIKE >> 8) * spacing
                    near += _REVERSE_NEAR
                    size += _REVERSE_NEAR * (back if back > 0 else 0 - back)
                else:
                    share += _NO_REVERSE
                size = size // (near + _FAR) + least_size
                unexplored = (explored << 8) // (explored + near)
                uncertainty = (size * (((share * area) >> 8) + unexplored)) >> 8
                for kind in range(2):
                    at += 2
                    mean = sums[at + 1] - sums[at] * _TOP
                    mean = (0 - mean if slot & 1 else mean) - reverse * back
                    table = estimate if kind == grain[joint] else rival
                    table[slot] = ZERO + mean // (sums[at] + reverse + shrinkage)
                # Disagreement: the grains differ, or large neighbours cancel to a small estimate.
                mean = estimate[slot] - ZERO
                apart = estimate[slot] - rival[slot]
                lost = size - (mean if mean > 0 else 0 - mean)
                lost = (lost if lost > 0 else 0) + (apart if apart > 0 else 0 - apart)
                uncertainty += (_DISAGREEMENT * lost) >> 8
            sizes[slot] = size if size < ZERO else ZERO
            uncertainties[slot] = uncertainty if uncertainty < ZERO else ZERO
