"""Turns what a robot keeps of a run into the records of its log."""

from inchbot.runlog.records import (
    FORMAT,
    VERSION,
    Record,
    RunRecord,
    StepRecord,
    UpdateRecord,
    cycle_of,
)
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_protocol import events
from inchbot_protocol.grid import ACTIONS, Grid
from inchbot_protocol.policy import SCALE
from inchbot_protocol.replies import RunHeader
from inchbot_protocol.settings import CALIBRATION, RunSettings
from inchbot_protocol.unpacker import path_of

_SHOWN_APART = ("name", "nx", "ny", "learner", "seed", *CALIBRATION)


def run_record(header: RunHeader) -> RunRecord:
    values, settings = header["settings"], RunSettings(header["settings"])
    return {
        "type": "run",
        "format": FORMAT,
        "version": VERSION,
        "mode": header["mode"],
        "robot": {"name": settings.name, "board": header["board"], "firmware": header["firmware"]},
        "grid": [settings.nx, settings.ny],
        "calibration": {name: values[name] for name in CALIBRATION},
        "learner": settings.learner,
        "seed": settings.seed,
        "settings": {name: values[name] for name in sorted(values) if name not in _SHOWN_APART},
    }


def to_record(grid: Grid, step: int, t_ms: int, event: "events.Event") -> Record:
    match event:
        case events.Step():
            return _step_record(grid, step, t_ms, event)
        case events.Update():
            return update_record(step, t_ms, event)
        case events.Gait(states):
            return {"type": "gait", "step": step, "t_ms": t_ms, "cycle": cycle_of(grid, states)}
        case events.Change():
            return {"type": "change", "step": step, "t_ms": t_ms}
        case events.Lap(x_tenths):
            return {"type": "lap", "step": step, "t_ms": t_ms, "x_mm": x_tenths / 10}
        case events.Pause(paused):
            return {"type": "pause", "step": step, "t_ms": t_ms, "paused": bool(paused)}
        case events.Set(setting, value):
            name = events.name_in(events.ADJUSTABLE, setting)
            return {"type": "set", "step": step, "t_ms": t_ms, "name": name, "value": value}
        case events.End(code, x_tenths):
            reason, x_mm = events.end_reason(code), x_tenths / 10
            return {"type": "end", "step": step, "t_ms": t_ms, "reason": reason, "x_mm": x_mm}
        case events.Samples():
            return {"type": "samples", "step": step, "t_ms": t_ms, "path": path_of(event)}
        case events.Pose():
            return {
                "type": "pose",
                "step": step,
                "t_ms": t_ms,
                "joints": [event.gx / FULL_RANGE, event.gy / FULL_RANGE],
                "reward_mm": event.reward_um / SCALE,
                "x_mm": event.x_tenths / 10,
            }
        case events.Trial():
            return {
                "type": "trial",
                "step": step,
                "t_ms": t_ms,
                "speed_mm_s": event.speed_tenths_s / 10,
                "best_mm_s": event.best_tenths_s / 10,
                "x_mm": event.x_tenths / 10,
            }


def update_record(step: int, t_ms: float, update: events.Update) -> UpdateRecord:
    return {
        "type": "update",
        "step": step,
        "t_ms": t_ms,
        "q_before": update.q_before_um / SCALE,
        "q_next": update.q_next_um / SCALE,
        "q_after": update.q_after_um / SCALE,
    }


def _step_record(grid: Grid, step: int, t_ms: int, event: events.Step) -> StepRecord:
    gx, gy = grid.position(event.state)
    record: StepRecord = {
        "type": "step",
        "step": step,
        "t_ms": t_ms,
        "gx": gx,
        "gy": gy,
        "action": ACTIONS[event.action],
        "reward_mm": event.reward_um / SCALE,
        "x_mm": event.x_tenths / 10,
    }
    if event.steered_by != events.BY_LEARNER:
        record["by"] = events.name_in(events.STEERED_BY, event.steered_by)
    if event.feedback_um:
        record["feedback_mm"] = event.feedback_um / SCALE
    if event.mishap == events.FAILED:
        record["failed"] = True
    elif event.mishap:
        record["pushed"] = True
    return record
