"""The floors that a simulated robot can crawl on."""

from typing import NamedTuple

from inchbot_protocol.errors import InchbotError


class Surface(NamedTuple):
    """Coefficients of friction are estimates for rubber (foot, tyres) and printed PLA (skid)."""

    name: str
    rubber_friction: float
    skid_friction: float
    rolling_resistance: float  # drag per weight on the wheels, their bearings included
    sink_mm: float = 0.0  # how far the foot sinks in when it carries the nose
    slope_deg: float = 0.0  # uphill is positive


SURFACES = {
    surface.name: surface
    for surface in (
        Surface("desk", 0.8, 0.25, 0.03),
        Surface("wood", 0.65, 0.35, 0.04),
        Surface("carpet", 0.9, 0.5, 0.15, sink_mm=1.5),
        Surface("slope", 0.8, 0.25, 0.03, slope_deg=5.0),
    )
}


def find_surface(name: str) -> Surface:
    if name not in SURFACES:
        raise InchbotError(f"There is no surface {name!r}. Choose from {', '.join(SURFACES)}.")
    return SURFACES[name]
