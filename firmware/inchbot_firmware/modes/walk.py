"""Walks the gait as one smooth motion."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.motion.homing import backward_gait
from inchbot_firmware.motion.stall import probe
from inchbot_firmware.motion.striding import AtLeash, Strider, require_gait
from inchbot_firmware.persistence.memory import Memory
from inchbot_firmware.run import EndRun, Run
from inchbot_protocol import events
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import RunSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


_WALKED_UM = const(50_000)
_LEAST_LAP_MS = const(200)  # shorter laps are recorded several at a time


class Walk(Run):
    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        super().__init__(parts, memory, settings)
        require_gait(self.policy)
        self._strider = Strider(self)
        fastest = max(self._strider.grid_stride(self.policy.gait(), 1)[2::3])
        if 0 < settings.step_ms < fastest:
            raise InchbotError(
                "%d ms a step is beyond the servos' rated speed. Use %d ms or more."
                % (settings.step_ms, fastest)
            )

    def act(self) -> "Iterator[None]":
        gait, backward = self.policy.gait(), self.settings.backward
        self.record(events.Gait(gait))
        stride: Sequence[int]
        if self.settings.step_ms:
            stride = self._strider.grid_stride(gait[::-1] if backward else gait)
            for at in range(2, len(stride), 3):
                stride[at] = self.settings.step_ms
        elif backward:  # a tuned stride throws the body forwards, and is not to be reversed
            stride = self._strider.grid_stride((yield from backward_gait(self.policy)))
        else:
            stride = self.policy.stride or self._strider.grid_stride(gait)
        yield from self._strider.go_to_start(stride)
        try:
            while True:
                self.record(events.Lap(self.x_tenths()))
                played_ms = 0
                while played_ms < _LEAST_LAP_MS:
                    played_ms += yield from self._strider.lap(stride)
                if self._strider.is_stuck():
                    yield from self._find_the_cause(-1 if backward else 1)
        except AtLeash:
            raise EndRun("leash")

    def _find_the_cause(self, side: int) -> "Iterator[None]":
        if side * self.wheel.counts > self.wheel.counts_in(_WALKED_UM):  # so it is not the gait
            raise EndRun("blocked" if self._strider.rocked else "no-motion")
        yield from probe(self, side)
        raise EndRun("nowhere")
