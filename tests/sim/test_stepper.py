"""The simulator's careful move, beside the firmware's own."""

from statistics import mean

import pytest

from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.grid import Grid
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.measure import every_move
from inchbot_sim.bodies.stepper import Stepper, joints_of
from inchbot_sim.builds import PHYSICS, make_body, varied_build
from inchbot_sim.virtual.rig import Rig
from inchbot_sim.virtual.robot import VirtualRobot

GRID = Grid(5, 5)
REST_MS = 400  # as long as `Stepper.place` takes, so that each move starts from a standstill


def stepper_moves(body):
    stepper = Stepper(body, *joints_of(GRID, 0))
    for slot in every_move(GRID):
        joints, before_ms = joints_of(GRID, GRID.target[slot]), stepper.moved_ms
        mm = stepper.move(*joints)
        yield stepper.moved_ms - before_ms, mm
        stepper.place(*joints)


def firmware_moves(body, flash):
    virtual = VirtualRobot(Rig(body, body.build, noise=0), flash)
    robot, recorded = virtual.firmware.robot, []
    robot.memory.policy.start = 0
    robot.start("manual", {"ms": 100_000})
    run = robot.run
    run.record = lambda event: recorded.append((run.t_ms, event))
    virtual.advance(2 * REST_MS)
    for slot in every_move(GRID):
        first_tick_ms = run.t_ms + TICK_MS
        run.on_step(GRID.action_of(slot))
        while not recorded:
            assert robot.run, robot.ending
            virtual.advance(TICK_MS)
        end_ms, step = recorded.pop()
        yield end_ms - first_tick_ms, step.reward_um / 1000
        virtual.advance(REST_MS - TICK_MS)


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize("build", [Build(), varied_build(1)], ids=["nominal", "varied"])
def test_a_move_takes_and_earns_what_the_firmwares_does(physics, build, tmp_path):
    one, other = (make_body(physics, build, "desk") for _ in range(2))
    ms, mm = zip(*stepper_moves(one), strict=True)
    firmware_ms, firmware_mm = zip(*firmware_moves(other, tmp_path), strict=True)
    # The firmware rounds pulses and reads whole counts. Now and then that decides whether the
    # wheel must be still for another 60 ms, in which it creeps a little.
    gaps_ms = [own - other for own, other in zip(ms, firmware_ms, strict=True)]
    assert gaps_ms.count(0) >= 0.7 * len(gaps_ms)
    assert sum(abs(gap) > 60 for gap in gaps_ms) <= 2
    assert mean(ms) == pytest.approx(mean(firmware_ms), abs=5)
    gaps_mm = sorted(abs(own - other) for own, other in zip(mm, firmware_mm, strict=True))
    assert gaps_mm[-3] < 0.7 and mean(gaps_mm) < 0.15
    assert min(mm) < -7 < 7 < max(mm)
