"""Distance from the wheel sensor, whichever is fitted."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers import ENCODERS
from inchbot_firmware.drivers.encoder import Meaningless
from inchbot_firmware.platform import TICK_MS, Platform
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

_TOLERATED_FAILURES = const(3)  # in a row: servo noise can spoil a single transfer
_JITTER_COUNTS = const(4)  # an AS5600 wavers by up to two counts each way
_JITTER_UM = const(125)  # the most that is put down to jitter on a coarser encoder
_STILL_TICKS = 60 // TICK_MS  # a servo may set off this long after its pulse
_MOST_SETTLING_TICKS = 1000 // TICK_MS


def jitter_of(counts_per_m: int) -> int:
    """By how many counts the reading of a wheel at rest may change."""
    return min(_JITTER_COUNTS, _JITTER_UM * counts_per_m // 1_000_000)


def settle(counts: "Callable[[], int]", jitter: int) -> "Generator[None, None, int]":
    """Yield once a tick until the wheel is at rest. Returns the index of the last tick.

    The body coasts after a move, and ending early would credit that distance to the next one.
    """
    anchor, quiet = counts(), 0
    for tick in range(_MOST_SETTLING_TICKS):
        yield
        now = counts()
        quiet += 1
        if abs(now - anchor) > 2 * jitter:
            anchor, quiet = now, 0
        if quiet >= _STILL_TICKS:
            return tick
    return _MOST_SETTLING_TICKS - 1


class Wheel:
    def __init__(self, platform: Platform, settings: Settings) -> None:
        self.sensor = ENCODERS[settings.encoder](platform, settings)
        self._sign = 1 if settings.counts_per_m > 0 else -1
        self._counts_per_m = abs(settings.counts_per_m)
        self.jitter = jitter_of(self._counts_per_m)
        self.counts = 0  # forwards, since the run began
        self.read_errors = 0
        self._failures = 0

    def update(self, counting: bool) -> bool:
        """Read the sensor. False once it has stopped answering."""
        try:
            moved = self.sensor.moved()
        except OSError as error:
            self.read_errors += not isinstance(error, Meaningless)
            self._failures += 1
            return self._failures <= _TOLERATED_FAILURES
        self._failures = 0
        if counting:
            self.counts += self._sign * moved
        return True

    def reset(self) -> None:
        self.sensor.reset()
        self.update(False)
        self.counts = self._failures = 0

    def settle(self) -> "Generator[None, None, int]":
        return settle(lambda: self.counts, self.jitter)

    def fault(self) -> str:
        for _ in range(_TOLERATED_FAILURES + 1):
            try:
                return self.sensor.fault()
            except OSError:
                self.read_errors += 1
        return "no-encoder"

    def distance(self, counts: int, per_mm: int) -> int:
        """Counts in 1/per_mm of a millimetre, rounded, in stages that stay small integers."""
        scale = self._counts_per_m
        metres, rest = abs(counts) // scale, abs(counts) % scale * 1000
        size = (metres * 1000 + rest // scale) * per_mm + (
            rest % scale * per_mm + scale // 2
        ) // scale
        return size if counts >= 0 else -size

    def counts_in(self, micrometres: int) -> int:
        return micrometres * self._counts_per_m // 1_000_000
