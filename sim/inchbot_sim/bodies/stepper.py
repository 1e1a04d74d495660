"""A body moved from rest to rest by the firmware's careful move, without the rest of the firmware.

Joints are given as shares of their range, from 0 to 1.
"""

from functools import cache

from inchbot_firmware.drivers.arm import careful_progress, careful_ticks
from inchbot_firmware.drivers.wheel import jitter_of, settle
from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.grid import Grid
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.bodies.build import Limits

Joints = tuple[float, float]
Pulses = tuple[float, float]  # in microseconds

_PLACING_MS = 400
_WHOLE = 1 << 30


def joints_of(grid: Grid, state: int) -> Joints:
    gx, gy = grid.position(state)
    return gx / (grid.nx - 1), gy / (grid.ny - 1)


def pulses_at(limits_us: Limits, gx: float, gy: float) -> Pulses:
    gx_first, gx_last, gy_first, gy_last = limits_us
    return gx_first + (gx_last - gx_first) * gx, gy_first + (gy_last - gy_first) * gy


@cache
def _shares_done(ticks: int) -> list[float]:
    return [careful_progress(_WHOLE, tick, ticks) / _WHOLE for tick in range(1, ticks + 1)]


class Stepper:
    def __init__(self, body: PhysicsBody, gx: float = 0.5, gy: float = 0.5) -> None:
        self.body = body
        self.moved_ms = 0  # spent in `move`, settling included
        self._limits = body.build.limits_us()
        self._wheel = wheel = body.build.design.wheel
        self._jitter = jitter_of(round(1000 * wheel.encoder_counts / wheel.circumference_mm))
        self.place(gx, gy)

    def place(self, gx: float, gy: float) -> None:
        """Go there without measuring."""
        self._pulses = pulses_at(self._limits, gx, gy)
        self.body.advance(_PLACING_MS, *self._pulses)

    def move(self, gx: float, gy: float) -> float:
        """Go there as a learning step does. Returns the millimetres that the wheel shows."""
        body, turns, counts = self.body, self.body.wheel_turns, self._wheel.encoder_counts
        from_gx, from_gy = self._pulses
        self._pulses = to_gx, to_gy = pulses_at(self._limits, gx, gy)
        across, up = to_gx - from_gx, to_gy - from_gy
        ticks = careful_ticks(round(1000 * across), round(1000 * up), body.build.rated_us_per_s)
        for done in _shares_done(ticks):
            body.advance(TICK_MS, from_gx + across * done, from_gy + up * done)
        for _ in settle(lambda: round(body.wheel_turns * counts), self._jitter):
            body.advance(TICK_MS, to_gx, to_gy)
            ticks += 1
        self.moved_ms += ticks * TICK_MS
        return (body.wheel_turns - turns) * self._wheel.circumference_mm
