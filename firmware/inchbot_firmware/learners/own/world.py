"""What the user's own learner is given: its world, and seeded random numbers."""

from inchbot_firmware.rng import Rng
from inchbot_protocol.view import View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeVar

    T = TypeVar("T")


class Random:
    """Stands in for the module `random`, so that a seed gives the same numbers everywhere."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng

    def random(self) -> float:
        return (self._rng.below(4096) * 4096 + self._rng.below(4096)) / 16777216

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def randrange(self, start: int, stop: "int | None" = None) -> int:
        if stop is None:
            start, stop = 0, start
        if stop <= start:
            raise ValueError("empty range for randrange")
        count = stop - start
        return start + (self._rng.below(count) if count <= 1024 else int(count * self.random()))

    def randint(self, first: int, last: int) -> int:
        return self.randrange(first, last + 1)

    def choice(self, items: "Sequence[T]") -> "T":
        return items[self.randrange(len(items))]


class World:
    def __init__(self, view: View, random: Random) -> None:
        self.states, self.nx, self.ny, self.position = view.states, view.nx, view.ny, view.position
        self.random = random
        shared: dict[tuple[int, ...], tuple[int, ...]] = {}
        listed = (tuple(view.actions(state)) for state in range(view.states))
        self._actions = [shared.setdefault(actions, actions) for actions in listed]

    def actions(self, state: int) -> "tuple[int, ...]":
        return self._actions[state]

    def best_value(self, state: int, values: "Sequence[float]") -> float:
        return max([values[action] for action in self._actions[state]])

    def best_action(self, state: int, values: "Sequence[float]") -> int:
        """A tie is settled by chance."""
        best = self.best_value(state, values)
        tied = [action for action in self._actions[state] if values[action] == best]
        if not tied:
            raise ValueError("the values are nan; try a smaller step size")
        return self.random.choice(tied)
