"""Value iteration on a table of the last reward seen for each move.

    V(s) = max (r(s, a) + γ V(s'))    for each state in turn, some sweeps after every step
    Q(s, a) = r(s, a) + γ V(s')

`Ravensburg` follows the Crawler Manual of Hochschule Ravensburg-Weingarten (2012).
"""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr16, ptr32
from inchbot_firmware.learners.textbook import TextbookLearner, discounted
from inchbot_firmware.rng import Rng
from inchbot_protocol.policy import Q_LIMIT, Policy, clamp_reward
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from inchbot_firmware.learners.exploration import Schedule
_STATES_A_SLICE = const(256)  # 3.4 ms on an emulated RP2040
# Viper reads words without their sign. ((word & _BITS) ^ _SIGN) - _SIGN restores it.
_BITS = const(0x3FFFFFFF)
_SIGN = const(0x20000000)


class Ravensburg(TextbookLearner):
    SCHEDULE: "Schedule" = ((0, 75),)
    SWEEPS = 1

    def __init__(self, policy: Policy, settings: Settings, rng: Rng) -> None:
        super().__init__(policy, settings, rng)
        grid, q = policy.grid, policy.q
        self._ahead = array("i", bytes(4 * grid.states))  # γ V(s)
        self._backups = 0  # how many are still due, one per state and pass
        if not any(q):
            return
        for state in range(grid.states):
            self._ahead[state] = discounted(policy.value(state), self.gamma())
        if not (any(policy.reward) or any(policy.visits)):
            # A bare Q-table would fade away, so take the rewards that it implies.
            for slot, after in enumerate(grid.target):
                implied = q[slot] - self._ahead[after] if after >= 0 else 0
                policy.reward[slot] = clamp_reward(implied)

    def observe(self, state: int, action: int, reward: int) -> None:
        policy, slot = self.policy, self.policy.grid.slot(state, action)
        self.visit(slot)
        self.explorer.note(state, reward, reward - policy.reward[slot])
        policy.reward[slot] = reward
        self._backups = (self.SWEEPS + 1) * policy.grid.states

    def think(self) -> bool:
        due = self._backups
        if due:
            self._backups = max(0, due - _STATES_A_SLICE)
            self._back_up(due, self._backups, self.gamma())
        return due > 0 or super().think()

    @micropython.viper
    def _back_up(self, due: int, left: int, gamma: int):  # type: ignore[no-untyped-def]
        """Sweep V while `due` counts down to `left`. The last pass writes Q instead."""
        policy = self.policy
        q, reward, ahead = ptr32(policy.q), ptr32(policy.reward), ptr32(self._ahead)
        target, states, limit = ptr16(policy.grid.target), int(policy.grid.states), int(Q_LIMIT)
        state = states - 1 - (due - 1) % states
        while due > left:
            best = 0 - limit
            for slot in range(state * 4, state * 4 + 4):
                after = target[slot] & 0xFFFF
                if after < states:
                    value = (((reward[slot] + ahead[after]) & _BITS) ^ _SIGN) - _SIGN
                    if value > limit:
                        value = limit
                    if due <= states:
                        q[slot] = value if value + limit > 0 else 0 - limit
                    elif value > best:
                        best = value
            if due > states:
                ahead[state] = int(discounted(best, gamma))
            state = state + 1 if state + 1 < states else 0
            due -= 1


class TunedValueIteration(Ravensburg):
    """The same, with the constants that gave the shortest time to gait (see docs/theory.md)."""

    GAMMA = 980
    # At first ε can be low, since untried moves already look better than those that lost ground.
    SCHEDULE = ((0, 0), (8, 600), (170, 100))
    SWEEPS = 9
