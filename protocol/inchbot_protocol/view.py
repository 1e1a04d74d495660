"""What a learner is shown of the state. With part of it hidden, the problem is a POMDP."""

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid, joint_of

SIGHTS = ("all", "gx", "gy", "coarse")


class View:
    """Numbers what can be seen. With `memory`, so is the *past*: each joint's last move."""

    def __init__(self, grid: Grid, see: str = "all", memory: int = 0) -> None:
        if see not in SIGHTS:
            raise InchbotError("Choose what it sees from: %s." % ", ".join(SIGHTS))
        self.grid, self.hides, self._pasts = grid, see != "all", 4 if memory else 1
        # How many positions of each joint look alike.
        self._merged = ((1, 1), (1, grid.ny), (grid.nx, 1), (2, 2))[SIGHTS.index(see)]
        self.nx, self.ny = -(-grid.nx // self._merged[0]), -(-grid.ny // self._merged[1])
        self.states = self.nx * self.ny * self._pasts

    def past_after(self, past: int, action: int) -> int:
        """It has one bit for each joint, which is set after left or down."""
        joint = joint_of(action)
        return past & (2 >> joint) | (action & 1) << joint

    def seen(self, state: int, past: int) -> int:
        gx, gy = self.grid.position(state)
        place = gy // self._merged[1] * self.nx + gx // self._merged[0]
        return place * self._pasts + past % self._pasts

    def position(self, seen: int) -> tuple[int, int]:
        return seen // self._pasts % self.nx, seen // self._pasts // self.nx

    def actions(self, seen: int) -> list[int]:
        """One who cannot see the edge of the grid may try any, and bump into it."""
        state = seen // self._pasts
        return [act for act in range(4) if self.hides or self.grid.after(state, act) >= 0]
