"""From nothing to top speed in one run: single steps until there is a gait, and then tuning."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.modes.learn import Learn
from inchbot_firmware.motion.striding import CLEAR_UM
from inchbot_firmware.motion.tuning import Tuner
from inchbot_firmware.persistence.memory import Memory
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import RunSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_STEADY_STEPS = const(4)
_LEAST_STEPS = const(12)
_USUAL_MS = const(4000)
_MOST_MS = const(7000)


class Sprint(Learn):
    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        super().__init__(parts, memory, settings)
        self._tuner, self._is_tuning = Tuner(self), False

    def laps_are_due(self) -> bool:
        """Single steps have only to show which way round the arm should go."""
        if self.policy.stride:
            return True
        policy, slots = self.policy, self.grid.slots_round(self.gait)
        clear = sum(policy.reward[slot] for slot in slots if policy.visits[slot]) > CLEAR_UM
        if clear and len(slots) > 2 and self.step >= _LEAST_STEPS:
            return self.steady >= _STEADY_STEPS or self.t_ms > _USUAL_MS
        return self.t_ms > min(_MOST_MS, self.settings.ms // 2) and max(policy.reward) > 0

    def play_laps(self) -> "Iterator[None]":
        self._is_tuning = True
        self.learner = Learner(self.policy, self.settings, self.learner.rng)  # frees its tables
        return self._tuner.tune(list(self.policy.stride))

    def on_step(self, action: int = -1) -> None:
        if self._is_tuning:
            raise InchbotError("This sprint has finished with single steps. Start a plain learn.")
        super().on_step(action)
