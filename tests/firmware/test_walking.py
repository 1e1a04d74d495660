"""Careful steps, walk, tune and the leash, watched at the servo wires and on the floor."""

from array import array
from functools import cache
from itertools import pairwise

import pytest

from inchbot_firmware.geometry import RATED_US_PER_S
from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import Policy
from inchbot_sim.bench.crawling import walking_speed
from inchbot_sim.bench.trial import Trial
from inchbot_sim.bench.worlds import PhysicsWorld, TableWorld
from inchbot_sim.bodies.build import Build
from inchbot_sim.families import make_table
from inchbot_sim.tables import RewardTable, read_table
from inchbot_sim.training.policies import policy_for
from support import TEXTBOOK, records

SIM = ("--port", "sim://")
TABLE = ("--port", f"sim://?table={TEXTBOOK}")


@cache
def physics_world(physics="fast", surface="desk"):
    return PhysicsWorld(physics, Build(), surface, Grid(5, 5))


def one_way_world(noise=0.0):
    """Its gait earns distance in either direction; only a far corner leads back."""
    grid = Grid(4, 4)
    table = RewardTable(grid, [0.0] * grid.slots, [noise] * grid.slots)
    for cycle, mm in (([0, 1, 5, 4], 5), ([0, 4, 5, 1], 1), ([10, 11, 15, 14], -4)):
        for slot in grid.slots_round(cycle):
            table.reward[slot] = mm
    return TableWorld(table)


class Watched:
    """A whole run, and a second in which the body may coast."""

    def __init__(self, world, mode, policy=None, seed=0, disturb=None, **options):
        self.policy = policy or policy_for(world.table)
        trial = Trial(world, seed, self.policy).start(mode, **options)
        self.pulses, self.x_mm = [], []
        after = 0
        while after < 1000:
            if disturb:
                disturb(trial)
            trial.virtual.advance(TICK_MS)
            after += 0 if trial.robot.run else TICK_MS
            self.x_mm.append(trial.rig.body.pose().x_mm)
            if all(trial.rig.pulses_us):
                self.pulses.append(tuple(trial.rig.pulses_us))
        self.ending, self.limits = trial.robot.ending, trial.rig.limits_us
        self.farthest = max(map(abs, self.x_mm))

    def turns(self, mm):
        """How often it got this far out and came back to its start."""
        count, out = 0, False
        for x in self.x_mm:
            count += out and x <= 0
            out = x >= mm or (out and x > 0)
        return count

    def assert_gentle(self):
        for joint, pulses in enumerate(zip(*self.pulses, strict=True)):
            low, high = sorted(self.limits[2 * joint : 2 * joint + 2])
            assert low <= min(pulses) <= max(pulses) <= high
            fastest = max(abs(after - before) for before, after in pairwise(pulses))
            assert fastest <= RATED_US_PER_S * TICK_MS / 1000 + 1  # a position is half a µs


@pytest.mark.parametrize("surface", ["desk", "carpet"])
def test_a_step_ends_only_when_the_body_has_stopped(surface):
    trial = Trial(physics_world("mujoco", surface), 0).start("manual")
    late_mm = []
    for action in (3, 1, 1, 2, 0, 0, 0, 0, 3, 3, 1, 2):
        while not trial.run.waiting:
            trial.virtual.advance(TICK_MS)
        before = trial.rig.body.pose().x_mm
        trial.virtual.advance(100)
        late_mm.append(abs(trial.rig.body.pose().x_mm - before))
        trial.run.on_step(action)
    assert max(late_mm) < 1.5  # of a stroke's 10


