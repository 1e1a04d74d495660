"""Bayesian optimisation of a stride of five waypoints, with one lap for each trial.

A point holds each waypoint's gx, gy and spare time, which is what it gets beyond the servos' least.
After each lap the optimiser fits its surrogate again, climbs to the surrogate's peak, and proposes
the most promising of a few random steps from there.
"""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr16
from inchbot_firmware.rng import Rng
from inchbot_firmware.search.surrogate import SIZE, USUAL, Surrogate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SWEEPS = const(4)
_CLIMBS = const(40)
_PROPOSALS = const(12)
_PREDICTIONS_A_TICK = const(4)
_FULL_RANGE = const(1000)
_MOST_SPARE = const(2000)


class Optimiser:
    def __init__(self, start: "array[int]", usual_speed: int, rng: Rng) -> None:
        self.best = start  # where the surrogate peaks
        self.step_size = 0
        self._usual_speed, self._rng = usual_speed, rng
        self._surrogate = Surrogate()
        self._proposal: array[int] | None = None
        self._work: Iterator[None] = iter(())

    def observe(self, point: "array[int]", speed: int) -> None:
        speed = max(-8 * self._usual_speed, min(8 * self._usual_speed, speed))
        self._surrogate.add(point, speed * (USUAL // 16) // max(1, self._usual_speed // 16))
        self._work = self._plan()

    def think(self) -> None:
        """Do one slice of work, which fits a tick."""
        for _ in self._work:
            break

    def propose(self) -> "array[int]":
        """The next point to try. A lap that was too short to plan in gets a random step."""
        proposal, self._proposal = self._proposal, None
        return proposal or self._near_best(self.step_size)

    def _plan(self) -> "Iterator[None]":
        surrogate = self._surrogate
        for _ in range(_SWEEPS):
            yield
            index = surrogate.sweep()
        yield
        peak, point = surrogate.predict(self.best), surrogate.point(index)
        if surrogate.predict(point) > peak:
            self.best, peak = point, surrogate.predict(point)
        most = 0
        for number in range(_CLIMBS + _PROPOSALS):
            if number % _PREDICTIONS_A_TICK == 0:
                yield
            point = self._near_best(self.step_size // 3 if number < _CLIMBS else self.step_size)
            predicted = surrogate.predict(point)
            if number < _CLIMBS:
                if predicted > peak:
                    self.best, peak = point, predicted
            elif number == _CLIMBS or predicted > most:
                self._proposal, most = point, predicted

    def _near_best(self, size: int) -> "array[int]":
        point = self.best[:]
        _nudge(point, self._rng.below(1 << SIZE), self._rng.below(1 << SIZE), size)
        return point


@micropython.viper
def _nudge(point, chosen: int, signs: int, size: int):  # type: ignore[no-untyped-def]
    """Each number takes one bit of `chosen`, to say whether it moves, and one of `signs`."""
    values = ptr16(point)
    for part in range(int(SIZE)):
        if (chosen >> part) & 1:
            value = values[part] + (size if (signs >> part) & 1 else 0 - size)
            most = _MOST_SPARE if part % 3 == 2 else _FULL_RANGE
            values[part] = 0 if value < 0 else most if value > most else value
