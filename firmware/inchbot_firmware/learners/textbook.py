"""What the textbook learners share: a discount, exploration and a count of visits."""

from inchbot_firmware.compiler import micropython
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.learners.exploration import Explorer
from inchbot_firmware.rng import Rng
from inchbot_protocol.policy import MAX_VISITS, Policy
from inchbot_protocol.settings import AUTO, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from inchbot_firmware.learners.exploration import Schedule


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

    def gamma(self) -> int:
        return self.GAMMA if self.settings.gamma == AUTO else self.settings.gamma

    def choose(self, state: int) -> int:
        return self.explorer.choose(state)

    def visit(self, slot: int) -> int:
        """Count a try of this move, and return how many it has had."""
        policy = self.policy
        policy.spread[slot] = 0
        policy.visits[slot] = min(policy.visits[slot] + 1, MAX_VISITS)
        return policy.visits[slot]