def test_a_jittering_encoder_does_not_prolong_a_step():
    def twenty_steps_ms(jitter):
        trial = Trial(physics_world(), 0).start("learn", learner="q", steps=20)

        def each_tick():
            trial.rig.pushed_turns = jitter / 4096 * (-1) ** (trial.run.t_ms // TICK_MS)

        trial.each_tick = each_tick
        return trial.finish().run.t_ms

    assert twenty_steps_ms(2) < 1.1 * twenty_steps_ms(0) < 4500


@pytest.mark.parametrize("step_ms", [38, 45, 200])
def test_step_ms_is_the_exact_pace_and_the_speed_is_the_table_s(cli, step_ms):
    cli("train", "--table", TEXTBOOK, "-o", "policy.json")
    cli("upload", "policy.json", *TABLE)
    world = TableWorld(read_table(TEXTBOOK))
    expected = world.speed(world.best) * 1000 / step_ms
    for sign, direction in ((1, ()), (-1, ("--backward",))):
        result = cli.json("walk", *TABLE, "--step-ms", step_ms, *direction)
        assert result["speed_mm_s"] == pytest.approx(sign * expected, rel=0.02)


def test_a_pace_beyond_the_servos_is_refused_with_the_fastest(cli):
    cli("learn", *SIM, "--seconds", 3)
    assert "Use 27 ms or more" in cli.error("walk", *SIM, "--step-ms", 26)
    cli("walk", *SIM, "--step-ms", 27, "--seconds", 1)


def test_a_gait_that_goes_nowhere_is_called_so(cli):
    cli("train", "--gait", "right left", "--start", "2,4", "-o", "air.json")
    cli("upload", "air.json", *SIM)
    assert "goes nowhere" in cli("walk", *SIM, "--seconds", 2).stderr
    assert "goes nowhere" in cli("tune", *SIM, "--seconds", 3, "--seed", 0).stdout


def test_walking_never_stands_still_and_obeys_the_servos_even_with_a_wild_stride():
    world = physics_world()
    plain = Watched(world, "walk", ms=3000)
    assert all(before != after for before, after in pairwise(plain.pulses[30:]))
    policy = policy_for(world.table)
    policy.stride = array("H", [0, 0, 1, 1000, 1000, 1, 1000, 1000, 1])
    for run in (plain, Watched(world, "walk", policy, ms=2000)):
        run.assert_gentle()


@pytest.mark.parametrize("surface", ["desk", "slope"])
@pytest.mark.parametrize("options", [{}, {"backward": 1}, {"step_ms": 30, "backward": 1}])
def test_a_walk_comes_to_rest_before_its_leash(surface, options):
    run = Watched(physics_world("mujoco", surface), "walk", leash_mm=300, **options)
    assert run.ending == "leash"
    assert 180 < run.farthest < 300
    assert (run.x_mm[-1] < 0) == ("backward" in options)


def test_walking_backward_goes_back_where_the_reversed_gait_would_not():
    assert Watched(one_way_world(), "walk", ms=3000, backward=1).x_mm[-1] < -100


def test_the_button_pauses_a_slow_walk_in_mid_lap():
    world = physics_world()
    trial = Trial(world, 0, policy_for(world.table)).start("walk", step_ms=2000)
    trial.virtual.advance(1000)
    trial.run.on_pause(True)
    trial.virtual.advance(200)
    assert trial.run.waiting
    trial.virtual.advance(2000)
    trial.run.on_pause(False)
    trial.virtual.advance(100)
    assert all(trial.rig.pulses_us)


def test_tuning_beats_every_even_pace_within_the_servos_limits_and_the_leash():
    world = physics_world("mujoco")
    run = Watched(world, "tune", ms=60_000)
    run.assert_gentle()
    assert (run.ending, run.turns(250) >= 2, run.farthest < 500) == ("time", True, True)
    tuned = walking_speed(world, run.policy, 0)
    assert tuned >= 1.25 * max(world.speed_at(world.best, ms) for ms in (20, 30, 40, 50, 60))


@pytest.mark.parametrize("seed", range(3))
def test_tuning_again_or_cut_short_never_slows_the_gait(seed):
    world = physics_world()
    policy = policy_for(world.table)
    speeds = [walking_speed(world, policy, 0)]
    for ms in (2500, 9000, 25_000, 14_000):
        Watched(world, "tune", policy, seed + ms, ms=ms)
        speeds.append(walking_speed(world, policy, 0))
    assert speeds == sorted(speeds)
    assert speeds[-1] > 1.5 * speeds[0]


@pytest.mark.parametrize("seed", range(4))
def test_neither_noise_nor_a_push_passes_for_a_faster_gait(seed):
    def shove(trial):
        if trial.run.t_ms > 2000 and trial.run.t_ms % 1300 < 20:
            trial.rig.pushed_turns += 0.4

    # A table pays for crossing between cells, so this small loop beats the full-sized gait.
    world = one_way_world(noise=2)
    policy = policy_for(world.table)
    policy.stride = array("H", [40, 40, 20, 290, 40, 20, 290, 290, 20, 40, 290, 20])
    before = walking_speed(world, policy, 0)
    Watched(world, "tune", policy, seed, shove, ms=8000, leash_mm=0)
    assert walking_speed(world, policy, 0) >= before


def test_tune_stores_a_stride_that_walk_then_uses(cli):
    assert "no gait yet" in cli.error("tune", *SIM)
    cli("learn", *SIM, "--steps", 70, "--seed", 1)
    before = cli.json("walk", *SIM, "--seconds", 5)["speed_mm_s"]
    result = cli.json("tune", *SIM, "--seconds", 20, "--seed", 1, "--log", "tune.jsonl")
    assert result["improved"]
    assert result["before_mm_s"] == pytest.approx(before, rel=0.05)
    after = cli.json("walk", *SIM, "--seconds", 5)["speed_mm_s"]
    assert after == pytest.approx(result["speed_mm_s"], rel=0.15)  # it times laps from rest
    best = [trial["best_mm_s"] for trial in records("tune.jsonl", "trial")]
    assert best == sorted(best)
    assert best[-1] > 1.5 * best[0]


@pytest.mark.parametrize("mode", ["learn", "tune"])
@pytest.mark.parametrize("leash_mm", [150, 200])
@pytest.mark.parametrize("world", [lambda: physics_world("mujoco", "slope"), one_way_world])
def test_it_turns_back_before_a_short_leash_and_carries_on(mode, leash_mm, world):
    run = Watched(world(), mode, ms=50_000 if mode == "learn" else 25_000, leash_mm=leash_mm)
    assert run.ending == "time"
    assert run.farthest < leash_mm
    assert run.turns(leash_mm * 0.4) >= 2


@pytest.mark.parametrize("family", ["kinematic", "rough", "random"])
def test_a_blank_robot_finds_its_way_back_in_unfamiliar_tables(family):
    world = TableWorld(make_table(family, 2))
    leash_mm = round(12 * max(map(abs, world.table.reward)))
    blank = Policy(world.grid)
    run = Watched(world, "learn", blank, ms=50_000, leash_mm=leash_mm)
    assert (run.ending, run.farthest < leash_mm) == ("time", True)
    assert run.turns(leash_mm / 2) >= 1


@pytest.mark.parametrize("mode", ["learn", "tune"])
def test_where_nothing_leads_back_it_stops_short_of_the_leash(mode):
    run = Watched(TableWorld(RewardTable(Grid(3, 3), [4.0] * 36)), mode, leash_mm=100)
    assert run.ending == "leash"
    assert 70 < run.farthest < 100
