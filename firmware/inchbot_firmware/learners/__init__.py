"""The learners. To add one, write a subclass of `Learner` and list it here."""

from inchbot_firmware.registry import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from inchbot_firmware.learners.base import Learner

LEARNERS: "Mapping[str, type[Learner]]" = registry(
    __name__,
    {
        "fast": "fast.learner:FastLearner",
        "q": "qlearning:QLearner",
        "ravensburg": "valueiteration:Ravensburg",
        "vi": "valueiteration:TunedValueIteration",
    },
)
EXPLORATIONS = ("greedy", "softmax", "vdbe")
