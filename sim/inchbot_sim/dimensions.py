"""The robot's dimensions and masses, read from dimensions.toml, which explains each one."""

import math
import tomllib
from importlib.resources import files
from typing import Any, NamedTuple

Point = tuple[float, float]  # x and z in the side view, in millimetres


class Chassis(NamedTuple):
    rear_mm: float
    front_mm: float
    width_mm: float
    underside_mm: float
    thickness_mm: float


class Wheel(NamedTuple):
    radius_mm: float
    width_mm: float
    track_mm: float
    mass_g: float
    encoder_counts: int

    @property
    def circumference_mm(self) -> float:
        return math.tau * self.radius_mm


class Skid(NamedTuple):
    x_mm: float
    radius_mm: float


class Arm(NamedTuple):
    shoulder_mm: Point
    upper_arm_mm: float
    forearm_mm: float
    foot_radius_mm: float


class Joint(NamedTuple):
    first_deg: float
    last_deg: float
    horn_deg: float

    def at(self, share: float) -> float:
        """The angle at this share of the range."""
        return self.first_deg + share * (self.last_deg - self.first_deg)


class Servo(NamedTuple):
    centre_us: int
    us_per_deg: float
    rated_v: float
    stall_nm: float
    speed_deg_s: float
    dead_band_us: float
    backlash_deg: float


class Part(NamedTuple):
    name: str
    on: str  # "chassis", "upper_arm" or "forearm"
    mass_g: float
    centre_mm: Point
    size_mm: tuple[float, float, float]


def place(origin: Point, angle_deg: float, point: Point) -> Point:
    """Where a point of a part lies once the part is turned nose up and moved to origin."""
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    return origin[0] + point[0] * cos - point[1] * sin, origin[1] + point[0] * sin + point[1] * cos


class Dimensions(NamedTuple):
    chassis: Chassis
    wheel: Wheel
    skid: Skid
    arm: Arm
    gx: Joint
    gy: Joint
    servo: Servo
    parts: tuple[Part, ...]

    @property
    def mass_g(self) -> float:
        return 2 * self.wheel.mass_g + sum(part.mass_g for part in self.parts)

    def centre_of_mass_mm(self, gx_deg: float, gy_deg: float) -> Point:
        """Of the whole robot, from the axle, with the chassis level."""
        elbow = place(self.arm.shoulder_mm, gy_deg, (self.arm.upper_arm_mm, 0.0))
        frames = {
            "chassis": ((0.0, 0.0), 0.0),
            "upper_arm": (self.arm.shoulder_mm, gy_deg),
            "forearm": (elbow, gy_deg + gx_deg),
        }
        placed = [(part.mass_g, place(*frames[part.on], part.centre_mm)) for part in self.parts]
        return (
            sum(mass * x for mass, (x, _) in placed) / self.mass_g,
            sum(mass * z for mass, (_, z) in placed) / self.mass_g,
        )


def read_tables() -> dict[str, Any]:
    text = files(__package__).joinpath("dimensions.toml").read_text(encoding="utf-8-sig")
    return tomllib.loads(text)


def _load() -> Dimensions:
    tables = read_tables()
    # Tuples all the way down, so that a design can be a cache key.
    for table in (tables["arm"], *tables["parts"].values()):
        table.update({key: tuple(value) for key, value in table.items() if type(value) is list})
    return Dimensions(
        Chassis(**tables["chassis"]),
        Wheel(**tables["wheel"]),
        Skid(**tables["skid"]),
        Arm(**tables["arm"]),
        Joint(**tables["gx"]),
        Joint(**tables["gy"]),
        Servo(**tables["servo"]),
        tuple(Part(name, **part) for name, part in tables["parts"].items()),
    )


DIMENSIONS = _load()
