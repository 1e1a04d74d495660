"""From nothing to top speed in one run: single steps until there is a gait, and then tuning."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.modes.learn import Learn
from inchbot_firmware.motion.tuning import Tuner
from inchbot_firmware.persistence.memory import Memory
from inchbot_protocol.settings import RunSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_STEADY_STEPS = const(4)
_MOST_STEPPING_MS = const(5000)


class Sprint(Learn):
    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        super().__init__(parts, memory, settings)
        self._tuner = Tuner(self)

    def laps_are_due(self) -> bool:
        if self.policy.stride:
            return True
        earned = sum(self.policy.reward[slot] for slot in self.grid.slots_round(self.gait))
        out_of_time = self.t_ms > min(_MOST_STEPPING_MS, self.settings.ms // 3)
        return earned > 0 and (out_of_time or (len(self.gait) > 2 and self.steady >= _STEADY_STEPS))

    def time_laps(self) -> "Iterator[None]":
        return self._tuner.tune(list(self.policy.stride))
