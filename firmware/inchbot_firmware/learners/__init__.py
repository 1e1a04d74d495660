"""The learners. To add one, write a subclass of `Learner` and list it here."""

from inchbot_firmware.learners.base import Learner
from inchbot_firmware.learners.fast.learner import FastLearner
from inchbot_firmware.learners.qlearning import QLearner
from inchbot_firmware.learners.valueiteration import Ravensburg, TunedValueIteration

LEARNERS: dict[str, type[Learner]] = {
    "fast": FastLearner,
    "q": QLearner,
    "ravensburg": Ravensburg,
    "vi": TunedValueIteration,
}
EXPLORATIONS = ("greedy", "softmax", "vdbe")
