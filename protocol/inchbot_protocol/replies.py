"""The JSON objects that a robot answers with. docs/protocol.md describes their keys.

A board never imports this: the firmware names these types only in annotations.
"""

from typing import NotRequired, TypedDict

SettingValues = dict[str, int | str]  # some or all of the attributes of a `Settings`


class Hello(TypedDict):
    protocol: int
    firmware: str


class Status(TypedDict):
    mode: str  # "idle", or the run's
    ending: str  # why the last run ended
    run: int  # how many runs have been recorded since power-on
    # The rest is there during a run.
    paused: NotRequired[bool]
    waiting: NotRequired[bool]  # at rest, and ready for an order
    step: NotRequired[int]
    t_ms: NotRequired[int]
    state: NotRequired[int]
    counts: NotRequired[int]  # of the encoder, since the run began
    joints: NotRequired[list[int]]  # in thousandths of their ranges; -1 before the first pulse


class Senses(TypedDict):
    encoder_fault: str
    encoder: dict[str, int]  # whatever this kind of sensor can say about itself
    read_errors: int
    battery_fault: str
    battery_mv: int
    button: bool


class Description(TypedDict):
    firmware: str
    board: str
    uncalibrated: list[str]  # the calibration settings that are still at their default
    settings: SettingValues


class About(Description):
    stored: SettingValues  # those that the user has set
    problems: list[str]
    learner_error: NotRequired[str]  # what ended the last run, if the user's own learner did
    id: NotRequired[str]  # the chip's own number; firmware 0.1.0 gives none


class LearnerCode(TypedDict):
    """The user's own learner, as the host sends it."""

    file: str
    source: str  # its loops call `_spend` and `_loop`
    parameters: dict[str, float | str]
    costs_us: dict[str, int]  # of each method on a Pico, apart from its loops


class RunHeader(Description):
    """Its settings include the run's options."""

    mode: str
