"""The design beside its neighbours, each on the same varied and rough builds in MuJoCo.

`python -m hardware.design_study` prints a Markdown table.
"""

import dataclasses
import math
from concurrent.futures import ProcessPoolExecutor
from statistics import mean, median

from msgspec.structs import replace

from inchbot_protocol.grid import Grid
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.crawling import LEARN_MS, walking_speed
from inchbot_sim.bench.figures import percent
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.dimensions import DIMENSIONS, Dimensions, Joint

SEEDS = range(1000, 1020)
MOST_STEPS = 150  # more than fit into 30 s
COLUMNS = "Design | Sprint, mm/s | Time to gait, s | Rough: sprint, mm/s | Rough: gait in 30 s"


def with_links(upper_arm_mm: float, forearm_mm: float) -> Dimensions:
    """Other links, fitted so that the foot hangs as high and the forearm at the same angle."""
    arm, gx, gy = DIMENSIONS.arm, DIMENSIONS.gx, DIMENSIONS.gy
    elbow_mm = arm.upper_arm_mm * math.sin(math.radians(gy.horn_deg))
    elbow_mm -= (forearm_mm - arm.forearm_mm) * math.sin(math.radians(gy.horn_deg + gx.horn_deg))
    raised = math.degrees(math.asin(elbow_mm / upper_arm_mm)) - gy.horn_deg
    stretch = {"upper_arm": upper_arm_mm / arm.upper_arm_mm, "forearm": forearm_mm / arm.forearm_mm}
    return replace(
        DIMENSIONS,
        arm=replace(arm, upper_arm_mm=upper_arm_mm, forearm_mm=forearm_mm),
        gx=turned(gx, -raised),
        gy=turned(gy, raised),
        parts=tuple(
            replace(
                part, centre_mm=(part.centre_mm[0] * stretch.get(part.on, 1), part.centre_mm[1])
            )
            for part in DIMENSIONS.parts
        ),
    )


def turned(joint: Joint, deg: float) -> Joint:
    return Joint(joint.first_deg + deg, joint.last_deg + deg, joint.horn_deg + deg)


def spanning(joint: Joint, deg: float) -> Joint:
    return replace(joint, first_deg=joint.horn_deg - deg / 2, last_deg=joint.horn_deg + deg / 2)


def with_battery(mass_scale: float, back_mm: float) -> Dimensions:
    (battery,) = (part for part in DIMENSIONS.parts if part.name == "battery")
    x, z = battery.centre_mm
    other = replace(battery, mass_g=battery.mass_g * mass_scale, centre_mm=(x - back_mm, z))
    return replace(DIMENSIONS, parts=tuple(other if p is battery else p for p in DIMENSIONS.parts))


def designs() -> dict[str, Dimensions]:
    chosen = DIMENSIONS
    arm, gx, gy = chosen.arm, chosen.gx, chosen.gy
    return {
        "**As designed**": chosen,
        "Upper arm 70 mm": with_links(70, arm.forearm_mm),
        **{f"Forearm {mm} mm": with_links(arm.upper_arm_mm, mm) for mm in (40, 70)},
        **{f"gx range {deg}°": replace(chosen, gx=spanning(gx, deg)) for deg in (44, 84)},
        **{f"gy range {deg}°": replace(chosen, gy=spanning(gy, deg)) for deg in (44, 84)},
        "AA cells": with_battery(2, 0),
        "Battery 70 mm further back": with_battery(1, 70),
    }


def measure(design: Dimensions, seed: int, rough: bool) -> tuple[float, float]:
    """The walking speed after a sprint, and the seconds to a gait."""
    build, surface = Case(seed, "mujoco", baselines=False).robot(rough)
    build = dataclasses.replace(build, design=replace(design, servo=build.design.servo))
    world = PhysicsWorld("mujoco", build, surface, Grid(5, 5))
    policy = Trial(world, seed).start("sprint", ms=LEARN_MS, leash_mm=0).finish().policy
    gait = Trial(world, seed).learn().time_to_gait(most_steps=MOST_STEPS)
    return walking_speed(world, policy, seed), gait.seconds


def study_row(name: str, design: Dimensions, seeds: range = SEEDS) -> str:
    (speeds, times), (rough_speeds, rough_times) = (
        zip(*(measure(design, seed, rough) for seed in seeds), strict=True)
        for rough in (False, True)
    )
    in_time = percent([1000 * time <= LEARN_MS for time in rough_times])
    return (
        f"| {name} | {mean(speeds):.0f} | {median(times):.1f} "
        f"| {mean(rough_speeds):.0f} | {in_time:.0f}% |"
    )


if __name__ == "__main__":
    print(f"| {COLUMNS} |\n| --- |" + " ---: |" * COLUMNS.count("|"))
    with ProcessPoolExecutor() as pool:
        for row in pool.map(study_row, designs(), designs().values()):
            print(row, flush=True)
