"""What `machine.Encoder` is on an ESP32, made from two of an RP2's PIO state machines.

Each follows the edges of one channel and looks at the other, so any two pins will do. X counts
the edges at which its channel leads, and Y those at which it lags; PIO can only count down.
"""

# The PIO assembler supplies the names that the program uses.
# ruff: noqa: F821
# mypy: disable-error-code="name-defined, untyped-decorator"

import rp2

from inchbot_firmware.compiler import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BITS = const(15)  # of each register: the two together are still a small integer
_SHIFT_IN_X = const(0x4020 | _BITS)
_SHIFT_IN_Y = const(0x4040 | _BITS)
_CLOCK_HZ = const(2_000_000)  # five cycles an edge at most; slow enough to ignore ringing


@rp2.asm_pio(autopush=True, push_thresh=2 * _BITS)
def _follow_edges() -> None:
    label("low")
    wait(1, pin, 0)
    jmp(pin, "rose last")
    jmp(x_dec, "high")
    jmp("high")  # at zero, a counting jump falls through
    label("rose last")
    jmp(y_dec, "high")
    label("high")
    wait(0, pin, 0)
    jmp(pin, "fell first")
    jmp(y_dec, "low")
    jmp("low")
    label("fell first")
    jmp(x_dec, "low")


class PioCounter:
    def __init__(self, a: "Any", b: "Any") -> None:
        self._a = rp2.StateMachine(0, _follow_edges, _CLOCK_HZ, in_base=a, jmp_pin=b)
        self._b = rp2.StateMachine(1, _follow_edges, _CLOCK_HZ, in_base=b, jmp_pin=a)
        self._a.active(1)
        self._b.active(1)

    def value(self) -> int:
        return _lead(self._a) - _lead(self._b)

    def deinit(self) -> None:
        self._a.active(0)
        self._b.active(0)


def _lead(machine: "Any") -> int:
    machine.exec(_SHIFT_IN_X)
    machine.exec(_SHIFT_IN_Y)
    both: int = machine.get()
    return both - (both >> _BITS)  # Y less X, in the low bits
