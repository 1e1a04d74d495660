"""Takes one board, in whatever state, to a robot that answers."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from serial.tools import list_ports

from inchbot.flashing import esp, images, remote, uf2
from inchbot.flashing.bundle import architecture_of
from inchbot.flashing.files import Backup, update_files
from inchbot.terminal import say
from inchbot.transport import discovery
from inchbot_firmware.boards import chip_of
from inchbot_protocol.errors import InchbotError

T = TypeVar("T")

RESTART_SECONDS = 45.0  # formatting, and a desktop mounting a drive or probing a port
POLL_SECONDS = 0.5
_RASPBERRY_PI = 0x2E8A
_OLDEST_ON_RP2 = (1, 25, 0)
_OLDEST_ON_ESP32 = (1, 26, 1)  # for machine.Encoder, and a USB port that does not hang
_BOOTSEL = "Hold its BOOTSEL button while plugging it in, then run `inchbot flash --rescue`."


@dataclass(frozen=True)
class Options:
    choose_model: Callable[[list[str]], str]  # a Pico's drive does not tell a W from a plain one
    image: Path | None = None
    reinstall: bool = False
    rescue: bool = False


@dataclass(frozen=True)
class Flashed:
    port: str
    name: str
    board: str
    micropython: str
    files_written: int
    backups: list[str]


class Flasher:
    def __init__(self, target: str, options: Options) -> None:
        self._port = target  # a drive's folder, until MicroPython gives the board a port
        self._options = options
        self._backup = Backup()
        self._other_ports = set(discovery.candidate_ports()) - {target}
        self._image = b""
        self._rescued = False

    def flash(self) -> Flashed:
        board = self._reach_micropython()
        if self._unfit(board) or (self._options.reinstall and not self._image):
            board = self._replace_micropython(board)
        if reason := self._unfit(board):
            raise InchbotError(f"The image will not do: {reason}. Leave out --image.")
        written = update_files(self._port, board, self._backup, self._rescued)
        robot = self._wait_for(
            self._answering_robot,
            "The files are copied, but the robot does not answer. Replug it and run "
            "`inchbot doctor`. If it has a boot.py of its own, try `inchbot flash --rescue`.",
        )
        version, backups = ".".join(map(str, board.version)), list(map(str, self._backup.paths))
        return Flashed(robot.port, robot.name, robot.board, version, written, backups)

    def _reach_micropython(self) -> remote.Survey:
        if chip := uf2.chip_on(Path(self._port)):
            self._choose_image(chip)
            return self._install_by_drive(Path(self._port), chip, self._options.rescue)
        if remote.interrupt(self._port):
            return remote.survey(self._port)
        if self._vendor() == _RASPBERRY_PI:
            raise InchbotError(f"The Pico on {self._port} does not respond. {_BOOTSEL}")
        esp.require_esptool()
        say(f"No MicroPython answers on {self._port}. Looking for an ESP32.")
        chip = esp.detect_chip(self._port)
        self._choose_image(chip)
        keep_files = esp.holds_micropython_files(self._back_up_esp32())
        return self._install_by_esptool(chip, erase=not keep_files, rescue=keep_files)

    def _unfit(self, board: remote.Survey) -> str:
        """Why this MicroPython has to be replaced, if it has."""
        oldest = _OLDEST_ON_ESP32 if chip_of(board.board) in images.ESP_CHIPS else _OLDEST_ON_RP2
        if board.version < oldest:
            return f"its MicroPython is older than {'.'.join(map(str, oldest))}"
        if not architecture_of(board.mpy):
            return "its MicroPython cannot load this firmware's machine code"
        if images.RESCUE_MARK in board.board:
            return "it runs the rescue image"
        return "" if board.has_filesystem else "its filesystem is damaged"

    def _replace_micropython(self, board: remote.Survey) -> remote.Survey:
        chip = chip_of(board.board)
        if chip in images.ESP_CHIPS:
            esp.require_esptool()
        self._choose_image(chip, wireless=" W " in board.board)
        self._backup.take(self._port, board.files)
        self._rescued = self._options.rescue or images.RESCUE_MARK in board.board
        culprits = [path for path in ("main.py", "boot.py") if self._rescued or path == "main.py"]
        culprits = [path for path in culprits if path in board.files]
        if chip in images.UF2_FAMILIES:
            known = set(uf2.find_drives())
            remote.change_files(self._port, culprits, {}, then="bootloader")
            drive = self._wait_for(
                lambda: next(iter(set(uf2.find_drives()) - known), None),
                "The board's drive did not appear. Mount it, then run `inchbot flash` again.",
            )
            return self._install_by_drive(drive, chip, rescue=False)
        # An S3's own USB port is MicroPython's; the bootloader has another, which esptool needs.
        changes_port = chip == "ESP32S3" and self._vendor() == esp.ESPRESSIF
        remote.change_files(self._port, culprits, {}, then="bootloader" if changes_port else "")
        if changes_port:
            self._port = self._wait_for(
                lambda: next(iter(self._new_ports()), None),
                "The board did not come back. Hold BOOT, tap RESET and run `inchbot flash` again.",
            )
        if not board.has_filesystem:
            self._back_up_esp32()
        return self._install_by_esptool(chip, erase=not board.has_filesystem, rescue=False)

    def _choose_image(self, chip: str, wireless: bool | None = None) -> None:
        """Before anything is changed, so that a failed download costs nothing."""
        if self._image:
            return
        if self._options.image:
            self._image = images.own_image(self._options.image, chip)
            return
        names = [name for name, model in images.MODELS.items() if model.chip == chip]
        if len(names) > 1 and wireless is None:
            name = self._options.choose_model(names)
        else:
            name = names[-1 if wireless else 0]
        self._image = images.official_image(images.MODELS[name])

    def _install_by_drive(self, drive: Path, chip: str, rescue: bool) -> remote.Survey:
        uf2.write_image(drive, self._announce_image(chip, rescue))
        return self._survey_after_restart(_BOOTSEL)

    def _install_by_esptool(self, chip: str, erase: bool, rescue: bool) -> remote.Survey:
        native_usb = self._vendor() == esp.ESPRESSIF
        esp.write_image(self._port, chip, self._announce_image(chip, rescue), erase, native_usb)
        return self._survey_after_restart("Tap its RESET button, then run `inchbot flash` again.")

    def _announce_image(self, chip: str, rescue: bool) -> bytes:
        say(f"Installing MicroPython{', without its start-up files' if rescue else ''}.")
        return images.rescue_image(self._image, chip) if rescue else self._image

    def _back_up_esp32(self) -> bytes:
        say("Reading its flash, to keep what it holds. This takes about 25 s a megabyte.")
        flash = esp.read_flash(self._port)
        if flash.strip(b"\xff"):
            self._backup.keep({"flash.bin": flash})
        return flash

    def _survey_after_restart(self, advice: str) -> remote.Survey:
        self._port = self._wait_for(
            lambda: next(filter(remote.interrupt, self._possible_ports()), None),
            f"MicroPython does not answer on the board; its main.py may hang. {advice}",
        )
        return remote.survey(self._port)

    def _answering_robot(self) -> discovery.Found | None:
        found = map(discovery.identify, self._possible_ports())
        return next((each for each in found if not each.problem), None)

    def _new_ports(self) -> list[str]:
        return [port for port in discovery.candidate_ports() if port not in self._other_ports]

    def _possible_ports(self) -> list[str]:
        """A board may come back from a restart under another name."""
        new = self._new_ports()
        if new and self._port not in new:
            return new
        return [] if Path(self._port).is_dir() else [self._port]

    def _vendor(self) -> int | None:
        return next((info.vid for info in list_ports.comports() if info.device == self._port), None)

    def _wait_for(self, look: Callable[[], T | None], failure: str) -> T:
        end = time.monotonic() + RESTART_SECONDS
        while time.monotonic() < end:
            time.sleep(POLL_SECONDS)
            # A new port is missing or busy at first.
            with contextlib.suppress(InchbotError, OSError):
                if found := look():
                    return found
        raise InchbotError(failure)
