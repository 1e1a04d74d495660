"""How the textbook learners choose a move. Chances are in thousandths.

greedy   with chance ε any move, else a best one
softmax  P(a) ∝ exp(Q(s, a) / τ), where τ = ε R and R is the largest reward seen
vdbe     as greedy, but each state has its own ε(s), which follows how much is still learned
         there (Tokic, 2010):  ε(s) += (tanh(|ΔQ| / 2σ) - ε(s)) / moves(s), where σ = R / 10
"""

from array import array

from inchbot_firmware.compiler import const
from inchbot_firmware.rng import Rng
from inchbot_protocol.policy import Policy
from inchbot_protocol.settings import AUTO, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    # Points (steps per 10 moves on the grid, ε) that ε runs between, unless it is set.
    Schedule = tuple[tuple[int, int], ...]

_ONE = const(8000)  # four weights of this size stay within the generator's range


class Explorer:
    def __init__(self, policy: Policy, settings: Settings, rng: Rng, schedule: "Schedule") -> None:
        grid = policy.grid
        self._policy, self._settings, self._rng = policy, settings, rng
        moves = grid.slots - 2 * (grid.nx + grid.ny)
        self._times = [tenths * moves // 10 for tenths, _ in schedule]
        self._epsilons = [epsilon for _, epsilon in schedule]
        self._steps = sum(policy.visits)
        self._largest = max(max(policy.reward), -min(policy.reward))
        self._local = array("H", [1000] * grid.states)
        self._weights = [0] * 4

    def epsilon(self, state: int) -> int:
        fixed = self._settings.epsilon
        if self._settings.explore == "vdbe":
            return self._local[state] if fixed == AUTO else min(fixed, self._local[state])
        if fixed != AUTO:
            return fixed
        times, epsilons = self._times, self._epsilons
        for at in range(len(times) - 1):
            if self._steps < times[at + 1]:
                rise = (epsilons[at + 1] - epsilons[at]) * (self._steps - times[at])
                return epsilons[at] + rise // (times[at + 1] - times[at])
        return epsilons[-1]

    def choose(self, state: int) -> int:
        policy, weights, epsilon = self._policy, self._weights, self.epsilon(state)
        best = policy.value(state)
        temperature, at_random = 0, False
        if self._settings.explore == "softmax":
            temperature = epsilon * self._largest // 1000
        else:
            at_random = self._rng.below(1000) < epsilon
        total = 0
        for action in range(4):
            slot = policy.grid.slot(state, action)
            if policy.grid.target[slot] >= 0:
                total += _ONE if at_random else _falloff(best - policy.q[slot], temperature)
            weights[action] = total
        # Ties are drawn too, or a blank table would favour one direction.
        draw, action = self._rng.below(total), 0
        while draw >= weights[action]:
            action += 1
        return action

    def note(self, state: int, reward: int, change: int) -> None:
        """A move from this state earned `reward`, which moved its Q-value by `change`."""
        self._steps += 1
        self._largest = max(self._largest, abs(reward))
        if self._settings.explore == "vdbe" and self._largest:
            calm = _falloff(abs(change), self._largest // 10)
            surprise = 1000 * (_ONE - calm) // (_ONE + calm)
            moves = 0
            for action in range(4):
                moves += self._policy.grid.after(state, action) >= 0
            self._local[state] += (surprise - self._local[state] + self._rng.below(moves)) // moves


def _falloff(gap: int, scale: int) -> int:
    """_ONE exp(-gap / scale), as (1 - x / 256) ** 256, for scales up to REWARD_LIMIT."""
    if gap >= 8 * scale:
        return 0 if gap else _ONE
    power = 32767 - gap * 128 // scale
    for _ in range(8):
        power = (power * power + 32767) >> 15
    return power * _ONE >> 15
