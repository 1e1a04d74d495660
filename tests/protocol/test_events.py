import pytest
from hypothesis import given
from hypothesis import strategies as st

from inchbot_protocol import events
from inchbot_protocol.unpacker import Unpacker

numbers = st.integers(-(2**29), 2**29)
any_event = st.one_of(
    st.builds(kind, st.lists(numbers, max_size=9))
    if kind in events.LISTS
    else st.builds(kind, *[numbers] * len(kind._fields))
    for kind in events.KINDS
)


def pack(*timed_events):
    buffer, used = bytearray(), 0
    for step, t_ms, event in timed_events:
        used = events.pack_into(buffer, used, step, t_ms, event)
    return bytes(buffer[:used])


@given(st.lists(st.tuples(numbers, numbers, any_event), max_size=5))
def test_events_survive_every_split(timed_events):
    data = pack(*timed_events)
    for at in range(len(data) + 1):
        unpacker = Unpacker()
        unpacked = unpacker.feed(data[:at]) + unpacker.feed(data[at:])
        assert repr(unpacked) == repr(timed_events)  # as tuples, two kinds can be equal


def test_an_event_is_packed_as_the_protocol_page_says():
    assert pack((1, 200, events.Lap(-3))) == bytes([6, 6, 2, 0x90, 3, 5])


@pytest.mark.parametrize("kind", [98, 1], ids=["kind 49", "kind -1"])
@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_an_unknown_kind_is_skipped(kind, count):
    known, unknown = (1, 200, events.Lap(7)), bytes([kind, 2 * count] + [4] * count)
    assert Unpacker().feed(pack(known) + unknown + pack(known)) == [known, known]


@pytest.mark.parametrize("reason", events.ENDINGS + events.FAULTS)
def test_every_ending_has_its_own_code(reason):
    assert events.end_reason(events.end_code(reason)) == reason
