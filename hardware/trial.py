"""One build on one surface in one physics, and what can be measured on it without a learner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from pathlib import Path

from inchbot_protocol.grid import Grid
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies import Body
from inchbot_sim.bodies import measure as replay
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import make_body, varied_build
from inchbot_sim.dimensions import DIMENSIONS, Dimensions
from inchbot_sim.tables import RewardTable

IMAGES = Path(__file__).parents[1] / "docs" / "img"
GRID = Grid(5, 5)


@dataclass(frozen=True)
class Trial:
    build: Build
    surface: str
    physics: str = "mujoco"

    def body(self) -> Body:
        return make_body(self.physics, self.build, self.surface)

    def speed(self, gait: Sequence[int], step_ms: int = 200) -> float:
        return replay.gait_speed(self.body, self.build.limits_us(), GRID, gait, step_ms)

    @cached_property
    def _world(self) -> PhysicsWorld:
        return PhysicsWorld(self.physics, self.build, self.surface, GRID)

    @property
    def table(self) -> RewardTable:
        return self._world.table

    @property
    def best_gait(self) -> Sequence[int]:
        return self._world.best

    def best_waypoints(self) -> list[replay.Pulses]:
        limits = self.build.limits_us()
        return [replay.state_pulses(limits, GRID, state) for state in self.best_gait]

    def wheel_and_true_mm(self, step_ms: int) -> tuple[float, float]:
        """Five seconds of its best gait, as the wheel shows them and as they were."""
        waypoints = self.best_waypoints()
        body = replay.body_at(self.body, waypoints[0])
        turns, x_mm = body.wheel_turns, body.pose().x_mm
        replay.play_cycle(body, waypoints, step_ms, 5000)
        wheel_mm = (body.wheel_turns - turns) * self.build.design.wheel.circumference_mm
        return wheel_mm, body.pose().x_mm - x_mm


def varied_trials(seeds: range, design: Dimensions = DIMENSIONS) -> list[Trial]:
    """A varied build for each seed, on each surface in turn."""
    return [
        Trial(replace(varied_build(seed), design=design), surface)
        for seed, surface in zip(seeds, cycle(SURFACES))
    ]
