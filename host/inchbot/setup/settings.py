"""Changing a robot's settings, and what that does to the table that it has learned."""

from inchbot.client import Changes, Robot
from inchbot.files import backup_folder, new_path
from inchbot.policy_file import back_up
from inchbot.settings_file import write_settings_file
from inchbot.terminal import say
from inchbot_protocol.policy import Policy
from inchbot_protocol.replies import About, SettingValues
from inchbot_protocol.settings import CALIBRATION, SCHEMA, Settings

_TOLERATED_CHANGE = 0.1  # of a joint's range or the encoder's scale; learning mends less


def apply(robot: Robot, changes: Changes) -> None:
    """Store settings. A learned table that they make meaningless is backed up and set aside."""
    before, policy = robot.about, robot.download()
    if "encoder" in changes:
        encoder = changes["encoder"] or SCHEMA["encoder"].default
        if encoder != robot.settings.encoder:
            changes = {"counts_per_m": None, **changes}  # the scale was the other sensor's
    robot.configure(changes)
    now = robot.about["settings"]
    _set_aside(robot, policy, Settings(before["settings"]))
    _keep_calibration(before, now)
    if overruled := [name for name, new in changes.items() if new not in (None, now[name])]:
        say(f"Stored, but while this reward table is the world it sets {', '.join(overruled)}.")


def _keep_calibration(before: About, settings: SettingValues) -> None:
    measured = set(CALIBRATION) - set(before["uncalibrated"])
    if any(before["settings"][name] != settings[name] for name in measured):
        path = new_path(backup_folder(), "settings", ".json")
        write_settings_file(before, path)
        say(f'Kept the old calibration. To go back: inchbot config --import "{path}"')


def _set_aside(robot: Robot, policy: Policy, before: Settings) -> None:
    regridded = robot.grid != policy.grid
    if not (regridded or _moves_differ(before, robot.settings)):
        return
    if backup := back_up(policy):
        if not regridded:
            robot.upload(Policy(robot.grid))
        cause = "another grid" if regridded else "the new calibration"
        say(f'The learned table means nothing with {cause}. A copy is kept in "{backup}".')


def _moves_differ(old: Settings, new: Settings) -> bool:
    gx_range, gy_range = old.gx_last_us - old.gx_first_us, old.gy_last_us - old.gy_first_us
    scales = (gx_range, gx_range, gy_range, gy_range, old.counts_per_m)
    return any(
        abs(getattr(new, name) - getattr(old, name)) > _TOLERATED_CHANGE * abs(scale)
        for name, scale in zip(CALIBRATION, scales, strict=True)
    )
