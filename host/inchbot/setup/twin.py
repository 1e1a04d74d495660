"""Gets the motions that a twin is fitted to, from a robot or from its logs."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from inchbot.client import Robot, RunOverError
from inchbot.recorder import Recorder
from inchbot.runlog import RunLog
from inchbot.runlog.records import is_measurement, state_after
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import LIMITS
from inchbot_sim.bodies.stepper import Joints, joints_of
from inchbot_sim.twin.experiments import RUN_MS, bouts
from inchbot_sim.twin.motion import Motion, sampled_motion, stepped_motion

_MOVES_A_MOTION = 6
_LONGEST_MOVE_MS = 1500  # after a longer gap, the arm may have done something else


def experiment(
    robot: Robot, log: Path, leash_mm: int | None, seed: int, interrupted: threading.Event
) -> Recorder:
    """Runs the experiments to their end, or until a fault or the leash ends them, and logs them."""
    robot.start("experiment", RUN_MS / 1000, leash_mm=leash_mm, seed=seed)
    recorder = Recorder(robot, log)

    def now() -> tuple[float, float]:
        robot.until_waiting()
        recorder.poll()
        while recorder.feed.behind:
            recorder.poll()
        return recorder.summary.t_ms, recorder.summary.x_mm

    try:
        for laps, stride in bouts(now, recorder.feed.settings.leash_mm, seed):
            if interrupted.is_set():
                break
            robot.tell("play", laps, *stride)
    except RunOverError:
        pass  # the log's last record says why
    finally:
        robot.stop()
        recorder.finish()
    return recorder


def spans_of(logs: Sequence[RunLog]) -> tuple[int, int]:
    """The joints' calibrated ranges in microseconds, which all the logs must share."""
    limits = [[log.header["calibration"].get(name) for name in LIMITS] for log in logs]
    for log, own in zip(logs, limits, strict=True):
        if own != limits[0]:
            raise InchbotError(
                f"{log.path} has another calibration than {logs[0].path}. Leave it out."
            )
    match limits[0]:
        case int(gx_first), int(gx_last), int(gy_first), int(gy_last) if (
            gx_first != gx_last
            and gy_first != gy_last
            and all(map(range(3000).__contains__, limits[0]))
        ):
            return gx_last - gx_first, gy_last - gy_first
    raise InchbotError(f"{logs[0].path} lacks the joints' limits. Give a log that inchbot wrote.")


def motions_in(log: RunLog) -> Iterator[Motion]:
    return _sampled(log) if log.header["mode"] == "experiment" else _stepped(log)


def _sampled(log: RunLog) -> Iterator[Motion]:
    path: list[list[float]] = []
    is_whole = True
    for record in log.records:
        if record["type"] == "samples":
            path += record["path"]
        elif record["type"] == "gap":
            is_whole = False
        elif record["type"] == "pose":  # it ends each bout
            if is_whole and len(path) > 1:
                yield sampled_motion(path)
            path, is_whole = [], True


def _stepped(log: RunLog) -> Iterator[Motion]:
    moves: list[tuple[Joints, float, float]] = []
    start = at = (-1.0, -1.0)
    last_ms = 0.0
    for record in log.records:
        if record["type"] == "step" and is_measurement(record):
            origin = joints_of(log.grid, log.grid.state(record["gx"], record["gy"]))
            target = joints_of(log.grid, state_after(log.grid, record))
        elif record["type"] == "pose" and len(record["joints"]) == 2:
            origin, target = at, (record["joints"][0], record["joints"][1])
        else:
            continue
        ms, last_ms = record["t_ms"] - last_ms, record["t_ms"]
        if origin != at or min(origin) < 0 or ms > _LONGEST_MOVE_MS:
            start, moves = target, []
        else:
            moves.append((target, ms, record["reward_mm"]))
        at = target
        if len(moves) == _MOVES_A_MOTION:
            yield stepped_motion(start, moves)
            start, moves = target, []
