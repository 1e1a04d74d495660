"""Both joints, moved smoothly. A method that takes time is a generator that yields once a tick."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.servo import FULL_RANGE, Servo
from inchbot_firmware.platform import TICK_MS, Platform
from inchbot_protocol.grid import Grid
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_STAGGER_TICKS = 100 // TICK_MS
# A careful move takes this many times the servo's fastest. Any quicker, and a foot that grazes
# the floor skips over it, so that a poor gait measures as a good one.
_STROKE_SLOWDOWN = const(5)
_LIFT_SLOWDOWN = const(4)  # gy moves the foot across the floor far less


def joints_at(grid: Grid, state: int) -> tuple[int, int]:
    """In thousandths of their ranges."""
    gx, gy = grid.position(state)
    return gx * FULL_RANGE // (grid.nx - 1), gy * FULL_RANGE // (grid.ny - 1)


def rated_ms(pulse_ns: int, us_per_s: int) -> int:
    """The least time in which a servo can follow this change of its pulse width."""
    return -(-abs(pulse_ns) // us_per_s)


def careful_ticks(gx_pulse_ns: int, gy_pulse_ns: int, us_per_s: int) -> int:
    """How long a careful move takes to change the two pulse widths by this much."""
    stroke_ms, lift_ms = rated_ms(gx_pulse_ns, us_per_s), rated_ms(gy_pulse_ns, us_per_s)
    ms = max(stroke_ms * _STROKE_SLOWDOWN, lift_ms * _LIFT_SLOWDOWN)
    return -(-ms // TICK_MS)


def careful_progress(change: int, tick: int, ticks: int) -> int:
    """How much of a change a careful move has made by this tick.

    Its speed falls from 1.5 to 0.5 times the mean, so that the body is soon at rest.
    """
    return change * tick * (3 * ticks - tick) // (2 * ticks * ticks)


class Arm:
    def __init__(self, platform: Platform, settings: Settings) -> None:
        machine, self._us_per_s = platform.machine, settings.servo_us_per_s
        self.gx = Servo(machine, settings.pin_gx, settings.gx_first_us, settings.gx_last_us)
        self.gy = Servo(machine, settings.pin_gy, settings.gy_first_us, settings.gy_last_us)

    def set_limits(self, settings: Settings) -> None:
        self.gx.set_limits(settings.gx_first_us, settings.gx_last_us)
        self.gy.set_limits(settings.gy_first_us, settings.gy_last_us)

    def wake(self, gx: int, gy: int) -> "Iterator[None]":
        """Start the pulses where each servo last was, or else at the position given.

        A servo may be anywhere after power-on and leaps at its first pulse. Starting one at a
        time halves the inrush.
        """
        for servo, fallback in ((self.gy, gy), (self.gx, gx)):
            known = servo.position >= 0
            servo.drive(servo.position if known else fallback)
            for _ in range(0 if known else _STAGGER_TICKS):
                yield

    def fastest_ms(self, gx_change: int, gy_change: int) -> int:
        """The least time that the servos' rated speed allows for a move."""
        pulse_ns = max(abs(gx_change * self.gx.span_us), abs(gy_change * self.gy.span_us))
        return rated_ms(pulse_ns, self._us_per_s)

    def least_ms(self, stride: "Sequence[int]", at: int) -> int:
        """The same for the segment of a stride that ends at this index."""
        return self.fastest_ms(stride[at] - stride[at - 3], stride[at + 1] - stride[at - 2])

    def move_carefully(self, gx: int, gy: int) -> "Iterator[None]":
        """Ramp both pulses in a straight line, slowly enough for the move to be measured."""
        from_gx, from_gy = self.gx.position, self.gy.position
        gx_ns, gy_ns = (gx - from_gx) * self.gx.span_us, (gy - from_gy) * self.gy.span_us
        ticks = careful_ticks(gx_ns, gy_ns, self._us_per_s)
        for tick in range(1, ticks + 1):
            self.gx.drive(from_gx + careful_progress(gx - from_gx, tick, ticks))
            self.gy.drive(from_gy + careful_progress(gy - from_gy, tick, ticks))
            yield

    def relax(self) -> None:
        self.gx.relax()
        self.gy.relax()
