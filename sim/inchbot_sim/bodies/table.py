"""A body that earns exactly what a reward table says, plus the table's noise."""

import random

from inchbot_firmware.drivers.as5600 import COUNTS_PER_TURN
from inchbot_protocol.grid import DOWN, LEFT, RIGHT, UP
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies.build import Build
from inchbot_sim.tables import RewardTable

LIMITS_US = (1256, 1744, 1256, 1744)  # a table has no body, so these follow no design
_TURNS_PER_MS = 0.045  # under half a turn between two readings of the encoder
_LONGEST_MOVE_COUNTS = 7000  # paid out in 40 ms


class TableBody:
    """A move happens as a joint's pulse passes halfway to the next position."""

    def __init__(self, table: RewardTable, seed: int) -> None:
        self.table = table
        self.build = Build()
        self.wheel_turns = 0.0
        self._noise = random.Random(seed)
        self._cell = [-1, -1]  # a joint is nowhere until its first pulse
        self._pulses = (0.0, 0.0)
        self._earned_mm = 0.0
        # The wheel is geared to the table, so that small rewards are resolved and large ones fit.
        longest = max(abs(mean) + sd for mean, sd in zip(table.reward, table.sd, strict=True))
        longest = max([longest, *(abs(mm) for readings in table.readings for mm in readings)])
        self.counts_per_m = 1_000_000
        while longest * self.counts_per_m / 1000 > _LONGEST_MOVE_COUNTS:
            self.counts_per_m //= 2
        self._turns_per_mm = self.counts_per_m / 1000 / COUNTS_PER_TURN

    def advance(self, ms: int, gx_us: float, gy_us: float) -> None:
        if (gx_us, gy_us) != self._pulses:
            self._pulses = (gx_us, gy_us)
            self._follow(0, gx_us, self.table.grid.nx)
            self._follow(1, gy_us, self.table.grid.ny)
        owed = self._earned_mm * self._turns_per_mm - self.wheel_turns
        if owed:
            self.wheel_turns += max(-_TURNS_PER_MS * ms, min(_TURNS_PER_MS * ms, owed))

    def _follow(self, joint: int, pulse_us: float, positions: int) -> None:
        if not pulse_us:
            return
        first, last = LIMITS_US[2 * joint : 2 * joint + 2]
        share = max(0.0, min(1.0, (pulse_us - first) / (last - first)))
        goal, cell = round(share * (positions - 1)), self._cell
        if min(cell) < 0:
            cell[joint] = goal
        while cell[joint] != goal:
            rising = goal > cell[joint]
            action = ((LEFT, RIGHT), (DOWN, UP))[joint][rising]
            slot = self.table.grid.slot(self.table.grid.state(*cell), action)
            self._earned_mm += self._draw(slot)
            cell[joint] += 1 if rising else -1

    def _draw(self, slot: int) -> float:
        table = self.table
        if table.readings:
            return self._noise.choice(table.readings[slot])
        return self._noise.gauss(table.reward[slot], table.sd[slot])

    def pose(self) -> Pose:
        grid, design = self.table.grid, self.build.design
        gx, gy = (max(0, position) for position in self._cell)
        gx_deg, gy_deg = design.gx.at(gx / (grid.nx - 1)), design.gy.at(gy / (grid.ny - 1))
        return Pose(self.wheel_turns / self._turns_per_mm, 0.0, gx_deg, gy_deg)
