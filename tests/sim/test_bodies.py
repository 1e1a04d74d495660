import math
import random
import subprocess
import sys

import pytest

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import commanded_pose, joint_points
from inchbot_sim.bodies.measure import every_move, gait_speed, go_to_start, ramp
from inchbot_sim.bodies.stepper import joints_of, pulses_at
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import DEFECTS, PHYSICS, make_body, varied_build
from inchbot_sim.dimensions import DIMENSIONS

GRID = Grid(5, 5)
GAIT = [8, 7, 6, 5, 10, 11, 12, 13]  # pull along row 1, reach along row 2
both = pytest.mark.parametrize("physics", PHYSICS)


def pulses(state):
    return pulses_at(Build().limits_us(), *joints_of(GRID, state))


def standing(physics, state, surface="desk"):
    body = make_body(physics, Build(), surface)
    go_to_start(body, GRID, [state])
    return body


def speed(physics, cycle, surface="desk", step_ms=200):
    return gait_speed(make_body(physics, Build(), surface), GRID, cycle, step_ms)


def test_the_fast_body_needs_no_heavy_import():
    code = (
        "import sys; from inchbot_sim import builds; import inchbot_sim.bodies.measure; "
        "builds.make_body('fast', builds.Build(), 'desk'); "
        "sys.exit('numpy' in sys.modules or 'mujoco' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_unknown_names_list_the_choices():
    with pytest.raises(InchbotError, match="desk, wood"):
        make_body("fast", Build(), "ice")
    with pytest.raises(InchbotError, match="fast, loaded, mujoco"):
        make_body("bullet", Build(), "desk")


def test_a_missing_mujoco_names_its_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    monkeypatch.delitem(sys.modules, "inchbot_sim.bodies.mujoco", raising=False)
    assert "[mujoco]" in cli.error("learn", "--port", "sim://?physics=mujoco")


def test_mujoco_weighs_what_the_dimensions_say():
    import mujoco

    body = make_body("mujoco", Build(), "desk")
    data = mujoco.MjData(body._model)
    mujoco.mj_forward(body._model, data)
    x, _, z = data.subtree_com[1] * 1000
    expected = DIMENSIONS.centre_of_mass_mm(DIMENSIONS.gx.horn_deg, DIMENSIONS.gy.horn_deg)
    assert body._model.body_mass.sum() * 1000 == pytest.approx(DIMENSIONS.mass_g)
    assert (x, z - DIMENSIONS.wheel.radius_mm) == pytest.approx(expected, abs=0.01)


@both
def test_calibration_mends_a_reversed_servo_but_not_a_whole_offset(physics):
    build = Build(gx_direction=-1, gx_offset_deg=9)
    body = make_body(physics, build, "desk")
    body.advance(500, *pulses_at(build.limits_us(), 1, 1))
    assert body.pose().gx_deg == pytest.approx(DIMENSIONS.gx.last_deg + 3, abs=1.5)


def test_every_calibration_holds_the_centre_pulse():
    for seed in range(200):
        limits = varied_build(seed).limits_us()
        assert min(limits[:2]) < 1500 < max(limits[:2])
        assert min(limits[2:]) < 1500 < max(limits[2:])


@both
@pytest.mark.parametrize("surface", SURFACES)
def test_it_crawls_both_ways(physics, surface):
    assert 19 < speed(physics, GAIT, surface) < 28
    assert -31 < speed(physics, GAIT[::-1], surface) < -19


@both
@pytest.mark.parametrize("cycle", [[15, 16, 21, 20], [1, 2], [12]])
def test_waving_and_wiggling_go_nowhere(physics, cycle):
    assert abs(speed(physics, cycle)) < (2 if cycle[0] < 5 else 0.5)  # a pressed foot slips a bit


@both
@pytest.mark.parametrize("state", [2, 7, 22])
def test_it_stays_put_on_the_slope_powered_or_limp(physics, state):
    body = standing(physics, state, "slope")
    start = body.pose().x_mm
    body.advance(5000, *pulses(state))
    assert body.pose().x_mm == pytest.approx(start, abs=0.5)
    body.advance(2000, 0, 0)  # a raised nose may sink first
    start = body.pose().x_mm
    body.advance(5000, 0, 0)
    assert body.pose().x_mm == pytest.approx(start, abs=0.5)


@both
@pytest.mark.parametrize("volts", [4.4, 5.6])
def test_a_servo_runs_at_its_rated_speed_for_the_voltage(physics, volts):
    body = make_body(physics, Build(battery_v=volts), "desk")
    body.advance(400, 1200, 2000)
    body.advance(40, 2400, 2000)
    before = body.pose().gx_deg
    body.advance(60, 2400, 2000)
    assert (body.pose().gx_deg - before) / 0.06 == pytest.approx(600 * volts / 4.8, rel=0.06)


def test_a_mujoco_servo_has_a_frame_a_dead_band_and_backlash():
    body = standing("mujoco", 22)
    gx_us, gy_us = pulses(22)
    start = body.pose().gx_deg
    body.advance(200, gx_us + 2, gy_us)
    body.advance(10, gx_us, gy_us)
    body.advance(10, gx_us + 400, gy_us)  # between two frames, so never heard
    body.advance(100, gx_us, gy_us)
    assert body.pose().gx_deg == pytest.approx(start, abs=0.02)
    lifted = body._qpos[5]
    body.advance(400, *pulses(2))
    assert math.degrees(body._qpos[5] - lifted) == pytest.approx(1.5, abs=0.3)


@both
def test_pressing_lifts_the_nose_and_a_jerk_makes_the_foot_slip(physics):
    assert standing(physics, 2).pose().pitch_deg > 3
    assert standing(physics, 22).pose().pitch_deg == pytest.approx(0, abs=0.05)
    travel = []
    for ramp_ms in (800, 10):
        body = standing(physics, 4)
        start = body.pose().x_mm
        ramp(body, pulses(4), pulses(0), ramp_ms)
        body.advance(70, *pulses(0))
        arm_done = body.pose().x_mm
        body.advance(500, *pulses(0))
        travel.append((arm_done - start, body.pose().x_mm - arm_done))
    (gentle, gentle_coast), (jerked, jerked_coast) = travel
    assert jerked < gentle / 2
    assert jerked_coast > 3 > abs(gentle_coast)


@both
@pytest.mark.parametrize("defect", DEFECTS)
def test_a_change_in_mid_run_makes_no_jump(physics, defect):
    body = standing(physics, 7)
    before = body.pose().x_mm, body.wheel_turns
    damaged = DEFECTS[defect](body.build)
    body.change(damaged, "carpet")
    assert (body.build, body.surface.name) == (damaged, "carpet")
    assert damaged.limits_us() == Build().limits_us()
    assert (body.pose().x_mm, body.wheel_turns) == pytest.approx(before)
    body.advance(500, *pulses(7))
    assert body.pose().x_mm == pytest.approx(before[0], abs=6)


@both
def test_a_bent_link_calls_for_another_gait(physics):
    world = PhysicsWorld(physics, DEFECTS["bent-link"](Build()), "desk", GRID)
    assert world.speed(world.best) > 20 > 2 * world.speed_at(GAIT, 200)


@both
def test_the_length_of_a_call_does_not_matter(physics):
    whole, pieces = (make_body(physics, Build(), "desk") for _ in range(2))
    assert whole.wheel_turns == whole.pose().x_mm == 0
    whole.advance(300, *pulses(0))
    for _ in range(30):
        pieces.advance(10, *pulses(0))
    assert whole.pose() == pieces.pose()


@both
def test_wild_pulses_do_not_blow_it_up(physics):
    rng = random.Random(0)
    body = make_body(physics, varied_build(0), "wood")
    for _ in range(200):
        before = body.pose().x_mm
        body.advance(100, *(rng.choice((0, rng.uniform(500, 2500))) for _ in range(2)))
        assert abs(body.pose().x_mm - before) < 150


def test_the_fast_table_is_close_to_mujocos():
    for seed in range(8):
        fast, true = (Case(seed, physics, baselines=False).world() for physics in PHYSICS)
        assert math.dist(fast.table.reward, true.table.reward) < 0.5 * math.hypot(
            *true.table.reward
        )
        assert true.speed(true.best) > 12


@pytest.mark.parametrize("size", [(2, 2), (5, 5), (13, 9)])
def test_one_walk_makes_every_move_once(size):
    grid = Grid(*size)
    walk = list(every_move(grid))
    assert sorted(walk) == grid.moves()
    assert list(map(grid.state_of, walk)) == [0, *(grid.target[slot] for slot in walk[:-1])]


def test_a_gait_has_one_speed_wherever_it_starts():
    assert speed("mujoco", GAIT) == speed("mujoco", GAIT[3:] + GAIT[:3])


def test_a_drawing_puts_a_pressing_foot_on_the_floor():
    points = joint_points(Build(), standing("mujoco", 2).pose())
    assert points.foot[1] == pytest.approx(DIMENSIONS.arm.foot_radius_mm, abs=0.2)
    assert points.skid[1] > 5 + DIMENSIONS.skid.radius_mm


def test_a_commanded_pose_lifts_the_nose_only_when_the_foot_presses():
    assert commanded_pose(7, 0, 1) == (7, 0, DIMENSIONS.gx.first_deg, DIMENSIONS.gy.last_deg)
    foot = joint_points(Build(), commanded_pose(0, 0.5, 0)).foot
    assert foot[1] == pytest.approx(DIMENSIONS.arm.foot_radius_mm, abs=0.2)
