"""The whole firmware on a body simple enough to run inside MicroPython, and fast."""

from strict_machine import Time, make_machine

from inchbot_firmware.main import Firmware
from inchbot_firmware.platform import TICK_MS, Platform
from inchbot_protocol.frames import from_text
from inchbot_protocol.requester import Requester
from inchbot_protocol.unpacker import Unpacker


class ToyWorld:
    """The foot grips in the lower rows, better the lower it is. The sensor flickers by a count."""

    battery_mv = 5000

    def __init__(self):
        self.pulses_us = [0, 0]
        self.counts = self._turned = self._gx = self._noise = 0

    def advance(self, ms):
        gx, gy = self.pulses_us
        if gx and self._gx and 0 < gy < 1490:
            self._turned += (self._gx - gx) * (1590 - gy) / 30
        self._gx = gx or self._gx
        self._noise = (self._noise * 75 + 74) % 65537
        self.counts = int(self._turned) + (self._noise >> 15 & 1)


class ToyRobot:
    def __init__(self, folder, now=0):
        self.world = ToyWorld()
        self.time = Time(self.world, now)
        machine = make_machine("RP2", self.world, (0, 2))
        self.firmware = Firmware(Platform(machine, self.time, self, "Toy with RP2040", folder))
        self.robot = self.firmware.robot
        self._requester, self._to_robot, self._to_host = Requester(5000), b"", b""
        self.ask("hello")

    def read(self, limit):
        data, self._to_robot = self._to_robot[:limit], self._to_robot[limit:]
        return data

    def write(self, data):
        self._to_host = data

    def ask(self, *message):
        self._to_robot = self._requester.ask(*message)
        while self._to_robot:
            self.firmware.serve()
        verdict, result = self._requester.feed(self._to_host)
        if verdict != "ok":
            raise ValueError(result)
        return result

    def advance(self, ms):
        for _ in range(ms // TICK_MS):
            self.robot.tick()
            self.time.sleep_ms(TICK_MS)

    def start(self, mode, **options):
        assert not self.ask("start", mode, options)
        self._offset, self._unpacker = 0, Unpacker()

    def run(self, mode, **options):
        self.start(mode, **options)
        while self.robot.run:
            self.advance(TICK_MS)

    def new_events(self):
        while True:
            _, self._offset, text, lost, _ = self.ask("poll", self._offset)
            assert not lost
            if not text:
                return
            yield from self._unpacker.feed(from_text(text))
