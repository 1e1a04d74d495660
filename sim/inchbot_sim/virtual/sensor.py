"""What a rough build's wheel sensor makes of the wheel's true angle."""

import math
import random

from inchbot_sim.bodies.build import Build

_AT_REST_TURNS = 1e-4  # in one reading
_LONGEST_MOVEMENT_MS = 200


class RoughSensor:
    """The angle is bent by an off-centre magnet, rounded, and sometimes counted backwards.

    The sign is drawn for each movement: whenever the wheel rests, and at least every 200 ms.
    """

    def __init__(self, build: Build, seed: int) -> None:
        self._build = build
        self._random = random.Random(f"sensor {seed}")
        self._phase = self._random.uniform(0, math.tau)
        self._sign, self._moving_ms = 1, 0
        self._last_turns = self._counted = 0.0

    def read(self, ms: int, true_turns: float) -> float:
        build = self._build
        moved, self._last_turns = true_turns - self._last_turns, true_turns
        self._moving_ms += ms
        if abs(moved) < _AT_REST_TURNS or self._moving_ms >= _LONGEST_MOVEMENT_MS:
            self._moving_ms = 0
            self._sign = -1 if self._random.random() < build.wrong_sign_share else 1
        self._counted += self._sign * moved
        bend = build.magnet_error_deg / 360 * math.sin(math.tau * true_turns + self._phase)
        return round((self._counted + bend) * build.encoder_counts) / build.encoder_counts
