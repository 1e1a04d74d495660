"""Which simulated robot an environment moves."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from inchbot_protocol.errors import InchbotError
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.bodies.build import Build
from inchbot_sim.builds import DEFECTS, make_body, rough_build, varied_build
from inchbot_sim.robot_file import read_robot_file


@dataclass(frozen=True)
class World:
    """docs/gym.md describes these. They are arguments of `make`, and options of `reset`."""

    physics: str | None = None
    surface: str = "desk"
    build: int | str | None = None
    rough: int | str | None = None
    defect: str | None = None
    robot: str | Path | None = None

    def changed(self, changes: Mapping[str, Any]) -> "World":
        known = [field.name for field in fields(self)]
        if unknown := changes.keys() - set(known):
            raise InchbotError(
                f"There is no option {min(unknown)!r}. The world has {', '.join(known)}."
            )
        world = replace(self, **changes)
        for seed in (world.build, world.rough):
            if not (seed in (None, "random") or isinstance(seed, int | np.integer)):
                raise InchbotError(
                    f'Give build or rough as a whole number or "random", not {seed!r}.'
                )
        if world.rough is not None and (world.build is not None or world.robot):
            raise InchbotError("rough is a body of its own. Give it without build and robot.")
        if world.defect not in (None, *DEFECTS):
            raise InchbotError(f"There is no defect {world.defect!r}. Use {' or '.join(DEFECTS)}.")
        return world

    def builds(self, random: np.random.Generator, count: int = 1) -> list[Build]:
        plan = read_robot_file(self.robot).build() if self.robot else Build()

        def seed(given: int | str) -> int:
            return int(random.integers(1 << 48) if given == "random" else given)

        builds = [
            rough_build(seed(self.rough))
            if self.rough is not None
            else plan
            if self.build is None
            else varied_build(seed(self.build), plan)
            for _ in range(count)
        ]
        return list(map(DEFECTS[self.defect], builds)) if self.defect else builds

    def body(self, build: Build) -> PhysicsBody:
        return make_body(self.physics or ("loaded" if self.robot else "fast"), build, self.surface)
