"""Checks a robot one subsystem at a time. A check that rests on a failed one is left out."""

from collections.abc import Iterator
from dataclasses import dataclass

from inchbot.advice import explain
from inchbot.client import Robot, RunOverError
from inchbot.setup import calibration
from inchbot.transport.link import RebootError
from inchbot_firmware import VERSION
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.replies import Senses

_HEIGHTS = 5
_WATCH_SECONDS = 1.5


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    advice: str = ""
    reading: str = ""


def _check(name: str, trouble: object, advice: str, reading: str = "") -> Check:
    return Check(name, not trouble, advice if trouble else "", reading)


def diagnose(robot: Robot, move: bool) -> list[Check]:
    checks = [Check("connection", True, reading=f"{robot.settings.name} ({robot.about['board']})")]
    try:
        checks += _software(robot)
        if robot.status()["mode"] == "idle":  # the wheel is read only in a run; nothing moves
            robot.start("service", 2 * _WATCH_SECONDS)
            calibration.wait(robot, _WATCH_SECONDS)
            robot.stop()
        electronics = list(_electronics(robot))
        checks += electronics
        if move and all(check.ok for check in electronics if check.name != "button"):
            checks += _motion(robot)
    except RebootError as error:
        checks.append(Check("power under load", False, str(error)))
    except RunOverError:
        checks.append(Check("finished", False, "The check was interrupted. Run it again."))
    except InchbotError as error:
        checks.append(Check("connection", False, str(error)))
    return checks


def _software(robot: Robot) -> Iterator[Check]:
    firmware, problems = robot.about["firmware"], robot.about["problems"]
    mismatch = f"The robot runs {firmware} and this is {VERSION}. Run `inchbot flash`."
    yield _check("version", firmware != VERSION, mismatch, firmware)
    yield _check("storage", problems, " ".join(problems))
    missing = robot.about["uncalibrated"]
    advice = f"Not calibrated: {', '.join(missing)}. Run `inchbot calibrate`."
    yield _check("calibration", missing, advice)


def _electronics(robot: Robot) -> Iterator[Check]:
    sensed = robot.sense()
    fault, details = sensed["encoder_fault"], sensed["encoder"]
    # A magnet has a check of its own, on a sensor that reports on it.
    unusable = fault == "no-encoder" or (fault and "gain" not in details)
    yield _check("encoder", unusable, explain(fault))
    if fault not in ("no-encoder", "no-magnet"):
        yield _readings(sensed)
    if "lost_edges" in details:
        lost = details["lost_edges"]
        advice = "The encoder loses edges. Check both channels' wires, or use a coarser disc."
        yield _check("encoder edges", lost, advice, f"{lost} lost")
    elif "gain" in details and fault != "no-encoder":
        too_strong = "The encoder's magnet is too close. Move it to about 1 mm from the chip."
        weak = fault if fault == "no-magnet" else "weak-magnet" * details.get("too_weak", 0)
        advice = explain(weak) if weak else too_strong
        yield _check("magnet", weak or details["too_strong"], advice, f"gain {details['gain']}")
    fault, level = sensed["battery_fault"], sensed["battery_mv"]
    reading = f"{level / 1000:.2f} V" if level >= 0 else "not measured"
    yield _check("battery", fault, explain(fault), reading)
    stuck = "The button reads as pressed. Let go of it, or wire two diagonal legs of it."
    yield _check("button", sensed["button"], stuck)


def _readings(sensed: Senses, name: str = "encoder wires") -> Check:
    failed, jumps, flips = (
        sensed["read_errors"],
        *(sensed["encoder"].get(key, 0) for key in ("jumps", "flips")),
    )
    if flips > 2:  # fewer may be chance
        return Check(name, False, explain("bad-readings"), f"{flips} flips")
    advice = "Some readings were spoilt. Reseat or shorten the encoder's wires, then restart it."
    return _check(
        name,
        failed + jumps,
        advice,
        f"{failed} failed readings" + f", {jumps} impossible" * (jumps > 0),
    )


def _motion(robot: Robot) -> Iterator[Check]:
    strokes = calibration.strokes(robot, _HEIGHTS)
    yield Check("power under load", True)
    readings = _readings(robot.sense(), "encoder in motion")
    yield readings
    if not readings.ok:
        return
    other_way = calibration.strokes(robot, 2, swapped=True)
    longer = abs(_pull(other_way)) > abs(_pull(strokes)) + calibration.MOVED_MM
    if longer and calibration.lifts_clear(other_way):
        swapped = "gy strokes and gx lifts. On this robot's arm the plugs are swapped: swap them."
        yield Check("servo plugs", False, swapped)
    else:
        yield from _crawling(strokes)


def _pull(strokes: list[calibration.Stroke]) -> float:
    return max((stroke.pull_mm for stroke in strokes), key=abs)


def _crawling(strokes: list[calibration.Stroke]) -> Iterator[Check]:
    pull = _pull(strokes)
    if abs(pull) < calibration.MOVED_MM:
        wheel_works = any(abs(stroke.lowering_mm) >= calibration.MOVED_MM for stroke in strokes)
        dead_gx = (
            "Lowering the arm turns the wheel and stroking does not: the gx servo is dead or "
            "unplugged, or its horn is loose. Check its plug, or swap the two plugs to find out."
        )
        yield Check("stroke", False, dead_gx if wheel_works else explain("no-motion"))
        return
    yield Check("stroke", True, reading=f"{abs(pull):.0f} mm")
    yield _check(
        "lift",
        not calibration.lifts_clear(strokes),
        "The foot drags at every height. Either the gy servo is dead or unplugged (watch it), "
        "or its range is too low (run `inchbot calibrate gy`).",
    )
    yield _check(
        "direction",
        pull < 0,
        "Drawing the foot in reads as going backwards, so the encoder or gx is reversed. "
        "Run `inchbot calibrate gx encoder`.",
    )
