"""What a robot did, and what a simulated body makes of the same commands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inchbot_firmware.platform import TICK_MS
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.loaded import LoadedBody
from inchbot_sim.bodies.stepper import Joints, pulses_at
from inchbot_sim.mdp import Floats

_TICKS_A_READING = 8  # over fewer, a coarse encoder shows little but its own steps
_PLACING_MS = 400


class Motion(NamedTuple):
    """From rest to rest."""

    joints: Floats  # gx and gy as commanded at each tick, in shares of their range
    ticks: list[int]  # at which the wheel was read
    x_mm: Floats  # what it showed, from zero
    start_mm: float = 0.0  # where in its run it began


def sampled_motion(path: Sequence[Sequence[float]]) -> Motion:
    """From gx and gy in thousandths, and the distance, at every tick."""
    samples = np.array(path, float)
    ticks = [*range(0, len(path) - 1, _TICKS_A_READING), len(path) - 1]
    return Motion(samples[:, :2] / 1000, ticks, samples[ticks, 2] - samples[0, 2], path[0][2])


def stepped_motion(start: Joints, moves: Sequence[tuple[Joints, float, float]]) -> Motion:
    """From single moves: where each went, the ms that it took and the mm that it earned."""
    joints, ticks = [np.array([start])], [0]
    for target, ms, _ in moves:
        count = round(min(max(ms, 100), 1500) / TICK_MS)
        moving = count * 2 // 3  # the log does not say how much of the time was settling
        joints += [
            np.linspace(joints[-1][-1], target, moving),
            np.full((count - moving, 2), target),
        ]
        ticks.append(ticks[-1] + count)
    return Motion(np.concatenate(joints), ticks, np.cumsum([0, *(mm for *_, mm in moves)]))


def replay(build: Build, motions: Sequence[Motion]) -> list[Floats]:
    """What this build's wheel would have shown at the same readings."""
    body, limits, shown = LoadedBody(build, "desk"), build.limits_us(), []
    for motion in motions:
        gx_us, gy_us = (np.ravel(us).tolist() for us in pulses_at(limits, *motion.joints.T))
        body.advance(_PLACING_MS, gx_us[0], gy_us[0])
        body.put_at(motion.start_mm)
        turns, tick = [], 0
        for reading in motion.ticks:
            while tick < reading:  # the wheel is read before a tick's pulses take effect
                body.advance(TICK_MS, gx_us[tick], gy_us[tick])
                tick += 1
            turns.append(body.wheel_turns)
        shown.append((np.array(turns) - turns[0]) * build.design.wheel.circumference_mm)
    return shown
