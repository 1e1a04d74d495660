"""The states of the arm, and the moves between them.

A state is the number gy * nx + gx. A move is an action in a state, and its *slot* is its index in
a table such as the Q-table. Only this class and viper code know how a slot is made up.
"""

from array import array

from inchbot_protocol.errors import InchbotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

ACTIONS = ("right", "left", "up", "down")
RIGHT, LEFT, UP, DOWN = range(4)
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1))  # what each adds to gx and gy
MIN_SIDE = 2
MAX_SIDE = 16


def opposite(action: int) -> int:
    return action ^ 1


def joint_of(action: int) -> int:
    """0 if the action moves gx, and 1 if it moves gy."""
    return action >> 1


class Grid:
    def __init__(self, nx: int, ny: int) -> None:
        if not (MIN_SIDE <= nx <= MAX_SIDE and MIN_SIDE <= ny <= MAX_SIDE):
            raise InchbotError(
                "A %dx%d grid is not possible. Give each joint %d to %d positions."
                % (nx, ny, MIN_SIDE, MAX_SIDE)
            )
        self.nx = nx
        self.ny = ny
        self.states = nx * ny
        self.slots = self.states * 4
        self.centre = self.state(nx // 2, ny // 2)
        # The state that each slot leads to, or -1 where the move would leave the grid.
        self.target = array("h", bytes(2 * self.slots))
        for state in range(self.states):
            gx, gy = self.position(state)
            for action, (dx, dy) in enumerate(DIRECTIONS):
                inside = self.holds(gx + dx, gy + dy)
                self.target[self.slot(state, action)] = state + dy * nx + dx if inside else -1

    def __str__(self) -> str:
        return "%dx%d" % (self.nx, self.ny)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and self.nx == other.nx and self.ny == other.ny

    def state(self, gx: int, gy: int) -> int:
        return gy * self.nx + gx

    def position(self, state: int) -> tuple[int, int]:
        return state % self.nx, state // self.nx

    def holds(self, gx: int, gy: int) -> bool:
        return 0 <= gx < self.nx and 0 <= gy < self.ny

    def slot(self, state: int, action: int) -> int:
        return state * 4 + action

    def state_of(self, slot: int) -> int:
        return slot >> 2

    def action_of(self, slot: int) -> int:
        return slot & 3

    def after(self, state: int, action: int) -> int:
        """The state that a move leads to, or -1 if it would leave the grid."""
        return self.target[self.slot(state, action)]

    def reverse(self, slot: int) -> int:
        """The slot of the move that undoes this one."""
        return self.slot(self.target[slot], opposite(self.action_of(slot)))

    def moves(self) -> list[int]:
        """The slots of all moves that stay on the grid."""
        return [slot for slot in range(self.slots) if self.target[slot] >= 0]

    def toward(self, state: int, goal: int) -> int:
        """The first action of a shortest way to another state."""
        across = goal % self.nx - state % self.nx
        if across:
            return RIGHT if across > 0 else LEFT
        return UP if goal > state else DOWN

    def cycle_from(self, state: int, action_in: "Callable[[int], int]") -> list[int]:
        """Follow a policy until a state repeats. Returns that cycle, lowest state first."""
        path: list[int] = []
        while state not in path:
            path.append(state)
            state = self.after(state, action_in(state))
        cycle = path[path.index(state) :]
        lowest = cycle.index(min(cycle))
        return cycle[lowest:] + cycle[:lowest]

    def slots_round(self, cycle: "Sequence[int]") -> list[int]:
        """The move from each state of a cycle to the next."""
        return [
            self.slot(state, self.toward(state, cycle[(index + 1) % len(cycle)]))
            for index, state in enumerate(cycle)
        ]
