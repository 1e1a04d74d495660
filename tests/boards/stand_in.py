"""Real MicroPython as a board behind a pseudo-terminal, wired to a simulated rig."""

import contextlib
import json
import os
import struct
import subprocess
import threading
import time
import tty

from boards import interpreter
from inchbot.flashing.bundle import MAIN, compile_firmware
from inchbot_firmware.boards import BOARDS, chip_of

PICO = "Raspberry Pi Pico with RP2040"
_RESET, _BOOTLOADER = 3, 4


def robot_files():
    return compile_firmware("x64") | {"main.py": MAIN}


class StandIn:
    """Its clock is virtual: time passes when the firmware sleeps, and only then."""

    def __init__(self, folder, rig, board=PICO, files=None, heap="400k", blocks=352):
        self.rig, self.board, self._heap = rig, board, heap
        self.chip = chip_of(board)
        self.version = (1, 29, 0)
        self.most_speed = 0  # times real time; a robot that hurries takes its host for lost
        self.start_up = ["boot.py", "main.py"]
        self.on_bootloader = lambda: None
        folder.mkdir()
        self.flash = folder / "littlefs"
        self.flash.write_bytes(b"\xff" * 4096 * blocks)
        interpreter.add_files(self.flash, robot_files() if files is None else files)
        self.far_end, self._near_end = os.openpty()
        tty.setraw(self._near_end)
        self.port = os.ttyname(self._near_end)
        self._thread = None
        self._switch = threading.Lock()

    def files(self):
        return interpreter.files_in(self.flash)

    def power_on(self):
        self.power_off()
        self._on = True
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._process = None
        self._thread.start()
        return self

    def power_off(self):
        if self._thread:
            with self._switch:
                self._on = False
                if self._process:
                    self._process.kill()
            self._thread.join()
            self._thread = None

    def close(self):
        self.power_off()
        os.close(self.far_end)
        os.close(self._near_end)

    def _run(self):
        while (ending := self._boot()) == _RESET:
            pass
        if ending == _BOOTLOADER:
            self.on_bootloader()

    def _boot(self):
        (their_in, out), (mine, their_out) = os.pipe(), os.pipe()
        config = {
            "board": self.board,
            "family": "RP2" if self.chip.startswith("RP2") else self.chip,
            "servo_pins": [BOARDS[self.chip].pins[name] for name in ("pin_gx", "pin_gy")],
            "version": self.version,
            "start_up": self.start_up,
            "now": (1 << 30) - 2000,  # the tick counter wraps soon
            "flash": str(self.flash),
            "pipes": [their_in, their_out],
        }
        command = [interpreter.find_micropython(), "-X", f"heapsize={self._heap}"]
        with self._switch:
            self._process = self._on and subprocess.Popen(
                [*command, interpreter.ON_BOARD / "unix_board.py"],
                stdin=self.far_end,
                stdout=self.far_end,
                pass_fds=(their_in, their_out),
                env=interpreter.environment() | {"BOARD": json.dumps(config)},
            )
        os.close(their_in)
        os.close(their_out)
        with (
            open(mine, "rb") as requests,
            open(out, "wb", buffering=0) as answers,
            contextlib.suppress(BrokenPipeError),
        ):
            self._run_world(requests, answers)
        return self._process and self._process.wait()

    def _run_world(self, requests, answers):
        rig = self.rig
        while request := requests.read(20):
            ms, *rig.pulses_us[:] = struct.unpack("<idd", request)
            if ms:
                rig.advance(ms)
            if not any(rig.pulses_us):
                time.sleep(ms / 1000)  # an idle robot has no reason to hurry
            elif self.most_speed:
                time.sleep(ms / 1000 / self.most_speed)
            answers.write(struct.pack("<ii", rig.wheel_counts(), rig.battery_mv()))
