"""A quadrature encoder, counted in hardware so that nothing the program does can lose an edge."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.encoder import Encoder
from inchbot_firmware.platform import Platform
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HALF_RANGE = const(1 << 14)  # counters need be right in their low 15 bits only
_STEADY_READS = const(3)


class Quadrature(Encoder):
    """Counts every edge, upwards when A leads B. Unplugged, it looks like a wheel at rest."""

    def __init__(self, platform: Platform, settings: Settings) -> None:
        machine = platform.machine
        pin = machine.Pin
        self._a, self._b = (pin(n, pin.IN, pin.PULL_UP) for n in (settings.pin_a, settings.pin_b))
        if hasattr(machine, "Encoder"):
            self._counter: Any = machine.Encoder(0, self._a, self._b, phases=4, filter_ns=1000)
        else:
            from inchbot_firmware.drivers.pio_counter import PioCounter

            self._counter = PioCounter(self._a, self._b)
        self._count: int = self._counter.value()
        self._phase = self._offset = -1
        self._steady = self._lost = 0

    def moved(self) -> int:
        before, self._count = self._count, self._counter.value()
        change: int = ((self._count - before + _HALF_RANGE) & (2 * _HALF_RANGE - 1)) - _HALF_RANGE
        self._audit(change)
        return change

    def _audit(self, change: int) -> None:
        """At rest the pins give the count's last two bits. Edges go missing in pairs, when both
        channels change at once, and that shifts the two apart."""
        b = self._b.value()
        phase = b << 1 | b ^ self._a.value()
        self._steady = 0 if change or phase != self._phase else self._steady + 1
        self._phase = phase
        if self._steady >= _STEADY_READS:
            self._steady = 0
            before, self._offset = self._offset, (self._count - phase) & 3
            if before >= 0 and before ^ self._offset == 2:
                self._lost += 2

    def details(self) -> dict[str, int]:
        return {"lost_edges": self._lost}

    def close(self) -> None:
        self._counter.deinit()
