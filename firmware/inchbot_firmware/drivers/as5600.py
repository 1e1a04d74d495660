"""The AS5600 magnetic angle sensor. It is only ever read: one register burns settings for good."""

from inchbot_firmware.boards import BOARDS
from inchbot_firmware.drivers.encoder import Encoder
from inchbot_firmware.platform import Platform
from inchbot_protocol.settings import Settings

ADDRESS = 0x36
STATUS = 0x0B
RAW_ANGLE = 0x0C
GAIN = 0x1A
MAGNET_DETECTED = 0x20
MAGNET_WEAK = 0x10
MAGNET_STRONG = 0x08
COUNTS_PER_TURN = 4096


class AS5600(Encoder):
    def __init__(self, platform: Platform, settings: Settings) -> None:
        machine, sda = platform.machine, settings.pin_a
        bus = sda >> 1 & 1 if BOARDS[platform.chip].fixed_i2c else 0
        # The default timeout stays: on an ESP32 one of a single RTOS tick can expire at once.
        self._i2c = machine.I2C(
            bus, sda=machine.Pin(sda), scl=machine.Pin(settings.pin_b), freq=400_000
        )
        self._word = bytearray(2)
        self._byte = bytearray(1)
        self._angle = -1

    def moved(self) -> int:
        """Right as long as the wheel makes less than half a turn between calls."""
        word = self._word
        self._i2c.readfrom_mem_into(ADDRESS, RAW_ANGLE, word)
        before, self._angle = self._angle, (word[0] << 8 | word[1]) & 4095
        return 0 if before < 0 else ((self._angle - before + 2048) & 4095) - 2048

    def _register(self, number: int) -> int:
        self._i2c.readfrom_mem_into(ADDRESS, number, self._byte)
        return self._byte[0]

    def fault(self) -> str:
        status = self._register(STATUS)
        if not status & MAGNET_DETECTED:
            return "no-magnet"
        return "weak-magnet" if status & MAGNET_WEAK else ""

    def details(self) -> dict[str, int]:
        strong = self._register(STATUS) & MAGNET_STRONG
        return {"gain": self._register(GAIN), "too_strong": 1 if strong else 0}
