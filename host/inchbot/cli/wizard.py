"""The calibration steps that need a person: what to say, and which keys do what."""

from collections.abc import Iterator

import click

from inchbot.cli.keys import keyboard
from inchbot.client import Robot
from inchbot.setup import calibration
from inchbot.terminal import say
from inchbot_firmware import geometry
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import LIMITS, MAX_PULSE_US, MIN_PULSE_US

_NUDGE_US = {"right": 10, "up": 10, "left": -10, "down": -10}
_LEAST_SPAN_US = 50
_GOALS = {
    "gy_last_us": "the arm is raised, with the foot about 25 mm above the floor",
    "gy_first_us": "the arm is lowered, and the foot lifts the robot's nose about 10 mm",
    "gx_last_us": "the foot reaches forward, away from the body",
    "gx_first_us": "the foot is drawn in towards the body, touching nothing",
}


def _next_key(keys: Iterator[str]) -> str:
    if key := next(keys, ""):
        return key
    say("\nThis step was left as it was.")
    raise click.Abort


def _wait_for_enter(prompt: str) -> None:
    say(f"{prompt}, then press Enter.")
    with keyboard() as keys:
        while _next_key(keys) != "enter":
            pass


def hold_centre(robot: Robot, seconds: float | None) -> None:
    with calibration.service(robot, ("gx", "gy")):
        robot.pose(0.5, 0.5)
        if seconds is None:
            held = f"Both servos hold their centre for {calibration.SERVICE_MINUTES} minutes."
            _wait_for_enter(f"{held} Fit the horns as the guide shows")
        else:
            calibration.wait(robot, seconds)
        calibration.require_power(robot)
        if robot.status()["mode"] != "service":
            raise InchbotError(
                "The servos stopped holding before you had finished, so a horn may be off centre. "
                "Run `inchbot calibrate centre` again."
            )


def ask_limits(robot: Robot, joint: str) -> dict[str, int]:
    """Which end gets the longer pulse is the joint's direction."""
    reference = dict(zip(LIMITS, geometry.LIMITS_US, strict=True))
    limits: dict[str, int] = {}
    pulse = sum(getattr(robot.settings, f"{joint}_{end}_us") for end in ("first", "last")) // 2
    with calibration.service(robot, (joint,)), keyboard() as keys:
        for name in (f"{joint}_last_us", f"{joint}_first_us"):
            say(f"{joint}: use the arrow keys until {_GOALS[name]}.")
            say(f"Enter accepts, q leaves. The reference build has about {reference[name]} us.")
            key = ""
            while key != "enter":
                pulse = max(MIN_PULSE_US, min(MAX_PULSE_US, pulse + _NUDGE_US.get(key, 0)))
                share = calibration.free_share(pulse)
                robot.pose(*((share, 1) if joint == "gx" else (0.5, share)))
                click.echo(f"\r  {pulse} us ", nl=False, err=True)
                key = _next_key(keys)
                too_close = any(abs(pulse - end) < _LEAST_SPAN_US for end in limits.values())
                if key == "enter" and too_close:
                    say("\nThat is too close to the other end. Move the joint further.")
                    key = ""
            say("")
            limits[name] = pulse
    return limits


def ask_for_push(robot: Robot, distance_mm: float) -> dict[str, int]:
    calibration.require_encoder(robot)
    with calibration.service(robot):
        robot.pose(0.5, 1)
        _wait_for_enter("Stand the robot at the zero of a ruler")
        start = robot.until_waiting()["counts"]
        _wait_for_enter(f"Push it slowly {distance_mm:g} mm forwards, arm first")
        robot.link.wait()
        counts = robot.until_waiting()["counts"] - start
    return calibration.scale_from_push(robot, counts, distance_mm)
