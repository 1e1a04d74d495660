"""Simulated bodies: servo pulses go in, a wheel turns."""

from typing import NamedTuple, Protocol

from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.surfaces import Surface


class Pose(NamedTuple):
    """The truth about a body, for drawing and for judging. The firmware never sees it."""

    x_mm: float
    pitch_deg: float  # nose up is positive
    gx_deg: float
    gy_deg: float


class Body(Protocol):
    @property
    def wheel_turns(self) -> float:
        """The encoder wheel's angle since the start, forwards positive."""

    def advance(self, ms: int, gx_us: float, gy_us: float) -> None:
        """Let time pass with these pulse widths on the servo wires; 0 means no pulses."""

    def pose(self) -> Pose: ...


class PhysicsBody(Body, Protocol):
    """A body that is simulated from its dimensions, and not from a reward table."""

    build: Build
    surface: Surface

    def change(self, build: Build, surface_name: str) -> None:
        """Carry on from where it stands, as another build or on another surface."""
