"""A board's files, reached through its REPL by mpremote.

mpremote runs as a program, because its Python interface is not stable. Files travel inside a few
scripts, with checksums: its own `cp` has none, and needs ten times the round trips.
"""

import json
import os
import subprocess
import sys
import time
from base64 import b64decode, b64encode
from binascii import crc32
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import serial

from inchbot.transport.serial_port import close_port, open_port
from inchbot_protocol.errors import InchbotError

PATIENCE_SECONDS = 2.0  # for a program to save its state and end
_TRIES = 30
_MPREMOTE_SECONDS = 600  # a full filesystem takes minutes to read at 115200 baud
_PIECE_BYTES = 3072
_SCRIPT_CHARACTERS = 8000  # a board compiles a script in its own memory
_RESULT = "inchbot:"

# Runs on the board, on any MicroPython that it may have come with.
_HELPERS = f"""
import binascii, json, os, sys
def tell(*values):
    print("{_RESULT}" + json.dumps(values))
def pieces(path):
    with open("/" + path, "rb") as file:
        while True:
            piece = file.read(768)
            if not piece:
                return
            yield piece
def walk(folder):
    for entry in os.ilistdir("/" + folder):
        path = folder + entry[0]
        if entry[1] == 0x4000:
            yield from walk(path + "/")
        else:
            yield path
def survey():
    about, space = sys.implementation, os.statvfs("/")
    board = getattr(about, "_machine", None) or os.uname().machine
    tell(board, about.version[:3], getattr(about, "_mpy", 0), space[2] > 0, space[0] * space[3])
    for path in walk(""):
        checksum = 0
        for piece in pieces(path):
            checksum = binascii.crc32(piece, checksum)
        tell(path, checksum)
def get(path):
    for piece in pieces(path):
        tell(path, binascii.b2a_base64(piece).decode())
def put(path, mode, checksum, text):
    data = binascii.a2b_base64(text)
    if binascii.crc32(data) != checksum:
        raise ValueError("garbled on the way")
    with open("/" + path, mode) as file:
        file.write(data)
def folder(path):
    try:
        os.mkdir("/" + path)
    except OSError:
        pass
"""


@dataclass(frozen=True)
class Survey:
    board: str
    version: tuple[int, ...]
    mpy: int  # sys.implementation._mpy: the compiled format that it takes
    has_filesystem: bool
    free_bytes: int
    files: dict[str, int]  # the CRC-32 of each


def interrupt(name: str) -> bool:
    """Bring a board to a fresh MicroPython prompt, if it has one.

    mpremote would send a single Ctrl-C, which a bare `except` or a callback swallows, and would
    wait for ever on a boot.py that does not end.
    """
    port = open_port(name)
    try:
        if not _reach_prompt(port):
            return False
        port.write(b"\x01\x04")  # a soft reset in the raw REPL stops timers, and skips main.py
        _listen(port, b"soft reboot", PATIENCE_SECONDS)
        return _reach_prompt(port)
    except OSError:
        return False  # a hung board takes no more input, and a restarting one goes away
    finally:
        close_port(port)


def _reach_prompt(port: serial.SerialBase) -> bool:
    """Gently at first: a robot saves what it has learned when it is interrupted."""
    for seconds in [PATIENCE_SECONDS] + [PATIENCE_SECONDS / 20] * _TRIES:
        port.write(b"\x03")
        time.sleep(0.05)  # Ctrl-C empties the board's input
        port.write(b"\x02")  # leaves the raw REPL, and prints the banner
        if _listen(port, b"MicroPython v", seconds):
            return _listen(port, b">>> ", PATIENCE_SECONDS)
    return False


def _listen(port: serial.SerialBase, text: bytes, seconds: float) -> bool:
    heard, end = b"", time.monotonic() + seconds
    while not heard.endswith(text) and time.monotonic() < end:
        heard = heard[-len(text) :] + port.read(1)
    return heard.endswith(text)


def survey(port: str) -> Survey:
    (board, version, *rest), *files = _run(port, ["survey()"])
    mpy, has_filesystem, free_bytes = rest
    return Survey(board, tuple(version), mpy, has_filesystem, free_bytes, dict(files))


def read_files(port: str, checksums: dict[str, int]) -> dict[str, bytes]:
    files = {path: bytearray() for path in checksums}
    for path, text in _run(port, [f"get({path!r})" for path in files]):
        files[path] += b64decode(text)
    if {path: crc32(data) for path, data in files.items()} != checksums:
        raise InchbotError(f"Files from {port} arrived garbled. Try again, with another cable.")
    return {path: bytes(data) for path, data in files.items()}


def change_files(port: str, remove: Iterable[str], write: dict[str, bytes], then: str = "") -> None:
    """In the order given. `then` is mpremote's `reset` or `bootloader`."""
    lines = [f"os.remove({'/' + path!r})" for path in remove]
    folders = {path[:at] for path in write for at, letter in enumerate(path) if letter == "/"}
    lines += [f"folder({path!r})" for path in sorted(folders)]
    for path, data in write.items():
        for at in range(0, len(data) or 1, _PIECE_BYTES):
            piece = data[at : at + _PIECE_BYTES]
            lines.append(f"put{(path, 'ab' if at else 'wb', crc32(piece), b64encode(piece))!r}")
    _run(port, lines, then)


def _run(port: str, lines: list[str], then: str = "") -> list[Any]:
    """What the lines `tell`."""
    scripts = [_HELPERS]
    for line in lines:
        if len(scripts[-1]) + len(line) > _SCRIPT_CHARACTERS:
            scripts.append("")
        scripts[-1] += line + "\n"
    command = [sys.executable, "-m", "mpremote", "connect", f"port:{port}", "resume"]
    advice = "Check the cable and run `inchbot flash` again, which picks up where this stopped."
    with TemporaryDirectory() as folder:
        for number, script in enumerate(scripts):
            path = Path(folder, f"{number}.py")
            path.write_bytes(script.encode())
            command += ["run", str(path), "+"]
        result = run_tool([*command, *then.split()], _MPREMOTE_SECONDS)
    output = result.stdout.splitlines()
    if result.returncode:
        cause = (output or ["no answer"])[-1][:200]
        raise InchbotError(f"mpremote failed on {port} ({cause}). {advice}")
    try:
        return [json.loads(line[len(_RESULT) :]) for line in output if line.startswith(_RESULT)]
    except ValueError as error:
        raise InchbotError(f"The answer from {port} was garbled. {advice}") from error


def run_tool(command: list[str], seconds: float) -> subprocess.CompletedProcess[str]:
    """Its output and its errors, together in `stdout`."""
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONIOENCODING": "utf-8", "NO_COLOR": "1"},
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, f"no end after {seconds:.0f} s")
