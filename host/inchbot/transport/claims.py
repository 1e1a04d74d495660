"""What inchbot programs on one computer tell each other about ports, through small files."""

import contextlib
import time
from hashlib import sha256
from pathlib import Path

import platformdirs

POLL_SECONDS = 0.1
_ANSWER_SECONDS = 5.0


def _file(subject: str, kind: str) -> Path:
    folder = platformdirs.user_data_path("inchbot", appauthor=False) / "ports"
    return folder / f"{sha256(subject.encode(errors='replace')).hexdigest()[:24]}.{kind}"


def note(subject: str, kind: str, text: str = "") -> None:
    with contextlib.suppress(OSError):  # a robot must work with a read-only home folder too
        _file(subject, kind).parent.mkdir(parents=True, exist_ok=True)
        _file(subject, kind).write_text(text, encoding="utf-8")


def recall(subject: str, kind: str) -> str | None:
    try:
        return _file(subject, kind).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return None


def forget(subject: str, kind: str) -> None:
    with contextlib.suppress(OSError):
        _file(subject, kind).unlink()


def ask_to_stop(place: str) -> str | None:
    """Have the program that holds this port stop its robot. Returns its mode, or None if deaf."""
    forget(place, "stopped")
    note(place, "stop")
    end = time.monotonic() + _ANSWER_SECONDS
    while not (mode := recall(place, "stopped")) and time.monotonic() < end:
        time.sleep(POLL_SECONDS)
    forget(place, "stop")
    return mode or None
