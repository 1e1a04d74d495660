"""The host's end of the conversation that session.py describes. A board never loads it."""

from inchbot_protocol import frames
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.session import GARBLED, SEQUENCES


class Requester:
    """Start from a random sequence number, so that hosts are told apart."""

    def __init__(self, sequence: int) -> None:
        self._sequence = sequence
        self._lines = frames.LineSplitter()
        self.chatter: list[bytes] = []  # the latest lines that were not replies

    def ask(self, *message: object) -> bytes:
        """The bytes to send, and to send again until `feed` returns an answer."""
        self._sequence = (self._sequence + 1) % SEQUENCES
        request = frames.encode(frames.REQUEST, self._sequence, list(message))
        if len(request.strip()) > frames.MAX_LINE:
            raise InchbotError("The request is too long for one line. Give fewer options.")
        return request

    def feed(self, data: bytes) -> "frames.Message | None":
        """The answer to the last request, [GARBLED] if it should be repeated, or None so far."""
        answer = None
        for line in self._lines.feed(data):
            if line[:1] != frames.REPLY:
                self.chatter = self.chatter[-19:] + [line]
                continue
            frame = frames.decode(line)
            if frame is None or frame[1] == [GARBLED]:
                answer = answer or [GARBLED]
            elif frame[0] == self._sequence:
                answer = frame[1]
        return answer
