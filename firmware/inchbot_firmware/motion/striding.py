"""Moving without stopping. A stride is a flat list of gx, gy and the milliseconds to get there."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.arm import joints_at
from inchbot_firmware.platform import TICK_MS
from inchbot_firmware.run import Run
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.policy import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator, Sequence

_WALK_SLOWDOWN = const(3)  # times the least time that the servos' rated speed allows
_WINDOW_TICKS = 40 // TICK_MS
# Braking at 0.5 m/s², as the skid does downhill, a body that covers d in the window coasts
# for d² over this.
_BRAKING_UM = const(1600)
_MOST_COASTING = const(8)  # windows
_MOST_IDLE_MS = const(1000)  # of whole laps that gain no ground
CLEAR_UM = const(4000)  # less in a lap may be the encoder's error


class AtLeash(Exception):
    """The body could coast past the leash unless the arm stops now."""


def require_gait(policy: Policy) -> None:
    if policy.is_blank():
        raise InchbotError("The robot has no gait yet. Run `inchbot learn`, or upload one.")


class Strider:
    """Plays strides on the arm, lap after lap."""

    def __init__(self, run: Run) -> None:
        self._run, self._arm, self._wheel = run, run.arm, run.wheel
        self.turning_side = 0  # where it stops sooner, as turning round can take a move outwards
        self.lunge = 0  # the most counts in any window
        self.rests = 0  # for pauses and flash writes
        self._reached = (0, 0)
        self._due_ms = TICK_MS  # how far into the next segment the next tick falls
        self._recent = [0] * _WINDOW_TICKS
        self.longest_lap = 0  # in counts
        self.patience_ms = _MOST_IDLE_MS  # until it next gains ground
        self.rocked = False  # in the last lap; a few such laps may only have been misread
        self._idle_at = self._idle_ms = self._idle_laps = 0
        self._braking = max(1, run.wheel.counts_in(_BRAKING_UM))

    def grid_stride(self, cycle: list[int], slowdown: int = _WALK_SLOWDOWN) -> list[int]:
        stride: list[int] = []
        for state in cycle:
            stride.extend(joints_at(self._run.grid, state) + (0,))
        for at in range(0, len(stride), 3):
            stride[at + 2] = self._arm.least_ms(stride, at) * slowdown
        return stride

    def go_to_start(self, stride: "Sequence[int]") -> "Iterator[None]":
        yield from self._run.rest()
        yield from self._run.go_to(stride[-3], stride[-2])
        self.set_off()

    def set_off(self) -> None:
        """The next lap starts from rest, wherever the arm is."""
        self._reached, self._due_ms = (self._arm.gx.position, self._arm.gy.position), TICK_MS
        self._recent = [self._wheel.counts] * _WINDOW_TICKS
        self._idle_at, self._idle_ms, self._idle_laps = self._wheel.counts, 0, 0

    def is_stuck(self) -> bool:
        """Ask after each lap: with a jammed wheel, the body could crawl past its leash unseen."""
        idle = self._idle_ms > self.patience_ms and self._idle_laps > (4 if self.rocked else 1)
        return idle and self._run.settings.stall_stop > 0

    def lap(self, stride: "Sequence[int]", first: int = 0) -> "Generator[None, None, int]":
        """Play the stride from this index to its end, never above the rated speed.

        Returns the time by the stride's own clock, which is finer than a tick.
        """
        run, arm, wheel = self._run, self._arm, self._wheel
        run.check_health()
        played_ms, began_at, self.rocked = 0, wheel.counts, False
        for at in range(first, len(stride), 3):
            from_gx, from_gy = self._reached
            gx_change, gy_change = stride[at] - from_gx, stride[at + 1] - from_gy
            ms = max(1, stride[at + 2], arm.fastest_ms(gx_change, gy_change))
            while self._due_ms <= ms:
                if run.needs_rest():
                    yield from self._take_a_rest()
                self._mind_leash()
                arm.gx.drive(from_gx + gx_change * self._due_ms // ms)
                arm.gy.drive(from_gy + gy_change * self._due_ms // ms)
                self._due_ms += TICK_MS
                yield
            self._due_ms -= ms
            self._reached = (stride[at], stride[at + 1])
            played_ms += ms
            self.rocked |= abs(wheel.counts - began_at) > 2 * wheel.jitter
        self.longest_lap = max(self.longest_lap, abs(wheel.counts - began_at))
        if abs(wheel.counts - self._idle_at) > max(
            wheel.counts_in(CLEAR_UM), self.longest_lap // 4
        ):
            self._idle_at, self._idle_ms, self._idle_laps = wheel.counts, 0, 0
            self.patience_ms = _MOST_IDLE_MS
        else:
            self._idle_ms, self._idle_laps = self._idle_ms + played_ms, self._idle_laps + 1
        return played_ms

    def _take_a_rest(self) -> "Iterator[None]":
        self.rests += 1
        yield from self._wheel.settle()
        yield from self._run.rest()
        self._recent = [self._wheel.counts] * _WINDOW_TICKS

    def _mind_leash(self) -> None:
        counts, leash = self._wheel.counts, self._run.leash
        side = 1 if counts > 0 else -1
        outward = (counts - self._recent.pop(0)) * side
        self._recent.append(counts)
        self.lunge = max(self.lunge, abs(outward))
        if leash and outward > self._wheel.jitter:
            coast = min(outward * outward // self._braking, outward * _MOST_COASTING)
            reserve = leash // 16 if side == self.turning_side else 0
            if abs(counts) + coast + self.lunge * 3 // 2 + reserve >= leash:
                raise AtLeash
