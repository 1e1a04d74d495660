"""Makes the stride that `walk` plays faster."""

from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.motion.striding import require_gait
from inchbot_firmware.motion.tuning import Tuner
from inchbot_firmware.persistence.memory import Memory
from inchbot_firmware.run import Run
from inchbot_protocol import events
from inchbot_protocol.settings import RunSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Tune(Run):
    learns = True

    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        super().__init__(parts, memory, settings)
        require_gait(self.policy)
        self._tuner = Tuner(self)

    def act(self) -> "Iterator[None]":
        gait = self.policy.gait()
        self.record(events.Gait(gait))
        timer = self._tuner.timer
        timer.ends_at_home = self.leash > 0
        for _ in self._tuner.tune(list(self.policy.stride) or timer.strider.grid_stride(gait)):
            if timer.ways_back and timer.ms_left() < 0:
                break
            yield
        yield from timer.go_home()
        self.arm.relax()
        self.save()
        while True:  # until its time is up
            yield
