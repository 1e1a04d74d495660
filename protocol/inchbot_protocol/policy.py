"""What a robot has learned, and its binary form on the wire and in flash."""

import struct
from array import array

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

FORMAT = 1
SCALE = 1000  # table units per millimetre
Q_LIMIT = (1 << 28) - 1  # so that sums of a few values stay inside MicroPython's small integers
REWARD_LIMIT = 1_000_000
MAX_VISITS = 65535
MAX_WAYPOINTS = 64
MAX_WAYPOINT_MS = 10_000

# One value per slot: name, array type, least and greatest value.
TABLES = (
    ("q", "i", -Q_LIMIT, Q_LIMIT),
    ("reward", "i", -REWARD_LIMIT, REWARD_LIMIT),
    ("spread", "i", 0, REWARD_LIMIT),
    ("visits", "H", 0, MAX_VISITS),
)
_HEADER = "<BBBBH"  # format, nx, ny, waypoints, start


def clamp_reward(micrometres: int) -> int:
    return max(-REWARD_LIMIT, min(REWARD_LIMIT, micrometres))


class Policy:
    """The Q-table, and the evidence from which any learner can resume."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.start = grid.centre  # where learning stopped; the gait is the cycle reached from it
        self.q = array("i", bytes(4 * grid.slots))
        self.reward = array("i", self.q)  # what each move is thought to earn
        self.spread = array("i", self.q)  # a prior reward's uncertainty; 0 once measured
        self.visits = array("H", bytes(2 * grid.slots))
        # The tuned gait, if any: (gx, gy, ms to get there) per waypoint, joints in 1/1000 of range.
        self.stride = array("H")

    def best_slot(self, state: int) -> int:
        """The greedy move. The first in ACTIONS wins a tie."""
        q, target, first = self.q, self.grid.target, self.grid.slot(state, 0)
        best = -1
        for slot in range(first, first + 4):
            if target[slot] >= 0 and (best < 0 or q[slot] > q[best]):
                best = slot
        return best

    def best_action(self, state: int) -> int:
        return self.grid.action_of(self.best_slot(state))

    def value(self, state: int) -> int:
        """V(s), which is the largest Q(s, a)."""
        return self.q[self.best_slot(state)]

    def gait(self) -> list[int]:
        """The states of the cycle in which greedy moves end, lowest state first."""
        return self.grid.cycle_from(self.start, self.best_action)

    def walk(self) -> list[int]:
        """What `walk` plays, to tell whether that has changed. Empty if there is nothing."""
        return [] if self.is_blank() else list(self.stride) or self.gait()

    def is_blank(self) -> bool:
        return not (any(self.q) or any(self.visits))

    def parts(self) -> "list[bytes | array[int]]":
        """The binary form, in pieces so that a board need not copy it."""
        grid = self.grid
        header = struct.pack(_HEADER, FORMAT, grid.nx, grid.ny, len(self.stride) // 3, self.start)
        return [header] + [getattr(self, table[0]) for table in TABLES] + [self.stride]

    def check(self) -> None:
        for name, _, low, high in TABLES:
            values = getattr(self, name)
            if min(values) < low or max(values) > high:
                raise _damaged("its %s must lie between %d and %d" % (name, low, high))
        if not 0 <= self.start < self.grid.states:
            raise _damaged("it starts outside its grid")
        if len(self.stride) > 3 * MAX_WAYPOINTS:
            raise _damaged("its stride has more than %d waypoints" % MAX_WAYPOINTS)
        for index, value in enumerate(self.stride):
            if not (0 < value <= MAX_WAYPOINT_MS if index % 3 == 2 else value <= 1000):
                raise _damaged("its stride has a value out of range")


def read_policy(stream: "BinaryIO") -> Policy:
    header = stream.read(struct.calcsize(_HEADER))
    if len(header) < struct.calcsize(_HEADER):
        raise _damaged("it is cut short")
    version, nx, ny, waypoints, start = struct.unpack(_HEADER, header)
    if version != FORMAT:
        raise InchbotError("The policy has format %d. Update inchbot and flash again." % version)
    policy = Policy(Grid(nx, ny))
    policy.start = start
    policy.stride = array("H", bytes(6 * waypoints))
    for name, kind in [table[:2] for table in TABLES] + [("stride", "H")]:
        values = getattr(policy, name)
        if stream.readinto(values) != len(values) * struct.calcsize(kind):  # type: ignore[attr-defined]
            raise _damaged("it is cut short")
    policy.check()
    return policy


def _damaged(cause: str) -> InchbotError:
    return InchbotError("The policy is damaged: %s. Train or download it again." % cause)
