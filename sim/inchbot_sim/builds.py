"""Simulated robots to choose from: carelessly made, damaged, and in either physics model."""

import random
from collections.abc import Callable
from dataclasses import replace

from inchbot_protocol.errors import InchbotError
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.bodies.build import Build

PHYSICS = ("fast", "mujoco")


def varied_build(seed: int) -> Build:
    """A carelessly made robot, the same one for the same seed."""
    rng = random.Random(seed)
    return Build(
        upper_arm_scale=rng.uniform(0.95, 1.05),
        forearm_scale=rng.uniform(0.95, 1.05),
        gx_offset_deg=rng.uniform(-9, 9),  # half a tooth of a 20-tooth spline
        gy_offset_deg=rng.uniform(-9, 9),
        gx_direction=rng.choice((1, -1)),
        gy_direction=rng.choice((1, -1)),
        mass_scale=rng.uniform(0.85, 1.2),
        battery_v=rng.uniform(4.4, 5.6),  # four NiMH cells, from nearly flat to just charged
    )


DEFECTS: dict[str, Callable[[Build], Build]] = {
    "bent-link": lambda build: replace(build, gy_bend_deg=build.gy_bend_deg - 10),
    "weak-servo": lambda build: replace(build, gy_strength=build.gy_strength * 0.2),
}


def make_body(physics: str, build: Build, surface_name: str) -> PhysicsBody:
    """A body at rest, with both servos at their centre pulse."""
    if physics == "fast":
        from inchbot_sim.bodies.fast import FastBody

        return FastBody(build, surface_name)
    if physics != "mujoco":
        raise InchbotError(f"There is no physics {physics!r}. Choose from {', '.join(PHYSICS)}.")
    from inchbot_sim.bodies.mujoco import MujocoBody

    return MujocoBody(build, surface_name)
