"""The sprint, and the rule that `walk` plays only what was timed over laps."""

import random
from array import array

import numpy as np
import pytest
from msgspec import structs

from inchbot_firmware.rng import Rng
from inchbot_firmware.search.optimiser import Optimiser
from inchbot_firmware.search.surrogate import SIZE, USUAL, Surrogate
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.bench.crawling import walking_speed
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.build import Build
from inchbot_sim.builds import rough_build
from inchbot_sim.dimensions import DIMENSIONS
from support import TEXTBOOK, records

SIM = ("--port", "sim://")
SOFT = structs.replace(DIMENSIONS, servo=structs.replace(DIMENSIONS.servo, stall_nm=0.12))
AWKWARD = {
    "castor": Build(skid_friction=0.03),
    "soft servos": Build(design=SOFT, servo_band_deg=32),
    "rough": rough_build(13),
    "its first laps wave in the air": rough_build(4),
}


def world_of(build):
    return PhysicsWorld("mujoco", build, "desk", Grid(5, 5))


def test_a_sprint_goes_from_nothing_to_a_fast_walk(cli):
    port = ("--port", "sim://?physics=mujoco")
    result = cli.json("learn", "--sprint", *port, "--seed", 1, "--leash-mm", 0)
    assert (result["seconds"], result["reason"], result["mode"]) == (30, "time", "sprint")
    assert result["distance_mm"] > 3000
    walked = cli.json("walk", *port, "--leash-mm", 0)["speed_mm_s"]
    assert walked > 170
    assert walked == pytest.approx(result["best_mm_s"], rel=0.1)
    assert len(records(result["log"], "trial")) > 40
    assert cli.json("report", result["log"])["runs"][0]["best_mm_s"] == result["best_mm_s"]


def test_a_sprint_turns_at_the_leash_and_stays_within_the_limits(robot, virtual):
    robot.start("sprint", 30, seed=1)
    places, pulses = [], []
    while robot.status()["mode"] != "idle":
        virtual.advance(10)
        places.append(virtual.rig.body.pose().x_mm)
        pulses += [tuple(virtual.rig.pulses_us)] * all(virtual.rig.pulses_us)
    assert robot.status()["ending"] == "time"
    turn = int(np.argmax(np.array(places) > 300))
    assert turn and min(places[turn:]) < 100 and max(places) < 500
    low, high = np.sort(np.reshape(virtual.rig.limits_us, (2, 2))).T
    assert np.all((low <= pulses) & (pulses <= high))
    assert np.abs(np.diff(pulses, axis=0)).max() <= 6660 / 100 + 1


@pytest.mark.parametrize("seed", range(3))
def test_a_sprint_on_its_leash_stores_more_than_its_opening(cli, seed):
    log = cli.json("learn", "--sprint", *SIM, "--seed", seed)["log"]
    first, *_, last = (trial["best_mm_s"] for trial in records(log, "trial"))
    assert last > 1.1 * first


def test_a_sprint_that_timed_nothing_says_so(cli):
    assert "timed no stride" in cli("learn", "--sprint", "--seconds", 1, *SIM).stderr


def test_an_opening_that_waves_in_the_air_does_not_end_tuning():
    world = PhysicsWorld("fast", rough_build(4), "desk", Grid(5, 5))
    policy = Trial(world, 4).start("learn", ms=30_000).finish().policy
    assert Trial(world, 4, policy).start("tune", ms=20_000).finish().robot.ending == "time"


def test_a_sprint_is_not_counted_in_steps(cli):
    assert "--seconds" in cli.error("learn", "--sprint", "--steps", 9, *SIM, code=2)


