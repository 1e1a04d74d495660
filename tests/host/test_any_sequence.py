"""Seeded sequences of commands, button presses, faults and power cuts on one virtual robot."""

import os
import random

import pytest
from click.testing import CliRunner

from inchbot.cli import main
from inchbot.client import connect
from inchbot.transport.serial_port import open_port
from inchbot_protocol.grid import Grid
from inchbot_protocol.settings import CALIBRATION
from inchbot_sim.bench.crawling import walking_speed
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.build import Build
from support import packed, press

DESK = PhysicsWorld("fast", Build(), "desk", Grid(5, 5))
RUNS = (
    "learn --seconds 25",
    "learn --sprint --seconds 20",
    "learn --learner q --seconds 20",
    "learn --steps 60",
    "tune --seconds 20",
    "walk",
)
CHOICES = (  # the user's own, which always take effect
    "learn --fresh --seconds 5",
    "drive --teach --moves down,left,up,right",
    "calibrate --gx-us 1855 1145",
    "long press",
)
STOPPING = ("lifted", "no-magnet", "no-encoder", "servo-power-off", "high-voltage")
FAULTS = (*STOPPING, "wall", "wall", "noisy-encoder", "floating-dir", "weak-magnet", "power cut")


class Desk:
    def __init__(self, monkeypatch, seed):
        self.rng = random.Random(seed)
        port = open_port("sim://")
        self.virtual, self.close = port.virtual, port.close
        port.close = lambda: None  # the robot stays switched on between commands
        monkeypatch.setattr("inchbot.client.open_port", lambda _: port)
        advance, self._fault, self._fault_at = self.virtual.rig.advance, "", 0

        def advance_with_faults(ms):
            advance(ms)
            if self._fault and self.virtual.clock.now_ms >= self._fault_at:
                fault, self._fault = self._fault, ""
                if fault == "power cut":
                    self.virtual.restart()
                else:
                    self.virtual.rig.fault = fault

        self.virtual.rig.advance = advance_with_faults

    def state(self):
        with connect("sim://") as robot:
            return robot.download(), [getattr(robot.settings, name) for name in CALIBRATION]

    def do(self, action, fault="", after_ms=0):
        """Returns the exit code, and how long the fault lasted."""
        virtual, code = self.virtual, 0
        self._fault, self._fault_at = fault, virtual.clock.now_ms + after_ms
        if "press" in action:
            press(virtual, *((2100, 1) if "long" in action else (150, self.rng.randint(1, 3))))
            virtual.advance(self.rng.randint(1000, 25_000))
            action = "stop"
        seeded = ["--seed", str(self.rng.randrange(999))] * action.startswith(("learn", "tune"))
        arguments = [*action.split(), *seeded, "--port", "sim://"]
        code = CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code
        lasted_ms = virtual.clock.now_ms - self._fault_at
        self._fault = virtual.rig.fault = ""
        virtual.advance(2000)
        assert virtual.rig.pulses_us == [0, 0]
        return code, lasted_ms


@pytest.mark.parametrize("seed", range(int(os.environ.get("INCHBOT_SEQUENCES", 4))))
def test_no_sequence_loses_the_gait_or_calibration_or_hides_a_fault(monkeypatch, seed):
    desk = Desk(monkeypatch, seed)
    rng, done = desk.rng, []
    desk.do(rng.choice(RUNS[:2]))
    for _ in range(10):
        policy, calibration = desk.state()
        action = rng.choice((*RUNS, *RUNS, "press", "press", "doctor", *CHOICES))
        fault, after_ms = rng.choice(("", rng.choice(FAULTS))), rng.randrange(0, 12_000, 10)
        done.append((action, fault, after_ms))
        code, lasted_ms = desk.do(action, fault, after_ms)
        if action in RUNS and fault in (*STOPPING, "power cut") and lasted_ms > 9000:
            assert code == 1, done
        if action in RUNS and not fault:
            assert code == 0, done
        now, now_calibration = desk.state()
        if action in CHOICES and (packed(now), now_calibration) != (packed(policy), calibration):
            desk.do("undo")
            now, now_calibration = desk.state()
            assert packed(now) == packed(policy), done
        assert now_calibration == calibration, done
        assert walking_speed(DESK, now, 0) > 0.85 * walking_speed(DESK, policy, 0) > 40, done
    desk.close()
