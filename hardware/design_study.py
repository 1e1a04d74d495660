"""The design beside its neighbours, each on the same varied builds and surfaces in MuJoCo.

`python -m hardware.design_study` prints a Markdown table.
"""

import dataclasses
import math
from itertools import cycle
from statistics import mean

from msgspec.structs import replace

from inchbot_protocol.grid import Grid
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.measure import every_move
from inchbot_sim.bodies.stepper import Stepper, joints_of
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import varied_build
from inchbot_sim.dimensions import DIMENSIONS, Dimensions, Joint

SEEDS = range(1000, 1020)
GRID = Grid(5, 5)
FAST_PACES_MS = (50, 40, 30)
COLUMNS = "Design | mm/s at 200 ms | Slowest | Speed-up | Least speed-up | ms a move | History"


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
        **{f"Upper arm {mm} mm": with_links(mm, arm.forearm_mm) for mm in (40, 70)},
        **{f"Forearm {mm} mm": with_links(arm.upper_arm_mm, mm) for mm in (55, 70)},
        **{f"gx range {deg}°": replace(chosen, gx=spanning(gx, deg)) for deg in (28, 64)},
        **{f"gy range {deg}°": replace(chosen, gy=spanning(gy, deg)) for deg in (28, 64)},
        **{f"gx turned {deg:+}°": replace(chosen, gx=turned(gx, deg)) for deg in (-15, 15)},
        **{f"gy turned {deg:+}°": replace(chosen, gy=turned(gy, deg)) for deg in (-5, 5)},
        "AA cells": with_battery(2, 0),
        "Battery 70 mm further back": with_battery(1, 70),
    }


def measure(world: PhysicsWorld) -> tuple[float, float, float, float]:
    """Its speed, its best speed-up, the time a move takes, and how much history matters."""
    speed = world.speed(world.best)
    speed_up = max(world.speed_at(world.best, ms) for ms in FAST_PACES_MS) / speed
    # The table's walk played backwards makes every move again, after a different one.
    slots = [GRID.reverse(slot) for slot in every_move(GRID)][::-1]
    stepper = Stepper(world.body(), *joints_of(GRID, 0))
    again = [stepper.move(*joints_of(GRID, GRID.target[slot])) for slot in slots]
    first = [world.table.reward[slot] for slot in slots]
    # Both readings of a move scatter, so their difference is √2 times the scatter of one.
    history = math.dist(first, again) / math.sqrt(2) / math.hypot(*first)
    return speed, speed_up, stepper.moved_ms / len(slots), history


def study_row(name: str, design: Dimensions, seeds: range) -> str:
    worlds = (
        PhysicsWorld(
            "mujoco", dataclasses.replace(varied_build(seed), design=design), surface, GRID
        )
        for seed, surface in zip(seeds, cycle(SURFACES))
    )
    speeds, ups, ms, history = zip(*map(measure, worlds), strict=True)
    return (
        f"| {name} | {mean(speeds):.1f} | {min(speeds):.1f} | {mean(ups):.1f}× | {min(ups):.1f}× "
        f"| {mean(ms):.0f} | {mean(history):.0%} |"
    )


if __name__ == "__main__":
    print(f"| {COLUMNS} |\n| --- |" + " ---: |" * COLUMNS.count("|"))
    for title, candidate in designs().items():
        print(study_row(title, candidate, SEEDS), flush=True)
