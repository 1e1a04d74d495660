from hypothesis import given
from hypothesis import strategies as st

from inchbot_protocol import frames, session
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.requester import Requester

messages = st.lists(st.integers(-(2**30), 2**30) | st.text(max_size=4), min_size=1, max_size=4)
damage = st.lists(
    st.tuples(st.sampled_from(["drop", "repeat", "corrupt"]), st.integers(0), st.integers(1, 255)),
    max_size=4,
)


def spoil(data, edits):
    data = bytearray(data)
    for kind, place, amount in edits:
        if data:
            at = place % len(data)
            if kind == "drop":
                del data[at : at + amount % 5 + 1]
            elif kind == "repeat":
                data[at:at] = data[at : at + amount]
            else:
                data[at] ^= amount
    return bytes(data)


def decode_all(pieces):
    splitter = frames.LineSplitter()
    lines = [line for piece in pieces for line in splitter.feed(piece)]
    return [frame for frame in map(frames.decode, lines) if frame]


@given(messages)
def test_a_frame_is_printable_and_survives_every_split(message):
    data = frames.encode(frames.REQUEST, 7, message)
    assert all(32 <= byte < 127 for byte in data.strip())
    for at in range(len(data) + 1):
        assert decode_all([data[:at], data[at:]]) == [(7, message)]


@given(messages, damage, st.binary(max_size=600))
def test_damage_yields_no_wrong_message_and_the_next_frame_is_read(message, edits, noise):
    spoiled = spoil(frames.encode(frames.REQUEST, 7, message), edits)
    *before, last = decode_all([noise, spoiled, noise, frames.encode(frames.REQUEST, 8, ["next"])])
    assert all(frame == (7, message) for frame in before)
    assert last == (8, ["next"])


class Conversation:
    def __init__(self):
        self.done = []
        self.robot = session.Responder(self.handle)
        self.host = Requester(session.SEQUENCES - 3)  # wraps during the test
        assert self.exchange(self.host.ask("hello")) == ["ok", 1]

    def handle(self, verb, *arguments):
        if verb == "refuse":
            raise InchbotError("x" * 1000)
        self.done.append((verb, *arguments))
        return len(self.done)

    def exchange(self, request):
        return self.host.feed(self.robot.feed(request))


@given(st.lists(st.lists(st.tuples(damage, damage), max_size=3), min_size=1, max_size=6))
def test_each_move_is_made_once_however_its_tries_are_spoiled(tries_per_move):
    talk = Conversation()
    earlier = b""
    for number, tries in enumerate(tries_per_move):
        request = talk.host.ask("move", number)
        for outward, homeward in tries:
            reply = talk.robot.feed(earlier + spoil(request, outward))
            assert talk.host.feed(spoil(reply, homeward)) in (None, ["again"], ["ok", number + 2])
        assert talk.exchange(request) == ["ok", number + 2]
        earlier += request
    assert talk.done[1:] == [("move", number) for number in range(len(tries_per_move))]


def test_a_restarted_robot_does_not_repeat_a_retried_move():
    talk = Conversation()
    request = talk.host.ask("move")
    talk.robot.feed(request)
    talk.robot = session.Responder(talk.handle)
    assert talk.exchange(request) == [session.STRANGER]
    assert talk.done == [("hello",), ("move",)]


def test_boot_chatter_and_tracebacks_are_skipped():
    talk = Conversation()
    reply = talk.robot.feed(talk.host.ask("move"))
    chatter = b'rst:0x1 \xff\xfe\r\nTraceback (most recent call last):\r\n  File "main.py"\r\n>>> '
    assert talk.host.feed(chatter + reply + chatter) == ["ok", 2]


def test_a_long_refusal_still_fits_a_line():
    talk = Conversation()
    assert talk.exchange(talk.host.ask("refuse"))[0] == session.REFUSED


def test_an_endless_line_takes_bounded_memory():
    splitter = frames.LineSplitter()
    for _ in range(1000):
        assert splitter.feed(b"#" * 100) == []
    assert len(splitter.feed(b"\n")[0]) == frames.MAX_LINE + 1
