"""The names that MicroPython's compiler knows by their spelling, for CPython to ignore.

`const` writes a value into the code that uses it. `micropython.viper` makes machine code of a
function, in which `ptr8`, `ptr16` and `ptr32` read an array's memory directly. Under CPython they
all do nothing, so a pointer is simply the array. Both give the same results if viper code keeps to
three rules:

- No value leaves the signed 32-bit range, where a board would wrap and CPython would not.
- What is read through a pointer is not negative. Viper does not extend the sign (nor does
  `ptr32` on a 64-bit port), so signed values are stored with an offset.
- What is written through a pointer fits the array's type.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import TypeVar

    T = TypeVar("T")

    class Pointer:
        def __init__(self, buffer: "array[int] | bytearray") -> None: ...
        def __getitem__(self, index: int) -> int: ...
        def __setitem__(self, index: int, value: int) -> None: ...

    ptr8 = ptr16 = ptr32 = Pointer


def const(value: "T") -> "T":
    return value


class micropython:
    viper = staticmethod(const)


if not TYPE_CHECKING:
    ptr8 = ptr16 = ptr32 = const
