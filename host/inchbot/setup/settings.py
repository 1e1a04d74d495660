"""Changing a robot's settings, with backups of what that replaces."""

from inchbot.client import Changes, Robot
from inchbot.files import backup_folder, new_path
from inchbot.policy_file import back_up
from inchbot.settings_file import write_settings_file
from inchbot.terminal import say
from inchbot_protocol.settings import CALIBRATION, MEASURED, SCHEMA, moves_differ


def apply(robot: Robot, changes: Changes, same_step: bool = False) -> bool:
    """Store settings, and say whether the calibration changed. A failed backup changes nothing."""
    about, before, grid = robot.about, robot.settings, robot.grid
    if "encoder" in changes and (changes["encoder"] or SCHEMA["encoder"].default) != before.encoder:
        changes = {"counts_per_m": None, **changes}  # the scale was the other sensor's
    changing = {name for name, new in changes.items() if new != about["settings"].get(name)}
    policy_copy = back_up(robot.download()) if changing & {*MEASURED, "nx", "ny"} else None
    calibration_copy = None
    if changing & set(CALIBRATION) - set(about["uncalibrated"]):
        calibration_copy = new_path(backup_folder(), "settings", ".json")
        write_settings_file(about, calibration_copy, only=MEASURED)

    robot.configure(changes, same_step)
    now = robot.about["settings"]
    recalibrated = any(about["settings"][name] != now[name] for name in MEASURED)
    if policy_copy and (robot.grid != grid or moves_differ(before, robot.settings)):
        cause = "the new calibration" if recalibrated else "another grid"
        say(f'The learned table means nothing with {cause}. A copy is kept in "{policy_copy}".')
    if calibration_copy and recalibrated:
        say(f'Kept the old calibration as "{calibration_copy}". To go back: inchbot undo')
    if overruled := [name for name, new in changes.items() if new not in (None, now[name])]:
        say(f"Stored, but while this reward table is the world it sets {', '.join(overruled)}.")
    return recalibrated
