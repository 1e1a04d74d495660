"""What a robot is asked to do so that its twin can be fitted."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

RUN_MS = 30_000
_LAST_START_MS = 27_000
_BOUT_MS = 1100
_RIM = ((1000, 0), (0, 0), (0, 1000), (1000, 1000))
_RIM_MS = 450
_OUT_MM = 250  # where a cable pulls as it will on a walk


class Bout(NamedTuple):
    """Some laps from rest to rest. The stride is gx, gy and ms for each waypoint."""

    laps: int
    stride: list[int]


def random_loop(rng: random.Random, turn: int) -> list[tuple[int, int, int]]:
    """Four waypoints, one near each corner, in the rim's order (1) or against it (-1)."""
    # Most come close to the rim, since the foot may touch the floor nowhere else.
    return [
        (
            abs(gx - round(400 * rng.random() ** 2)),
            abs(gy - round(500 * rng.random() ** 4)),
            rng.randint(40, 180),
        )
        for gx, gy in _RIM[::turn]
    ]


def bouts(now: Callable[[], tuple[float, float]], leash_mm: int, seed: int) -> Iterator[Bout]:
    """`now` gives the run's ms and mm. Slow laps show the geometry, and fast ones the rest."""
    rng, gains = random.Random(seed), []
    for turn in (1, -1):
        before_mm = now()[1]
        yield Bout(1, [value for joints in _RIM[::turn] for value in (*joints, _RIM_MS)])
        gains.append(now()[1] - before_mm)
    forwards = 1 if gains[0] > gains[1] else -1
    about_mm = min(_OUT_MM, leash_mm / 2 or _OUT_MM)
    while now()[0] < _LAST_START_MS:
        loop = random_loop(rng, -forwards if now()[1] > about_mm else forwards)
        laps = round(_BOUT_MS / sum(ms for *_, ms in loop))
        yield Bout(laps, [value for waypoint in loop for value in waypoint])
