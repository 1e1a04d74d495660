"""A world's ceiling: the speed of the best five-waypoint stride that CMA-ES finds offline."""

import json
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

import platformdirs

from inchbot_sim.bodies.build import Build
from inchbot_sim.builds import make_body
from inchbot_sim.training.strides import best_stride, stride_speed

TRIALS = 1500
_PROBE = ((1, 0, 20), (0, 0, 40), (0, 1, 0), (1, 1, 0))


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
    best = best_stride(lambda: [make()], 0, TRIALS)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(best))
    return best[0]
