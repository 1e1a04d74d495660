"""The printed parts, and how each lies on the bed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from build123d import Axis, Part
from trimesh import Trimesh

from hardware.cad import arm, chassis, gauge, wheels
from hardware.cad.shapes import mesh
from hardware.cad.sizes import PLASTIC

# What makes each solid, and the degrees about x that lay its flat face on the bed.
PRINTED: dict[str, tuple[Callable[[], Part], float]] = {
    "fit gauge": (gauge.fit_gauge, 0),
    "chassis": (chassis.chassis, 0),
    "skid": (chassis.skid, 180),
    "encoder wheel": (wheels.encoder_wheel, -90),
    "plain wheel": (wheels.plain_wheel, 90),
    "sensor bracket": (wheels.sensor_bracket, -90),
    "upper arm": (arm.upper_arm, 90),
    "forearm": (arm.forearm, 90),
}


@cache
def solid(name: str) -> Part:
    make, _ = PRINTED[name]
    return make()


def mass_g(name: str) -> float:
    return solid(name).volume * PLASTIC.density_g_cm3 / 1000


@cache
def on_bed(name: str) -> Trimesh:
    _, turn_deg = PRINTED[name]
    turned = solid(name).rotate(Axis.X, turn_deg)
    return mesh(turned.translate(-turned.bounding_box().min))


def file_name(name: str) -> str:
    return name.replace(" ", "-") + ".stl"


def write(folder: Path) -> None:
    for name in PRINTED:
        on_bed(name).export(folder / file_name(name))
