"""Every message that the page may send: {"do": ORDER, ARGUMENT: VALUE, ...}."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from inchbot_firmware.learners import LEARNERS
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.grid import ACTIONS, MAX_SIDE
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import DEFECTS
from inchbot_sim.tables import MAX_MM
from inchbot_sim.virtual.rig import FAULTS

Rule = tuple[Callable[[Any], bool], str]  # a test, and what passes it

SPEEDS = (0.25, 1, 4, 20, 100)
TABLE_WORLD = "table"
CHOICES: dict[str, list[Any]] = {
    "learner": list(LEARNERS),
    "speed": list(SPEEDS),
    "surface": [*SURFACES, TABLE_WORLD],
    "defect": ["none", *DEFECTS, *FAULTS],
}


def _one_of(choices: Iterable[Any]) -> Rule:
    known = list(choices)
    return (
        lambda value: type(value) is not bool and value in known,
        f"one of {', '.join(map(str, known))}",
    )


def _number(low: float, high: float) -> Rule:
    return (
        lambda value: type(value) in (int, float) and low <= value <= high,
        f"a number from {low} to {high}",
    )


def _index(count: int) -> Rule:
    return lambda value: type(value) is int and 0 <= value < count, f"an index below {count}"


def _or_empty(rule: Rule) -> Rule:
    return lambda value: value is None or rule[0](value), f"{rule[1]}, or leave it empty"


_SWITCH: Rule = (lambda value: type(value) is bool, "true or false")
_TEXT: Rule = (lambda value: type(value) is str, "text")

ORDERS: dict[str, dict[str, Rule]] = {
    "start": {},
    "pause": {},
    "step": {},
    "walk": {},
    "stop": {},
    "reset": {},
    "drive": {"action": _one_of(ACTIONS)},
    "reward": {"mm": _number(-MAX_MM, MAX_MM)},
    "learner": {"learner": _one_of(LEARNERS)},
    "set": {"name": _one_of(ADJUSTABLE), "value": _or_empty(_number(0, 1))},
    # The virtual robot's world.
    "speed": {"speed": _one_of(SPEEDS)},
    "surface": {"surface": _one_of(CHOICES["surface"])},
    "defect": {"defect": _one_of(CHOICES["defect"])},
    "leash": {"on": _SWITCH},
    # Its reward table.
    "edit": {"slot": _index(4 * MAX_SIDE**2), "mm": _number(-MAX_MM, MAX_MM)},
    "discount": {"gamma": _number(0, 0.999)},
    "sweep": {},
    "sweeping": {"on": _SWITCH},
    "rewind": {},
    "measure": {},
    "save": {},
    # Replay.
    "list": {},
    "open": {"name": _TEXT},
    "seek": {"step": _index(10**9)},
    "play": {"on": _SWITCH},
    "pace": {"speed": _one_of(SPEEDS)},
}


def parse_order(text: str) -> tuple[str, dict[str, Any]]:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        message = None
    order = message.pop("do", None) if isinstance(message, dict) else None
    if not isinstance(order, str) or order not in ORDERS or set(message) != set(ORDERS[order]):
        raise InchbotError("The server does not know that order. Reload the page.")
    for name, (passes, wanted) in ORDERS[order].items():
        if not passes(message[name]):
            raise InchbotError(f"Give {name} as {wanted}.")
    return order, message
