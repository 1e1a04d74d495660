"""What the textbook learners share: a discount, exploration and a count of visits."""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr16, ptr32
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.learners.exploration import Explorer
from inchbot_firmware.rng import Rng
from inchbot_protocol.policy import MAX_VISITS, Policy
from inchbot_protocol.settings import AUTO, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from inchbot_firmware.learners.exploration import Schedule

# Viper reads words without their sign. (word & _BITS) ^ _SIGN is the value plus _SIGN.
_BITS = const(0x3FFFFFFF)
_SIGN = const(0x20000000)
_LOSS = const(1 << 20)  # more than any move loses


@micropython.viper
def discounted(value: int, gamma: int) -> int:
    """value × gamma / 1000 to the nearest unit. Halves round away from 0, so neither sign gains."""
    size = 0 - value if value < 0 else value
    thousands = size // 1000  # multiplied apart from the rest, to stay a small integer
    size = thousands * gamma + ((size - thousands * 1000) * gamma + 500) // 1000
    return 0 - size if value < 0 else size


class TextbookLearner(Learner):
    SETTINGS: "tuple[str, ...]" = ("explore", "gamma", "epsilon")
    GAMMA = 900
    SCHEDULE: "Schedule"

    def __init__(self, policy: Policy, settings: Settings, rng: Rng) -> None:
        super().__init__(policy, settings, rng)
        self.explorer = Explorer(policy, settings, rng, self.SCHEDULE)
        self._marks = array("H", bytes(4 * policy.grid.states))
        self._checked = policy.start  # the start that leads to the best cycle, or -1

    def gamma(self) -> int:
        return self.GAMMA if self.settings.gamma == AUTO else self.settings.gamma

    def choose(self, state: int) -> int:
        return self.explorer.choose(state)

    def visit(self, slot: int) -> int:
        """Count a try of this move, and return how many it has had."""
        policy = self.policy
        policy.spread[slot], self._checked = 0, -1
        policy.visits[slot] = min(policy.visits[slot] + 1, MAX_VISITS)
        return policy.visits[slot]

    def think(self) -> bool:
        """Too brief to count as a slice, so it costs no tick."""
        if self._checked != self.policy.start:
            self._start_on_best_cycle(self.policy.start)
            self._checked = self.policy.start
        return False

    @micropython.viper
    def _start_on_best_cycle(self, start: int):  # type: ignore[no-untyped-def]
        """Make `policy.start` lead to the greedy cycle with the best mean reward.

        It stays at `start`, where the arm is, only if that state does.
        """
        policy = self.policy
        q, reward, target = ptr32(policy.q), ptr32(policy.reward), ptr16(policy.grid.target)
        states, marks = int(policy.grid.states), ptr16(self._marks)
        for state in range(states):
            marks[state] = 0
        best = -1
        for walk in range(states + 1):
            first = state = walk - 1 if walk else start
            while marks[state] == 0:
                marks[state] = walk + 1
                most = -1
                for slot in range(state * 4, state * 4 + 4):
                    if (target[slot] & 0xFFFF) < states and (q[slot] & _BITS) ^ _SIGN > most:
                        most = (q[slot] & _BITS) ^ _SIGN
                        marks[states + state] = slot  # the second half holds the greedy moves
                state = target[marks[states + state]]
            if marks[state] == walk + 1:  # the walk met itself: a cycle not seen before
                anchor = state
                total = moves = 0
                while moves == 0 or state != anchor:
                    slot = marks[states + state]
                    total += (reward[slot] + _LOSS) & _BITS
                    moves += 1
                    state = target[slot]
                if total // moves > best:
                    best = total // moves
                    start = anchor if walk else first
        policy.start = start
