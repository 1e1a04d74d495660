"""What only a virtual robot has: a clock to speed up, a floor to swap and parts to break."""

import time
from copy import deepcopy
from typing import Any, cast

from inchbot.client import Robot
from inchbot.dashboard.desk import FRAME_SECONDS, Board, Stopwatch
from inchbot.dashboard.orders import TABLE_WORLD
from inchbot.dashboard.sweeper import Sweeper
from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.bodies import PhysicsBody
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.measure import measure_moves
from inchbot_sim.bodies.table import TableBody
from inchbot_sim.builds import DEFECTS, make_body
from inchbot_sim.protocol_sim import Serial
from inchbot_sim.tables import RewardTable
from inchbot_sim.virtual.rig import FAULTS
from inchbot_sim.virtual.robot import physics_rig, table_rig


class World:
    def __init__(self, board: Board, robot: Robot) -> None:
        port = cast(Serial, robot.link.port)
        self._board, self._robot, self._virtual = board, robot, port.virtual
        # Time passes here, between requests, so that a fast clock cannot delay an order.
        self._speed, port.pace = port.pace or 1, 0
        self._stopwatch = Stopwatch()
        self._owed_ms = 0.0
        rig = self._virtual.rig
        self.defect = rig.fault or port.address.defect or "none"
        self._sound = port.address.build
        if isinstance(rig.body, TableBody):
            self._physics = physics_rig("fast", Build(), "desk")
            self.surface, table = TABLE_WORLD, deepcopy(rig.body.table)
        else:
            self._physics = rig
            self.surface, table = self._body().surface.name, self._measure(robot.grid)
        self.sweeper = Sweeper(board, table)
        self.mark_start()

    def _body(self) -> PhysicsBody:
        return cast(PhysicsBody, self._physics.body)

    def _measure(self, grid: Grid) -> RewardTable:
        build, surface = self._body().build, self._body().surface.name
        moves = measure_moves(make_body("fast", build, surface), grid)
        return RewardTable(grid, [round(mm, 1) + 0.0 for mm in moves])

    def advance(self, moving: bool) -> None:
        """A waiting robot keeps real time, or a pause would soon use up its run."""
        elapsed_ms = self._stopwatch.lap_ms()
        self._owed_ms += elapsed_ms * (self._speed if moving else 1)
        deadline = time.monotonic() + 2 * FRAME_SECONDS
        while self._owed_ms >= TICK_MS and time.monotonic() < deadline:
            self._virtual.advance(TICK_MS)
            self._owed_ms -= TICK_MS
        self._owed_ms %= TICK_MS  # a computer that is too slow runs as fast as it can
        self.sweeper.advance(elapsed_ms)
        self._board.post(
            "world", {"speed": self._speed, "surface": self.surface, "defect": self.defect}
        )

    def mark_start(self) -> None:
        self._start_mm = self._body().pose().x_mm

    def truth(self, at_start: bool) -> dict[str, Any]:
        """The body as it really is, which shows what the firmware cannot know."""
        if self.surface == TABLE_WORLD:
            return {}
        if at_start:
            self.mark_start()
        body = self._body()
        pose = body.pose()
        pose = pose._replace(x_mm=pose.x_mm - self._start_mm)
        return {"pose": pose, "build": body.build, "slope_deg": body.surface.slope_deg}

    def change(self, surface: str, defect: str) -> None:
        if surface != TABLE_WORLD:
            sound = self._sound
            self._body().change(DEFECTS[defect](sound) if defect in DEFECTS else sound, surface)
        elif defect in DEFECTS:
            raise InchbotError("A table world has no body to damage. Choose a surface first.")
        self._virtual.rig.fault = defect if defect in FAULTS else ""
        self.surface, self.defect = surface, defect

    def move_to(self, surface: str) -> None:
        """Into the edited table, or back onto a floor. It restarts, as its grid may change."""
        in_table = surface == TABLE_WORLD
        self._virtual.rig = table_rig(deepcopy(self.sweeper.table)) if in_table else self._physics
        self.change(surface, "none")
        self._virtual.restart()
        self._board.tell(f"The robot is now {'in the table world' if in_table else 'on a floor'}.")

    def on_speed(self, speed: float) -> None:
        self._speed = speed

    def on_measure(self) -> None:
        self.sweeper.replace(self._measure(self._robot.grid))
