"""Everything that one seed stands for: a build, a surface, and the worlds made from them."""

from collections.abc import Mapping

from inchbot_protocol.grid import Grid
from inchbot_sim.bench.worlds import Cycle, PhysicsWorld
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import DEFECTS, rough_build, varied_build
from inchbot_sim.tables import RewardTable

CHANGES = ("surface", *DEFECTS)


class Case:
    """Its physics worlds are shared by all sections, so that each gait is replayed once."""

    def __init__(
        self, seed: int, physics: str, baselines: bool, logs: Mapping[str, RewardTable] = {}
    ) -> None:
        self.seed, self.physics, self.baselines = seed, physics, baselines
        self.logs = logs  # real readings that the user has given, by name
        self._worlds: dict[tuple[int, int, str, bool], PhysicsWorld] = {}
        self._judged_by: dict[PhysicsWorld, Cycle] = {}

    def robot(self, rough: bool, change: str = "") -> tuple[Build, str]:
        """The build, and the surface that it stands on."""
        build = (rough_build if rough else varied_build)(self.seed)
        build = DEFECTS[change](build) if change in DEFECTS else build
        # Two on from desk is carpet, and from wood the slope.
        surface = list(SURFACES)[(self.seed + 2 * (change == "surface")) % len(SURFACES)]
        if rough and SURFACES[surface].slope_deg:
            surface = "desk"  # on a castor, it would roll away even when switched off
        return build, surface

    def world(
        self, nx: int = 5, ny: int = 5, change: str = "", rough: bool = False
    ) -> PhysicsWorld:
        key = nx, ny, change, rough
        if key not in self._worlds:
            world = PhysicsWorld(self.physics, *self.robot(rough, change), Grid(nx, ny))
            self._worlds[key], self._judged_by[world] = world, world.best
        return self._worlds[key]

    def raise_the_bar(self) -> bool:
        """True if a learner has beaten a world's best gait, so that all must be judged again."""
        beaten = [world for world, best in self._judged_by.items() if world.best != best]
        for world in beaten:
            world.improve()
            self._judged_by[world] = world.best
        return bool(beaten)
