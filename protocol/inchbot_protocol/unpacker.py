"""Reading the events that events.py packs. A board never loads this."""

from inchbot_protocol.events import KINDS, Gait, Samples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from inchbot_protocol.events import Event


class Unpacker:
    """Reads events from bytes that may be split anywhere. It skips those of an unknown kind."""

    def __init__(self) -> None:
        self._numbers: list[int] = []
        self._value = self._shift = 0

    def feed(self, data: bytes) -> "list[tuple[int, int, Event]]":
        """The step number, the time and the event, for each event that these bytes complete."""
        events = []
        for byte in data:
            self._value |= (byte & 127) << self._shift
            self._shift += 7
            if byte < 128:
                numbers = self._numbers
                numbers.append((self._value >> 1) ^ -(self._value & 1))
                self._value = self._shift = 0
                if len(numbers) >= 2 and len(numbers) - 2 >= numbers[1]:
                    event = _event(numbers[0], numbers[4:]) if len(numbers) >= 4 else None
                    if event is not None:
                        events.append((numbers[2], numbers[3], event))
                    self._numbers = []
        return events


def path_of(samples: Samples) -> list[list[float]]:
    """For each tick, gx and gy in thousandths and the distance in mm."""
    path: list[list[float]] = []
    gx = gy = hundredths = 0
    for at in range(0, len(samples.changes) - 2, 3):
        across, up, on = samples.changes[at : at + 3]
        gx, gy, hundredths = gx + across, gy + up, hundredths + on
        path.append([gx, gy, hundredths / 100])
    return path


def _event(number: int, fields: list[int]) -> "Event | None":
    if not 0 <= number < len(KINDS):
        return None
    kind = KINDS[number]
    try:
        return (
            Gait(fields) if kind is Gait else Samples(fields) if kind is Samples else kind(*fields)
        )
    except TypeError:  # other fields make it another kind
        return None
