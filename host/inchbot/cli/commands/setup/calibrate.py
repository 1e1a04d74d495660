import click

from inchbot.cli import options
from inchbot.terminal import say
from inchbot_protocol.settings import CALIBRATION

STEPS = ("gy", "gx", "encoder", "floor")
_PULSES = (options.range_of("gx_first_us"),) * 2


@click.command()
@click.argument("steps", nargs=-1, type=click.Choice(("centre", *STEPS), case_sensitive=False))
@click.option("--gx-us", type=_PULSES, metavar="FIRST LAST", help="Set gx's limits without keys.")
@click.option("--gy-us", type=_PULSES, metavar="FIRST LAST", help="Set gy's limits without keys.")
@click.option("--counts-per-m", type=options.range_of("counts_per_m"), help="Skip the ruler.")
@click.option("--distance-mm", type=options.Number(50, 2000), default=200, show_default=True)
@click.option("--hold-seconds", type=options.Number(0, 600), help="Centre for this long.")
@options.port_option
@options.json_option
def calibrate(
    steps: tuple[str, ...],
    gx_us: tuple[int, int] | None,
    gy_us: tuple[int, int] | None,
    counts_per_m: int | None,
    distance_mm: float,
    hold_seconds: float | None,
    port: str | None,
    as_json: bool,
) -> None:
    """Teach the robot its joint limits, wheel and floor.

    \b
    centre   hold both servos at their centre, for fitting the horns
    gy, gx   set a joint's direction and limits with the arrow keys
    encoder  push the robot --distance-mm along a ruler
    floor    the robot finds where its foot grips, by itself

    Without STEPS it does all but centre, or only those that options give. Each is stored at once.
    """
    from inchbot.cli import wizard
    from inchbot.cli.running import connected
    from inchbot.setup import calibration, settings

    given = {
        joint: {f"{joint}_first_us": pulses[0], f"{joint}_last_us": pulses[1]}
        for joint, pulses in (("gy", gy_us), ("gx", gx_us))
        if pulses
    }
    if counts_per_m is not None:
        given["encoder"] = {"counts_per_m": counts_per_m}
    if hold_seconds is not None:
        steps = ("centre", *steps)
    found, recalibrated = {}, False
    with connected(port) as robot:
        if set(steps) - {"centre"} or not (steps or given):
            say(calibration.ROOM)
        for step in dict.fromkeys([*given, *steps] or STEPS):
            if step == "centre":
                wizard.hold_centre(robot, hold_seconds)
                continue
            if step in given:
                changes = given[step]
            elif step == "encoder":
                changes = wizard.ask_for_push(robot, distance_mm)
            elif step == "floor":
                say("The arm now strokes lower and lower.")
                found["floor_us"], changes = calibration.find_floor(robot)
            else:
                changes = wizard.ask_limits(robot, step)
            recalibrated |= settings.apply(robot, changes, same_step=recalibrated)
    result = {name: robot.about["settings"][name] for name in CALIBRATION} | found
    options.show_result(as_json, result, "\n".join(f"{n:<13} {v}" for n, v in result.items()))
