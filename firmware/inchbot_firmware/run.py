"""What all runs share: the clock, the limits, careful moves, pausing, recording and saving."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.arm import joints_at
from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.persistence.memory import Memory
from inchbot_firmware.platform import TICK_MS
from inchbot_protocol import events
from inchbot_protocol.settings import RunSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

_HOLD_TICKS = 1000 // TICK_MS  # a paused arm goes limp after this
_SAVE_MS = const(19_000)
_FADING_UM = const(70)  # a tick
_FAULT_REPEATS = const(3)  # checks in a row: a servo's inrush dips the supply


class EndRun(Exception):
    """Its argument is the reason: one of events.ENDINGS or events.FAULTS."""


class Run:
    """A mode is a subclass whose `act` yields once a tick. Its `on_x` methods answer `tell x`."""

    overridable: "tuple[str, ...]" = ("leash_mm",)  # settings that `start` may replace
    recorded = True  # replaces the last run in the journal
    learns = False  # changes the policy
    guarded = True  # refuses to run with a faulty sensor or supply

    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        self._parts, self._memory = parts, memory
        self.arm, self.wheel = parts.arm, parts.wheel
        self.policy, self.grid = memory.policy, memory.grid
        self.settings = settings
        self.t_ms = 0
        self.step = 0
        self.state = self.policy.start
        self.paused = bool(settings.paused)
        self.waiting = False  # paused and at rest
        self.leash = self.wheel.counts_in(settings.leash_mm * 1000)
        self.doubt = ""  # the fault that it is looking into, should its time run out first
        self.stopping = False
        self.heard_ms = 0  # when the host last asked for anything
        self.front = 0  # the furthest that it has been in the last seconds
        self._fading = self.wheel.counts_in(_FADING_UM)
        self._fault_streak = self._saved_ms = 0
        self._first_walk = self.policy.walk() if self.learns and memory.is_worth_keeping() else None

    def act(self) -> "Iterator[None]":
        raise NotImplementedError

    def wind_down(self) -> "Iterator[None]":
        """Finish what must be finished after the pulses have stopped, before saving."""
        yield from ()

    def watch(self, elapsed_ms: int) -> None:
        """Called before each tick of `act`."""
        self.t_ms += elapsed_ms
        if not self.wheel.update(self.counts_travel()) and self.guarded:
            raise EndRun("no-encoder")
        counts = self.wheel.counts
        self.front = counts if counts > self.front else self.front - self._fading
        if self.t_ms >= self.settings.ms:
            raise EndRun(self.doubt or "time")
        if self.leash and abs(counts) >= self.leash:
            raise EndRun("leash")

    def counts_travel(self) -> bool:
        return not self.waiting  # whatever turns a paused robot's wheel is not the robot

    def x_tenths(self) -> int:
        """Tenths of a millimetre from the start."""
        return self.wheel.distance(self.wheel.counts, 10)

    def record(self, event: "events.Event") -> None:
        if self.recorded:
            self._memory.journal.add(self.step, self.t_ms, event)

    def go_to(self, gx: int, gy: int) -> "Generator[None, None, int]":
        """Move carefully and wait for the body to rest. Returns how many ticks it coasted."""
        yield from self.arm.wake(gx, gy)
        yield from self.arm.move_carefully(gx, gy)
        return (yield from self.wheel.settle())

    def go_to_state(self, state: int) -> "Generator[None, None, int]":
        coasted = yield from self.go_to(*joints_at(self.grid, state))
        self.state = state
        return coasted

    def needs_rest(self) -> bool:
        """Whether `rest` would take time. A mode that moves without stopping asks first."""
        return self.paused or self._memory.journal.nearly_full() or self._has_unsaved_work()

    def _has_unsaved_work(self) -> bool:
        return self.learns and not self.waiting and self.t_ms - self._saved_ms > _SAVE_MS

    def rest(self) -> "Iterator[None]":
        """Call regularly, with the robot still: checks its health, writes flash, and pauses."""
        self.check_health()
        self._save_if_due()
        idle_ticks = 0
        while self.paused and not self.has_orders():
            self.waiting = True
            idle_ticks += 1
            if idle_ticks == _HOLD_TICKS:
                self.arm.relax()
                self.save()  # a paused robot is likely to be switched off
            self._save_if_due()
            yield
        self.waiting = False

    def check_health(self) -> None:
        fault = self._parts.fault() if self.guarded else ""
        self._fault_streak = self._fault_streak + 1 if fault else 0
        if self._fault_streak >= _FAULT_REPEATS:
            raise EndRun(fault)

    def has_orders(self) -> bool:
        """Whether there is something to do although paused."""
        return False

    def save(self, ending: str = "") -> None:
        memory, self._saved_ms = self._memory, self.t_ms
        if self._first_walk and self._first_walk != self.policy.walk():
            self._first_walk = None  # one run is one step of undo
            memory.try_writing(memory.keep_policy)
        if self.learns:
            memory.save_policy()
        if self.recorded:
            memory.try_writing(memory.journal.flush)

    def _save_if_due(self) -> None:
        memory = self._memory
        if self._has_unsaved_work():
            self.save()
        if self.recorded and memory.journal.nearly_full():
            memory.try_writing(memory.journal.start_segment)

    def on_pause(self, paused: bool) -> None:
        if bool(paused) != self.paused:
            self.paused = bool(paused)
            self.record(events.Pause(int(self.paused)))
