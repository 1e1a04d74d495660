import math
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from hardware.design_study import designs, study_row
from hardware.geometry import TARGET, geometry_source
from hardware.trial import GRID, Trial, varied_trials

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.bodies import Pose
from inchbot_sim.bodies import measure as replay
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import joint_points
from inchbot_sim.bodies.surfaces import SURFACES
from inchbot_sim.builds import DEFECTS, PHYSICS, make_body, varied_build
from inchbot_sim.dimensions import DIMENSIONS

GAIT = [9, 8, 7, 6, 5, 10, 11, 12, 13, 14]  # pull along row 1, reach along row 2
both = pytest.mark.parametrize("physics", PHYSICS)


def pulses(state):
    return replay.state_pulses(Build().limits_us(), GRID, state)


def standing(physics, state, surface="desk"):
    return replay.body_at(Trial(Build(), surface, physics).body, pulses(state))


def test_firmware_geometry_is_fresh():
    assert TARGET.read_text() == geometry_source(), "Run `python -m hardware.geometry`."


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
    with pytest.raises(InchbotError, match="fast, mujoco"):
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
    body.advance(500, *replay.state_pulses(build.limits_us(), GRID, 24))
    assert body.pose().gx_deg == pytest.approx(DIMENSIONS.gx.last_deg + 3, abs=1.5)


def test_every_calibration_holds_the_centre_pulse():
    for seed in range(200):
        limits = varied_build(seed).limits_us()
        assert min(limits[:2]) < 1500 < max(limits[:2])
        assert min(limits[2:]) < 1500 < max(limits[2:])


@both
@pytest.mark.parametrize("surface", SURFACES)
def test_it_crawls_both_ways_and_the_wheel_tells_the_truth(physics, surface):
    trial = Trial(Build(), surface, physics)
    assert 14 < trial.speed(GAIT) < 20
    assert -21 < trial.speed(GAIT[::-1]) < -12
    for step_ms in (200, 40):
        wheel_mm, true_mm = trial.wheel_and_true_mm(step_ms)
        assert wheel_mm == pytest.approx(true_mm, rel=0.05)


@pytest.mark.parametrize("surface", SURFACES)
def test_the_gait_can_be_played_four_times_as_fast(surface):
    trial = Trial(Build(), surface)
    assert max(trial.speed(GAIT, ms) for ms in (50, 40, 30)) > 4 * trial.speed(GAIT)


@both
@pytest.mark.parametrize("cycle", [[15, 16, 21, 20], [6, 7], [12]])
def test_waving_and_wiggling_go_nowhere(physics, cycle):
    assert abs(Trial(Build(), "desk", physics).speed(cycle)) < 0.5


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
        replay.ramp(body, pulses(4), pulses(0), ramp_ms)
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
    trial = Trial(DEFECTS["bent-link"](Build()), "desk", physics)
    assert trial.speed(trial.best_gait) > 14 > 2 * trial.speed(GAIT)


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
    for trial in varied_trials(range(8)):
        fast = replace(trial, physics="fast")
        assert math.dist(fast.table.reward, trial.table.reward) / math.sqrt(80) < 3
        assert trial.speed(trial.best_gait) > 12


@pytest.mark.parametrize("size", [(2, 2), (5, 5), (13, 9)])
def test_one_walk_makes_every_move_once(size):
    grid = Grid(*size)
    walk = list(replay.every_move(grid))
    assert sorted(walk) == [slot for slot in range(grid.slots) if grid.target[slot] >= 0]
    assert [slot // 4 for slot in walk] == [0, *(grid.target[slot] for slot in walk[:-1])]


def test_a_gait_has_one_speed_wherever_it_starts():
    trial = Trial(Build(), "desk")
    assert trial.speed(GAIT) == trial.speed(GAIT[3:] + GAIT[:3])


def test_a_drawing_puts_a_pressing_foot_on_the_floor():
    points = joint_points(Build(), standing("mujoco", 2).pose())
    assert points.foot[1] == pytest.approx(DIMENSIONS.arm.foot_radius_mm, abs=0.2)
    assert points.skid[1] > 5 + DIMENSIONS.skid.radius_mm


def test_the_design_study_sees_a_longer_forearm_go_further():
    names = ("**As built**", "Forearm 70 mm")
    built, longer = (study_row(name, designs()[name], range(2)).split("|") for name in names)
    assert float(longer[2]) > 1.2 * float(built[2])


@pytest.mark.parametrize("name", ["Upper arm 40 mm", "Forearm 70 mm"])
def test_other_links_in_the_study_hang_the_foot_as_high(name):
    def foot_height(design):
        pose = Pose(0, 0, design.gx.horn_deg, design.gy.horn_deg)
        return joint_points(Build(design=design), pose).foot[1]

    assert foot_height(designs()[name]) == pytest.approx(foot_height(DIMENSIONS))
