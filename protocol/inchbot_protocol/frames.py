"""Messages as printable lines: `<mark><sequence> <JSON list> <CRC-32>`."""

import json
from binascii import a2b_base64, b2a_base64, crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = list[Any]  # a verb or a verdict, and then any JSON values

REQUEST = b"#"  # a comment to the REPL, should the firmware not be running
REPLY = b"@"
MAX_LINE = 252  # with its line ends, a frame fits an ESP32's input ring and a USB FIFO
CHUNK = 144  # bytes of binary data that fit in one line as base64


def encode(mark: bytes, sequence: int, message: "Message") -> bytes:
    line = mark + ("%d %s " % (sequence, json.dumps(message, separators=(",", ":")))).encode()
    # The leading line end cuts off whatever was printed or garbled before.
    return b"\n" + line + _checksum(line) + b"\r\n"


def decode(line: bytes) -> "tuple[int, Message] | None":
    """The sequence number and message, or None unless the line is whole."""
    if len(line) > MAX_LINE or line[-8:] != _checksum(line[:-8]):
        return None
    try:
        sequence, text = line[1:-8].decode().split(" ", 1)
        message = json.loads(text)
        return (int(sequence), message) if message and isinstance(message, list) else None
    except ValueError:
        return None


def _checksum(data: bytes) -> bytes:
    return ("%08x" % crc32(data)).encode()


def to_text(data: "bytes | bytearray | memoryview") -> str:
    return b2a_base64(data)[:-1].decode()


def from_text(text: str) -> bytes:
    return a2b_base64(text)


class LineSplitter:
    """Cuts a byte stream into lines, in bounded memory."""

    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> list[bytes]:
        lines = (self._partial + data).replace(b"\r", b"\n").split(b"\n")
        self._partial = lines.pop()[: MAX_LINE + 1]  # still too long to decode
        return [line for line in lines if line]
