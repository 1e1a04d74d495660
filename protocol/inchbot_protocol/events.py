"""What happens in a run, in the compact form that the robot keeps and the host fetches.

Each kind of event is declared here once, for both ends. Every field is an integer, and its name
ends in its unit: `um` is micrometres, `tenths` is 0.1 mm and `tenths_s` is 0.1 mm/s.

Packed, an event is its kind, a count, and that many integers, all as zigzag varints. The first two
integers are the step number and the run's time in milliseconds, and the fields follow.
"""

from collections import namedtuple

Step = namedtuple("Step", "state action reward_um x_tenths steered_by feedback_um mishap")
Gait = namedtuple("Gait", "states")  # here and in Samples, the one field is a list of integers
End = namedtuple("End", "code x_tenths")
Lap = namedtuple("Lap", "x_tenths")
Pause = namedtuple("Pause", "paused")
Change = namedtuple("Change", ())
Update = namedtuple("Update", "q_before_um q_next_um q_after_um")
Pose = namedtuple("Pose", "gx gy reward_um x_tenths")  # joints in thousandths of their range
Trial = namedtuple("Trial", "speed_tenths_s best_tenths_s x_tenths")
Set = namedtuple("Set", "setting value")
# For each tick, the change of gx, of gy and of the distance in 0.01 mm. The first is from zero.
Samples = namedtuple("Samples", "changes")

TYPE_CHECKING = False
if TYPE_CHECKING:
    Event = Step | Gait | End | Lap | Pause | Change | Update | Pose | Trial | Set | Samples

# Flash holds positions in these tuples, so only ever append to them.
KINDS = (Step, Gait, End, Lap, Pause, Change, Update, Pose, Trial, Set, Samples)
LISTS = (Gait, Samples)
ENDINGS = ("time", "steps", "stopped", "leash", "nowhere")
FAULTS = (
    "crash",
    "no-encoder",
    "no-magnet",
    "weak-magnet",
    "servo-power-off",
    "low-battery",
    "no-motion",
    "blocked",
    "bad-readings",
    "high-voltage",
    "learner-error",
)
STEERED_BY = ("learner", "person", "leash")
BY_LEARNER, BY_PERSON, BY_LEASH = range(3)
PUSHED, FAILED = 1, 2  # what may befall a step
ADJUSTABLE = ("gamma", "alpha", "epsilon")


def name_in(names: "tuple[str, ...]", position: int) -> str:
    """A newer firmware may have appended names that this version lacks."""
    return names[position] if 0 <= position < len(names) else "unknown"


def end_code(reason: str) -> int:
    """Faults are negative."""
    return ENDINGS.index(reason) if reason in ENDINGS else -1 - FAULTS.index(reason)


def end_reason(code: int) -> str:
    return name_in(ENDINGS, code) if code >= 0 else name_in(FAULTS, -1 - code)


def pack_into(buffer: bytearray, at: int, step: int, t_ms: int, event: "Event") -> int:
    """Write one event and return where it ends. The buffer grows if it is too short."""
    fields = tuple(event[0] if isinstance(event, LISTS) else event)
    for value in (KINDS.index(type(event)), 2 + len(fields), step, t_ms) + fields:
        if at + 5 > len(buffer):
            buffer.extend(bytes(64))
        rest = value << 1 if value >= 0 else (-value << 1) - 1
        while rest > 127:
            buffer[at] = rest & 127 | 128
            rest >>= 7
            at += 1
        buffer[at] = rest
        at += 1
    return at
