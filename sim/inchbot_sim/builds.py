"""Simulated robots to choose from: careless, rough or damaged, in either physics model."""

import math
import random
from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from inchbot_protocol.errors import InchbotError
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.bodies.build import Build
from inchbot_sim.dimensions import DIMENSIONS

PHYSICS = ("fast", "mujoco")


_DRAWING = Build()


def varied_build(seed: int, plan: Build = _DRAWING, carelessness: float = 1) -> Build:
    """A carelessly made robot, the same one for the same seed."""
    rng = random.Random(seed)

    def about(usual: float, least: float, most: float) -> float:
        return usual * (1 - carelessness) + carelessness * rng.uniform(least, most)

    return replace(
        plan,
        upper_arm_scale=about(1, 0.95, 1.05),
        forearm_scale=about(1, 0.95, 1.05),
        gx_offset_deg=about(0, -9, 9),  # half a tooth of a 20-tooth spline
        gy_offset_deg=about(0, -9, 9),
        gx_direction=rng.choice((1, -1)),
        gy_direction=rng.choice((1, -1)),
        mass_scale=about(1, 0.85, 1.2),
        # Four NiMH cells, from nearly flat to just charged.
        battery_v=about(4.8, 4.4, 5.6) * (plan.battery_v / 4.8),
    )


def rough_build(seed: int) -> Build:
    """A careless build from poor parts: soft, late servos, a cable, and a sensor that lies."""
    rng = random.Random(f"rough {seed}")
    servo = structs.replace(
        DIMENSIONS.servo,
        stall_nm=rng.uniform(0.10, 0.18),
        speed_deg_s=rng.uniform(300, 600),
        backlash_deg=rng.uniform(0.5, 3),
    )
    cable_n, springy = rng.uniform(0, 0.2), rng.random() < 0.5
    return replace(
        varied_build(seed),
        design=structs.replace(DIMENSIONS, servo=servo),
        servo_band_deg=rng.uniform(8, 32),
        delay_ms=10 * rng.randint(0, 6),
        rubber_friction=rng.uniform(0.45, 0.9),
        skid_friction=0.03 * 20 ** rng.random(),  # from a castor to a brake of 0.6
        cable_drag_n=0.0 if springy else cable_n,
        cable_spring_n=cable_n if springy else 0.0,
        magnet_error_deg=rng.uniform(0, 3),
        encoder_counts=rng.choice((48, 128, 512, 4096)),
        wrong_sign_share=0.06,
    )


def with_links_scaled(build: Build, scale: float) -> Build:
    """Another crawler. Its maker chose a servo to suit, and a range that meets the floor alike."""
    if scale == 1:
        return build
    design = build.design
    arm, gy = design.arm, design.gy
    # With equal links, the foot is on the line that halves the elbow's angle.
    half = math.radians(design.gx.horn_deg / 2)
    floor_mm = arm.foot_radius_mm - design.wheel.radius_mm - arm.shoulder_mm[1]
    reach_mm = 2 * arm.upper_arm_mm * math.cos(half)
    shift = math.degrees(math.asin(floor_mm / reach_mm / scale) - math.asin(floor_mm / reach_mm))
    design = structs.replace(
        design,
        arm=structs.replace(
            arm, upper_arm_mm=arm.upper_arm_mm * scale, forearm_mm=arm.forearm_mm * scale
        ),
        gy=structs.replace(
            gy,
            first_deg=gy.first_deg + shift,
            last_deg=gy.last_deg + shift,
            horn_deg=gy.horn_deg + shift,
        ),
        servo=structs.replace(design.servo, stall_nm=design.servo.stall_nm * max(1, scale)),
    )
    return replace(build, design=design)


DEFECTS: dict[str, Callable[[Build], Build]] = {
    "bent-link": lambda build: replace(build, gy_bend_deg=build.gy_bend_deg - 10),
    "weak-servo": lambda build: replace(build, gy_strength=build.gy_strength * 0.2),
}


def make_body(physics: str, build: Build, surface_name: str) -> PhysicsBody:
    """A body at rest, with both servos at their centre pulse."""
    if physics == "fast":
        from inchbot_sim.bodies.fast import FastBody

        return FastBody(build, surface_name)
    if physics == "loaded":
        from inchbot_sim.bodies.loaded import LoadedBody

        return LoadedBody(build, surface_name)
    if physics != "mujoco":
        raise InchbotError(f"There is no physics {physics!r}. Choose from fast, loaded, mujoco.")
    from inchbot_sim.bodies.mujoco import MujocoBody

    return MujocoBody(build, surface_name)