@pytest.mark.parametrize("mode", ["learn", "sprint"])
@pytest.mark.parametrize("body", AWKWARD)
def test_walk_goes_forwards_on_bodies_whose_single_steps_mislead(mode, body):
    world = world_of(AWKWARD[body])
    for seed in (0, 4):
        policy = Trial(world, seed).start(mode, ms=30_000).finish().policy
        assert walking_speed(world, policy, seed) > 30


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (1, -1)], ids=str)
def test_it_does_not_matter_which_joint_strokes_or_which_way(swapped, signs):
    world = world_of(Build())
    plain_rig = world.rig

    def rewired(seed):
        rig = plain_rig(seed)
        advance, limits = rig.body.advance, rig.limits_us
        pairs = [limits[:2][:: signs[0]], limits[2:][:: signs[1]]]
        rig.limits_us = (*pairs[swapped], *pairs[not swapped])
        rig.body.advance = lambda ms, *pulses: advance(ms, *pulses[:: -1 if swapped else 1])
        return rig

    world.rig = rewired
    policy = Trial(world, 1).start("sprint", ms=20_000, leash_mm=0).finish().policy
    assert walking_speed(world, policy, 1) > 140


@pytest.mark.parametrize(
    "run", [(*SIM, "--steps", 150), ("--port", f"sim://?table={TEXTBOOK}", "--seconds", 30)]
)
def test_counted_steps_and_table_worlds_make_single_steps_alone(cli, run):
    result = cli.json("learn", *run, "--seed", 1)
    assert result["steps"] > 100 and not records(result["log"], "trial")


def test_a_sprint_that_is_tuning_refuses_a_single_step(robot):
    robot.start("sprint", 30, seed=1)
    next(record for record in robot.feed() if record["type"] == "trial")
    robot.tell("pause", 1)
    with pytest.raises(InchbotError, match="finished with single steps"):
        robot.step()


def test_a_pause_in_the_middle_of_timed_laps_leaves_the_robot_ready_to_step(robot):
    robot.start("learn", 30, seed=1, leash_mm=0)
    next(record for record in robot.feed() if record["type"] == "trial")
    robot.tell("pause", 1)
    before = robot.until_waiting()
    assert robot.step()["step"] == before["step"] + 1


def test_the_surrogate_is_the_gaussian_process_of_its_equations():
    rng = np.random.default_rng(0)
    points, speeds = rng.integers(300, 700, (90, SIZE)), rng.integers(-60, 60, 90) + USUAL
    surrogate = Surrogate()
    for point, speed in zip(points[:80].tolist(), speeds.tolist(), strict=False):
        surrogate.add(array("H", point), speed)
    for _ in range(200):
        surrogate.sweep()

    def kernel(some, others):
        return 1 / (1 + ((some[:, None] - others) ** 2).sum(axis=2) / (4 * 380**2)) ** 2

    kept, timed = points[24:80], speeds[24:80]  # the oldest have been replaced
    weights = np.linalg.solve(kernel(kept, kept) + 0.1 * np.eye(56), timed - timed.mean())
    predicted = [surrogate.predict(array("H", point)) / 256 for point in points[80:].tolist()]
    assert predicted == pytest.approx(kernel(points[80:], kept) @ weights, abs=5)


def share_of_the_hill_left(seed):
    rng = random.Random(seed)
    top = [rng.randint(350, 650) for _ in range(SIZE)]

    def speed(point):
        return 2000 - sum((own - best) ** 2 for own, best in zip(point, top, strict=True)) // 200

    optimiser = Optimiser(array("H", [500] * SIZE), 2000, Rng(seed))
    optimiser.step_size, lost = 70, 2000 - speed(optimiser.best)
    for trial in range(120):
        point = optimiser.propose()
        optimiser.observe(point, -speed(point) if trial % 15 == 7 else speed(point))
        for _ in range(30):
            optimiser.think()
    return (2000 - speed(optimiser.best)) / lost


def test_the_optimiser_climbs_a_hill_although_some_laps_read_backwards():
    left = [share_of_the_hill_left(seed) for seed in range(3)]
    assert np.median(left) < 1 / 3 and max(left) < 1 / 2
