"""A world's ceiling: the speed of the best five-waypoint stride that CMA-ES finds offline."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path

import numpy as np
import platformdirs
from cmaes import CMA  # type: ignore[import-untyped]

from inchbot_firmware.geometry import RATED_US_PER_S
from inchbot_firmware.platform import TICK_MS
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.stepper import Stepper, pulses_at
from inchbot_sim.builds import make_body

Waypoint = tuple[float, float, float]

TRIALS = 1500
WAYPOINTS = 5
MOST_SPARE_MS = 120
WARM_UP_MS = 1000
TIMED_MS = 2500
_PROBE = ((1, 0, 20), (0, 0, 40), (0, 1, 0), (1, 1, 0))


def stride_speed(body: PhysicsBody, stride: Sequence[tuple[float, float, float]]) -> float:
    """The true mm/s of waypoints (gx, gy, ms), over 2.5 s after a second's start.

    Joints are shares of their range, and each waypoint gets its ms beyond the servos' rated time.
    """
    limits = body.build.limits_us()
    pulses = np.array([pulses_at(limits, gx, gy) for gx, gy, _ in (stride[-1], *stride)])
    least_ms = 1000 * np.abs(np.diff(pulses, axis=0)).max(axis=1) / RATED_US_PER_S
    reached_ms = np.cumsum([0, *np.maximum(1, least_ms + [ms for _, _, ms in stride])])
    times = np.arange(TICK_MS, WARM_UP_MS + TIMED_MS + 1, TICK_MS) % reached_ms[-1]
    path = zip(*(np.interp(times, reached_ms, joint).tolist() for joint in pulses.T), strict=True)
    Stepper(body, *stride[-1][:2])
    for gx_us, gy_us in islice(path, WARM_UP_MS // TICK_MS):
        body.advance(TICK_MS, gx_us, gy_us)
    start_mm = body.pose().x_mm
    for gx_us, gy_us in path:
        body.advance(TICK_MS, gx_us, gy_us)
    return (body.pose().x_mm - start_mm) * 1000 / TIMED_MS


def best_stride(
    make: Callable[[], PhysicsBody], seed: int, trials: int = TRIALS
) -> tuple[float, list[Waypoint]]:
    """Its speed and its waypoints. The search starts from the middle of every range."""
    size = 3 * WAYPOINTS
    search = CMA(np.full(size, 0.5), 0.3, seed=seed)
    tried: list[tuple[float, list[Waypoint]]] = []
    while len(tried) < trials:
        scored = []
        for _ in range(search.population_size):
            point = search.ask()
            inside = point.clip(0, 1)
            stride = [(gx, gy, ms * MOST_SPARE_MS) for gx, gy, ms in inside.reshape(-1, 3).tolist()]
            speed = stride_speed(make(), stride)
            tried.append((speed, stride))
            # The best strides touch the limits, so points beyond them are clipped and not redrawn.
            scored.append((point, 10 * np.sum((point - inside) ** 2) - speed))
        search.tell(scored)
    return max(tried[:trials])


def cache_folder() -> Path:
    return platformdirs.user_cache_path("inchbot", appauthor=False) / "ceilings"


def ceiling(physics: str, build: Build, surface: str) -> float:
    """In mm/s. A search takes seconds, so each world's is kept in the user's cache."""
    make = partial(make_body, physics, build, surface)
    # Any change to the world, the physics or this file's method changes the probe's speed.
    probe = round(stride_speed(make(), _PROBE), 6)
    name = sha256(repr((physics, build, surface, probe, TRIALS)).encode()).hexdigest()[:24]
    path = cache_folder() / name
    with suppress(OSError, ValueError):
        return float(json.loads(path.read_text())[0])
    best = best_stride(make, seed=0)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(best))
    return best[0]
