"""Settings as people read and write them, on the command line and in a settings file."""

import json
import re
from pathlib import Path

from inchbot.files import read_json_object, write_whole
from inchbot.notation import parse_grid
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.replies import About
from inchbot_protocol.settings import AUTO, SCHEMA, Settings, check_values

FORMAT = "inchbot-settings"
VERSION = 1


def readable(settings: Settings) -> dict[str, str | float]:
    shown: dict[str, str | float] = {"name": settings.name, "grid": f"{settings.nx}x{settings.ny}"}
    for name in SCHEMA:
        value = getattr(settings, name)
        if name in ADJUSTABLE:
            shown[name] = "auto" if value == AUTO else value / 1000
        elif name not in ("nx", "ny"):
            shown[name] = value
    return shown


def parse(name: str, value: object) -> dict[str, int | str | None]:
    """The robot's form of one readable setting. None restores the default."""
    name, text = name.strip().lower().replace("-", "_"), str(value).strip()
    if name not in (*SCHEMA, "grid"):
        raise InchbotError(f"There is no setting '{name}'. `inchbot config` lists them.")
    if value is None:
        return dict.fromkeys(("nx", "ny") if name == "grid" else (name,))
    changes: dict[str, int | str | None]
    if name == "grid":
        grid = parse_grid(text)
        changes = {"nx": grid.nx, "ny": grid.ny}
    elif name in ADJUSTABLE:
        changes = {name: _thousandths(name, text)}
    elif isinstance(SCHEMA[name].default, str):
        changes = {name: text if name == "name" else text.lower()}
    else:
        whole = re.fullmatch(r"([-+]?\d{1,9})(?:\.0)?", text)  # 1.000 may mean a thousand
        changes = {name: int(whole[1]) if whole else text}
    check_values(changes)
    return changes


def _thousandths(name: str, text: str) -> int:
    low, high = SCHEMA[name].least, SCHEMA[name].most
    if low == AUTO and text.lower() == "auto":
        return AUTO
    share = float(text.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", text) else -1
    if not 0 <= share <= high / 1000:
        auto = ", or auto" * (low == AUTO)
        raise InchbotError(f"Give {name} as a number from 0 to {high / 1000:g}{auto}.")
    return round(share * 1000)


def write_settings_file(about: About, path: Path) -> None:
    """Limits that were never calibrated stay out, or importing would pass them off as measured."""
    settings = readable(Settings(about["settings"]))
    for name in about["uncalibrated"]:
        del settings[name]
    document = {"format": FORMAT, "version": VERSION, "settings": settings}
    write_whole(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def read_settings_file(path: Path) -> dict[str, int | str | None]:
    document = read_json_object(path, "a settings file")
    settings = document.get("settings")
    if document.get("format") != FORMAT or not isinstance(settings, dict):
        raise InchbotError(f"{path} holds no settings. Make one with `inchbot config --export`.")
    if document.get("version") != VERSION:
        raise InchbotError(f"The version of {path} is not {VERSION}. Update inchbot.")
    try:
        return {key: new for item in settings.items() for key, new in parse(*item).items()}
    except InchbotError as error:
        raise InchbotError(f"Cannot use {path}. {error}") from error
