"""Pulses that reach the servos late."""

from collections import deque
from collections.abc import Iterator


class DelayLine:
    def __init__(self, delay_ms: int) -> None:
        self._waiting = deque([(delay_ms, 0.0, 0.0)] if delay_ms else [])

    def pass_on(self, ms: int, gx_us: float, gy_us: float) -> Iterator[tuple[int, float, float]]:
        """Take these pulses in for a time. Gives the pulses that come out, each with its time."""
        waiting = self._waiting
        waiting.append((ms, gx_us, gy_us))
        while ms:
            lasts_ms, gx_us, gy_us = waiting.popleft()
            if lasts_ms > ms:
                waiting.appendleft((lasts_ms - ms, gx_us, gy_us))
                lasts_ms = ms
            ms -= lasts_ms
            yield lasts_ms, gx_us, gy_us
