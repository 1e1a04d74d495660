"""Counts what a learner's loops would cost on a Pico, and keeps the robot alive meanwhile."""

from inchbot_firmware.compiler import const
from inchbot_firmware.platform import TICK_MS, Platform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import TypeVar

    T = TypeVar("T")

_ROUNDS_A_CHECK = const(32)
_MOST_MS = const(5000)


class Meter:
    def __init__(self, platform: Platform, attend: "Callable[[int], None]") -> None:
        """`attend` is told how many milliseconds the present piece of work has taken."""
        self._time, self._attend = platform.time, attend
        self._owed_us = self._rounds = 0
        self.start()

    def start(self) -> None:
        self._us, self._began = 0, self._time.ticks_ms()

    def spend(self, us: int) -> bool:
        self._us += us
        self._rounds += 1
        if self._rounds >= _ROUNDS_A_CHECK:
            ms = self._real_ms() or self._us // 1000
            if ms > _MOST_MS:
                raise RuntimeError("one step took over 5 s on a Pico, so this loop may be endless")
            self._attend(ms)
            self._rounds = 0
        return True

    def loop(self, items: "Iterable[T]", us: int) -> "Iterator[T]":
        for item in items:
            self.spend(us)
            yield item

    def finish(self) -> None:
        if not self._real_ms():  # a virtual clock stands still while the robot computes
            self._owed_us += self._us

    def pay_a_tick(self) -> bool:
        owes = self._owed_us >= 1000 * TICK_MS
        self._owed_us -= 1000 * TICK_MS * owes
        return owes

    def _real_ms(self) -> int:
        ms: int = self._time.ticks_diff(self._time.ticks_ms(), self._began)
        return ms
