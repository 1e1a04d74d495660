"""Single moves, each ordered by the host."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_firmware.modes.stepping import Stepping, whole_number
from inchbot_firmware.run import EndRun
from inchbot_protocol import events
from inchbot_protocol.settings import LIMITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_HOST_LOST_MS = const(1500)


class Manual(Stepping):
    """Measures each move and learns nothing."""

    def act(self) -> "Iterator[None]":
        yield from self.get_ready()
        while True:
            self.paused = True
            self.mark = self.wheel.counts
            yield from self.rest()
            yield from self.order or ()
            self.order = None
            self.check_steps()

    def get_ready(self) -> "Iterator[None]":
        return self.go_to_state(self.state)

    def on_step(self, action: int) -> None:
        self.accept(self._move(self.check_action(action)))

    def _move(self, action: int) -> "Iterator[None]":
        state = self.state
        yield from self.go_to_state(self.grid.after(state, action))
        self.step += 1
        reward = self.take_reward()
        self.record(events.Step(state, action, reward, self.x_tenths(), events.BY_PERSON, 0, 0))

    def on_pose(self, gx: int, gy: int) -> None:
        self.accept(self._pose(whole_number(gx, 0, FULL_RANGE), whole_number(gy, 0, FULL_RANGE)))

    def _pose(self, gx: int, gy: int) -> "Iterator[None]":
        yield from self.go_to(gx, gy)
        self.end_at(gx, gy)

    def end_at(self, gx: int, gy: int) -> None:
        grid, half = self.grid, FULL_RANGE // 2
        self.state = grid.state(
            (gx * (grid.nx - 1) + half) // FULL_RANGE, (gy * (grid.ny - 1) + half) // FULL_RANGE
        )
        self.step += 1
        self.record(events.Pose(gx, gy, self.take_reward(), self.x_tenths()))


class Service(Manual):
    """For calibration and diagnosis: tries out limits, and works with parts missing."""

    overridable = ("leash_mm",) + LIMITS
    recorded = False
    guarded = False

    def watch(self, elapsed_ms: int) -> None:
        super().watch(elapsed_ms)
        if self.t_ms - self.heard_ms > _HOST_LOST_MS:
            raise EndRun("stopped")  # or the servos would stay loaded

    def get_ready(self) -> "Iterator[None]":
        yield from ()  # nothing moves before the first order

    def rest(self) -> "Iterator[None]":
        while self.order is None:  # the arm keeps holding, so that horns can be fitted
            self.waiting = True
            yield

    def counts_travel(self) -> bool:
        return True  # the robot is pushed along a ruler while it waits
