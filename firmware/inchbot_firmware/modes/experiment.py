"""Strides ordered by the host, with the encoder recorded at every tick. `inchbot fit` uses it."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_firmware.modes.manual import Manual
from inchbot_firmware.modes.stepping import whole_number
from inchbot_firmware.motion.striding import AtLeash, Strider
from inchbot_firmware.run import EndRun
from inchbot_protocol import events
from inchbot_protocol.errors import InchbotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TICKS_AN_EVENT = const(8)
_MOST_MS = const(5000)


class Experiment(Manual):
    _is_over = False
    _strider: "Strider | None" = None  # kept, since it learns how far the body can lunge

    def on_play(self, laps: int, *stride: int) -> None:
        if not stride or len(stride) % 3:
            raise InchbotError("Give gx, gy and ms for each waypoint.")
        for at, value in enumerate(stride):
            whole_number(value, 0, _MOST_MS if at % 3 == 2 else FULL_RANGE)
        self.accept(self._sampled(self._play(whole_number(laps, 1, 20), stride)))

    def on_pause(self, paused: int) -> None:
        self._is_over = True  # a motion with a pause in it would mislead the fit

    def watch(self, elapsed_ms: int) -> None:
        super().watch(elapsed_ms)
        if self._is_over:
            raise EndRun("stopped")

    def _play(self, laps: int, stride: "tuple[int, ...]") -> "Iterator[None]":
        self.paused = False
        strider = self._strider = self._strider or Strider(self)
        yield from self.arm.wake(stride[-3], stride[-2])
        strider.set_off()
        try:
            for _ in range(laps):
                yield from strider.lap(stride)
        except AtLeash:
            pass
        yield from self.wheel.settle()

    def _sampled(self, motion: "Iterator[None]") -> "Iterator[None]":
        memory, arm = self._memory, self.arm
        memory.try_writing(memory.journal.start_segment)  # now, and not in mid-stride
        changes: list[int] = []
        last = (0, 0, 0)
        for _ in motion:
            now = (arm.gx.position, arm.gy.position, self.wheel.distance(self.wheel.counts, 100))
            changes += [new - old for new, old in zip(now, last)]
            last = now
            if len(changes) == 3 * _TICKS_AN_EVENT:
                self.record(events.Samples(changes))
                changes, last = [], (0, 0, 0)
            yield
        self.record(events.Samples(changes))
        self.end_at(arm.gx.position, arm.gy.position)
