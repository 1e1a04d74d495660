"""The button and the LED."""

from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.settings import NO_PIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONG_PRESS = -1
_GAP_TICKS = 400 // TICK_MS  # the longest between presses that count together
_DEBOUNCE_TICKS = 30 // TICK_MS
_LONG_TICKS = 2000 // TICK_MS

# One bit for each eighth of a second, repeated every two seconds.
IDLE = 0x0001
MOVING = 0xFFFF
PAUSED = 0x0F0F
FAULT = 0x5555


class Panel:
    def __init__(self, machine: "Any", button_pin: int, led_pin: int) -> None:
        pin = machine.Pin
        self._button = None if button_pin == NO_PIN else pin(button_pin, pin.IN, pin.PULL_UP)
        self._led = None if led_pin == NO_PIN else pin(led_pin, pin.OUT, value=0)
        self._lit = 0
        self._held = _LONG_TICKS  # a button that is down at power-on starts nothing
        self._released = self._presses = 0

    def is_down(self) -> bool:
        return self._button is not None and not self._button.value()

    def press(self, counting: bool) -> int:
        """Call once a tick. Returns how many short presses have ended, or LONG_PRESS in mid-press.

        Counting means waiting a moment for another press.
        """
        if self.is_down():
            self._released = 0
            self._held = min(self._held + 1, _LONG_TICKS + 1)
            if self._held != _LONG_TICKS:
                return 0
            self._presses = 0
            return LONG_PRESS
        if not (self._held or self._presses):
            return 0
        self._released += 1
        if self._held and self._released >= _DEBOUNCE_TICKS:
            self._presses += _DEBOUNCE_TICKS <= self._held < _LONG_TICKS
            self._held = 0
        if counting and self._released < _GAP_TICKS:
            return 0
        presses = self._presses
        self._presses = 0
        return presses

    def ignore_this_press(self) -> None:
        if self._held:
            self._held = _LONG_TICKS + 1

    def show(self, pattern: int, now_ms: int) -> None:
        lit = pattern >> (now_ms >> 7 & 15) & 1
        if lit != self._lit and self._led is not None:
            self._led.value(lit)
            self._lit = lit
