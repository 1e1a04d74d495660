"""The AS5600 magnetic angle sensor. It is only ever read: one register burns settings for good."""

from inchbot_firmware.boards import BOARDS
from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.encoder import Encoder, Meaningless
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
_JUMP = const(256)  # no wheel changes its speed by this many counts a reading
_SMOOTH = const(32)  # a smaller change of speed needs no second look
_MOST_HELD = const(6)  # readings
_AT_REST = const(4)
_FLIP_DOUBT = const(50)  # for each flip, less one for each reading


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
        self._jumps = self._flips = 0
        self.reset()

    def reset(self) -> None:
        self._angle = -1
        self._change = self._speed = 0  # in the last reading, and in the last that was believed
        self._held = self._held_readings = self._doubt = 0
        self._lost, self._calm = False, True

    def moved(self) -> int:
        """Right as long as the wheel makes less than half a turn between calls.

        A sudden jump is held back until the next readings show whether the wheel really went there.
        """
        word = self._word
        self._i2c.readfrom_mem_into(ADDRESS, RAW_ANGLE, word)
        angle = (word[0] << 8 | word[1]) & 4095
        before = angle if self._angle < 0 else self._angle
        change = ((angle - before + 2048) & 4095) - 2048
        if self._calm and -_SMOOTH <= change - self._speed <= _SMOOTH:
            self._angle = angle
            self._speed = self._change = change
            return change
        self._calm = False
        change = self._examine(before, angle, change)
        self._calm = not (self._held_readings or self._doubt)
        return change

    def _examine(self, before: int, angle: int, change: int) -> int:
        sudden = abs(change - self._change) > _JUMP
        if sudden or self._lost:
            self._lost = not self._register(STATUS) & MAGNET_DETECTED
        if self._doubt:
            self._doubt -= 1
        # A floating DIR pin mirrors the angle that was to be expected.
        speed = self._speed
        slack = _AT_REST + abs(speed) // 4
        mirrored = abs(_wrap(angle + before)) <= abs(speed) + slack and abs(speed) <= _JUMP
        if mirrored and abs(change) > 8 * slack + abs(speed):
            self._flips += 1
            self._doubt = min(self._doubt + _FLIP_DOUBT, 3 * _FLIP_DOUBT)
        if self._lost or self._doubt > 2 * _FLIP_DOUBT:
            raise Meaningless
        self._angle, self._change = angle, change
        self._held += change
        self._held_readings += 1
        if sudden and self._held_readings < _MOST_HELD:
            return 0
        total, expected = self._held, self._speed * self._held_readings
        came_back = abs(_wrap(total) - expected) <= _JUMP and abs(self._speed) <= _JUMP
        if self._held_readings > 1 and came_back:
            self._jumps += 1
            total = _wrap(total)
        self._speed, self._held, self._held_readings = change, 0, 0
        return total

    def _register(self, number: int) -> int:
        self._i2c.readfrom_mem_into(ADDRESS, number, self._byte)
        return self._byte[0]

    def fault(self) -> str:
        if not self._register(STATUS) & MAGNET_DETECTED:
            return "no-magnet"
        return "bad-readings" if self._doubt > 2 * _FLIP_DOUBT else ""

    def details(self) -> dict[str, int]:
        status = self._register(STATUS)
        return {
            "gain": self._register(GAIN),
            "too_strong": status // MAGNET_STRONG & 1,
            "too_weak": status // MAGNET_WEAK & 1,  # the gain is at its top, but the angle is good
            "jumps": self._jumps,
            "flips": self._flips,
        }


def _wrap(counts: int) -> int:
    return ((counts + 2048) & 4095) - 2048
