"""Searching for a fast stride in the simulator, with CMA-ES."""

from array import array
from collections.abc import Callable, Sequence
from itertools import islice
from statistics import fmean

import numpy as np
from cmaes import CMA  # type: ignore[import-untyped]

from inchbot_firmware.platform import TICK_MS
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.stepper import Stepper, pulses_at
from inchbot_sim.mdp import Floats

Waypoint = tuple[float, float, float]

WAYPOINTS = 5
MOST_SPARE_MS = 120
WARM_UP_MS = 1000
TIMED_MS = 2500


def _timed(build: Build, stride: Sequence[Waypoint]) -> tuple[Floats, Floats]:
    """The pulses round a lap, and the ms from each to the next."""
    limits = build.limits_us()
    pulses = np.array([pulses_at(limits, gx, gy) for gx, gy, _ in (stride[-1], *stride)])
    least_ms = 1000 * np.abs(np.diff(pulses, axis=0)).max(axis=1) / build.rated_us_per_s
    return pulses, np.maximum(1, least_ms + [ms for _, _, ms in stride])


def as_stored(build: Build, stride: Sequence[Waypoint]) -> "array[int]":
    """The stride as a policy holds it."""
    timed = zip(stride, _timed(build, stride)[1].tolist(), strict=True)
    return array("H", [round(n) for (gx, gy, _), ms in timed for n in (1000 * gx, 1000 * gy, ms)])


def stride_speed(body: PhysicsBody, stride: Sequence[tuple[float, float, float]]) -> float:
    """The true mm/s of waypoints (gx, gy, ms), over 2.5 s after a second's start.

    Joints are shares of their range, and each waypoint gets its ms beyond the servos' rated time.
    """
    pulses, segments_ms = _timed(body.build, stride)
    reached_ms = np.cumsum([0, *segments_ms])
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
    make: Callable[[], Sequence[PhysicsBody]], seed: int, trials: int, near: Sequence[Waypoint] = ()
) -> tuple[float, list[Waypoint]]:
    """Its mean speed on these bodies, and its waypoints. By default it starts in mid-range."""
    start = (
        np.ravel(np.divide(near, (1, 1, MOST_SPARE_MS))) if near else np.full(3 * WAYPOINTS, 0.5)
    )
    search = CMA(start, 0.2 if near else 0.3, seed=seed)
    tried: list[tuple[float, list[Waypoint]]] = []
    while len(tried) < trials:
        scored = []
        for _ in range(search.population_size):
            point = search.ask()
            inside = point.clip(0, 1)
            stride = [(gx, gy, ms * MOST_SPARE_MS) for gx, gy, ms in inside.reshape(-1, 3).tolist()]
            speed = fmean(stride_speed(body, stride) for body in make())
            tried.append((speed, stride))
            # The best strides touch the limits, so points beyond them are clipped and not redrawn.
            scored.append((point, 10 * np.sum((point - inside) ** 2) - speed))
        search.tell(scored)
    return max(tried[:trials])
