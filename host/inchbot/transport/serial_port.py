"""Opening and closing serial ports, with every quirk in one place."""

import contextlib
import errno
import os
import subprocess
import sys
from glob import iglob

import serial
from serial.tools import list_ports

from inchbot_protocol.errors import InchbotError

BAUD = 115200
READ_SECONDS = 0.05
_CP210X = 0x10C4
_JUST_PLUGGED_IN = "or wait 15 s if it was just plugged in."

# A board that restarts or is pulled while its port opens fails inside termios, not with OSError.
_OPEN_ERRORS: tuple[type[Exception], ...] = (OSError, ValueError)
if sys.platform != "win32":
    import termios

    _OPEN_ERRORS += (termios.error,)

if "inchbot_sim" not in serial.protocol_handler_packages:
    serial.protocol_handler_packages.append("inchbot_sim")


class BusyError(InchbotError):
    def __init__(self, name: str, place: str = "") -> None:
        super().__init__(
            f"{name} is busy. Close the program that uses it (Thonny, mpremote, another inchbot), "
            + ("or use another robot with sim://?flash=DIR." if place else _JUST_PLUGGED_IN)
        )
        self.place = os.path.realpath(place or name)


def place_of(port: serial.SerialBase) -> str:
    """One name for a port that has several. That of a virtual robot is its flash folder."""
    return os.path.realpath(getattr(port, "place", port.name or ""))


def is_held_elsewhere(name: str) -> bool:
    """Found without opening it, which would set its baud rate and drop its unread data."""
    if sys.platform == "darwin":
        with contextlib.suppress(OSError):
            holders = subprocess.run(["lsof", "-t", name], capture_output=True).stdout.split()
            return bool(set(map(int, holders)) - {os.getpid()})
    device = os.path.realpath(name)
    for link in iglob("/proc/[0-9]*/fd/*"):  # Windows has none, but opens every port exclusively
        with contextlib.suppress(OSError):
            if os.readlink(link) == device and not link.startswith(f"/proc/{os.getpid()}/"):
                return True
    return False


def open_port(name: str) -> serial.SerialBase:
    try:
        port = serial.serial_for_url(
            name, BAUD, timeout=READ_SECONDS, write_timeout=2, exclusive=True, do_not_open=True
        )
        # DTR off with RTS on holds an ESP32 in reset. Both default to on, which is safe, except
        # that Windows' CP210x driver raises them in the wrong order.
        careful = sys.platform == "win32" and any(
            info.device == name and info.vid == _CP210X for info in list_ports.comports()
        )
        if careful:
            port.dtr = port.rts = False
        port.open()
        if careful:
            port.dtr = True
            port.rts = True
    except _OPEN_ERRORS as error:
        if getattr(error, "filename", None):
            raise  # about a file that a sim:// address names, not about a port
        # Windows reports a port in use as denied, and only in the text.
        code = getattr(error, "errno", None)
        if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
            raise BusyError(name, getattr(error, "place", "")) from error
        raise InchbotError(_explain(name, error)) from error
    return port


def close_port(port: serial.SerialBase) -> None:
    # RTS goes first, for the same reason. A pseudo-terminal or a pulled cable has no such lines.
    with contextlib.suppress(OSError):
        port.rts = False
        port.dtr = False
    with contextlib.suppress(OSError):
        port.close()


def _explain(name: str, error: Exception) -> str:
    code = getattr(error, "errno", None)
    if code == errno.EACCES:
        return (
            f"No permission to use {name}. Run `sudo usermod -aG dialout $USER` (uucp on Arch), "
            "then log in again."
        )
    if code == errno.ENOENT or "FileNotFoundError" in str(error):
        return f"There is no port {name}. Check the cable, and list robots with `inchbot ports`."
    return f"Cannot open {name} as a serial port ({error}). List robots with `inchbot ports`."
