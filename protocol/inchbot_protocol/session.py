"""A conversation in which each request takes effect at most once, and the robot's end of it.

The host has one request outstanding and repeats it, unchanged, until it is answered. The robot
carries out a sequence number once, and answers repeats from memory. It speaks only when spoken
to, so a stalled host cannot stall it.
"""

from inchbot_protocol import frames
from inchbot_protocol.errors import InchbotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PROTOCOL = 1  # the framing and `hello` never change, so that any two versions can tell theirs
SEQUENCES = 1 << 29
_WINDOW = 1000  # how far a sequence number may run ahead, or a stale one lag behind
_MAX_REFUSAL = 220

OK = "ok"
REFUSED = "no"
GARBLED = "again"
STRANGER = "who"  # no hello from this host since the robot started


class Responder:
    """The robot's end. `handle` takes a verb and its arguments and returns the result."""

    def __init__(self, handle: "Callable[..., object]") -> None:
        self._handle = handle
        self._lines = frames.LineSplitter()
        self._sequence = -1
        self._reply = b""

    def feed(self, data: bytes) -> bytes:
        """Bytes from the host in, bytes for the host out."""
        replies = b""
        for line in self._lines.feed(data):
            if line[:1] == frames.REQUEST:
                replies += self._answer(line)
        return replies

    def _answer(self, line: bytes) -> bytes:
        frame = frames.decode(line)
        if frame is None:
            # Chance '#' lines from a stranger get no answer: nobody may be reading.
            return frames.encode(frames.REPLY, 0, [GARBLED]) if line[1:4].isdigit() else b""
        sequence, message = frame
        greeted = self._sequence >= 0
        ahead = (sequence - self._sequence) % SEQUENCES
        if greeted and ahead == 0:
            return self._reply
        if greeted and ahead > SEQUENCES - _WINDOW:
            return b""
        if message[0] != "hello" and not (greeted and ahead < _WINDOW):
            return frames.encode(frames.REPLY, sequence, [STRANGER])
        try:
            reply = [OK, self._handle(*message)]
        except InchbotError as error:
            reply = [REFUSED, str(error)[:_MAX_REFUSAL]]
        self._sequence = sequence
        self._reply = frames.encode(frames.REPLY, sequence, reply)
        return self._reply
