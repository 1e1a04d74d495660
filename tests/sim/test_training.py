import json
from pathlib import Path

import pytest

from inchbot.policy_file import read_policy_file
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import DOWN, LEFT, RIGHT, UP, Grid
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.build import Build
from inchbot_sim.families import make_table
from inchbot_sim.logged_world import measured_table
from inchbot_sim.solvers import best_cycle, cycle_mean
from inchbot_sim.tables import write_table
from inchbot_sim.training.policies import policy_for, taught_policy
from inchbot_sim.training.pretrain import train
from support import TEXTBOOK, packed


def test_a_trained_policy_crawls_and_carries_its_uncertainty(hasty_searches):
    grid = Grid(5, 5)
    policy = train(grid, 1, jobs=1).policy
    assert PhysicsWorld("fast", Build(), "desk", grid).quality(tuple(policy.gait())) >= 0.9
    assert [spread > 0 for spread in policy.spread] == [target >= 0 for target in grid.target]
    assert not any(policy.visits) and len(policy.stride) == 15


def test_the_seed_decides_the_policy(hasty_searches):
    first, again, other = (packed(train(Grid(2, 3), seed, jobs=1).policy) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("seed", range(6))
def test_a_table_gives_its_best_gait(seed):
    table = make_table("rough", seed, Grid(2 + seed * 2, 16 - seed * 2))
    policy = policy_for(table)
    policy.check()
    assert cycle_mean(table, policy.gait()) == pytest.approx(best_cycle(table)[1], rel=5e-3)


def test_a_measured_world_ignores_a_wild_reading_and_estimates_the_rest():
    grid = Grid(3, 2)
    table, tried = measured_table(grid, [(0, 5.0), (0, -90.0), (0, 5.2), (0, 5.0), (4, 5.0)])
    assert tried == {0, 4}
    assert table.reward[0] == 5
    assert -5.1 < table.reward[5] < -3  # the move that undoes slot 0
    assert table.sd[5] > 0


def test_a_taught_gait_is_reached_from_everywhere():
    grid = Grid(4, 4)
    policy = taught_policy(grid, 10, [DOWN, LEFT, DOWN, RIGHT, UP, LEFT, DOWN])
    for policy.start in range(grid.states):
        assert policy.gait() == [1, 2, 6, 5]


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([RIGHT, RIGHT], "leaves the 3x3 grid"),
        ([UP, LEFT], "without closing"),
        ([UP, DOWN, LEFT, RIGHT], "cross itself"),
        ([], "without closing"),
    ],
)
def test_a_gait_that_cannot_be_taught_is_refused(actions, cause):
    with pytest.raises(InchbotError, match=cause):
        taught_policy(Grid(3, 3), 4, actions)


def test_train_overwrites_nothing_unasked(cli):
    first, second = (cli.json("train", "--table", TEXTBOOK) for _ in range(2))
    assert first["file"] != second["file"]
    assert first["mm_per_step"] == pytest.approx(1 / 3, abs=1e-3)
    Path("mine.json").write_text("mine")
    kept = cli("train", "--table", TEXTBOOK, "-o", "mine.json").stderr.split(" as ")[1]
    assert Path(kept.strip()).read_text() == "mine"
    assert str(read_policy_file(Path("mine.json")).grid) == "3x3"


def test_a_typed_gait_becomes_a_policy(cli):
    result = cli.json("train", "--grid", "4x3", "--start", "3,1", "--gait", "Down, left up right")
    assert result["gait"] == [[2, 0], [2, 1], [3, 1], [3, 0]]


def test_from_a_log_it_finds_the_runs_gait_and_where_the_simulator_differs(cli):
    table = make_table("textbook", 0, Grid(3, 3))
    table.reward = [40.0 * ((reward > 0) - (reward < 0)) for reward in table.reward]
    table.sd = [0.0] * table.grid.slots
    write_table(table, "world.csv")
    cli("learn", "--port", "sim://?table=world.csv", "--steps", 50, "--log", "run.jsonl")
    result = cli.json("train", "--from-log", "run.jsonl")
    gait = read_policy_file(Path(result["file"])).gait()
    assert cycle_mean(table, gait) == best_cycle(table)[1]
    gaps = [abs(move["robot_mm"] - move["simulator_mm"]) for move in result["differences"]]
    assert gaps == pytest.approx(sorted(gaps, reverse=True), abs=0.01)
    assert gaps[0] > 15

    header = Path("run.jsonl").read_text().splitlines()[0]
    Path("empty.jsonl").write_text(json.dumps(json.loads(header)) + "\n")
    assert "no steps" in cli.error("train", "--from-log", "empty.jsonl")


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--grid", "17x5"], 2, "2 to 16"),
        (["--grid", "five"], 2, "5x5"),
        (["--gait", "sideways"], 2, "is no move"),
        (["--gait", "up down", "--start", "5,0"], 2, "outside"),
        (["--start", "1,1"], 2, "--gait"),
        (["--neural", "--table", TEXTBOOK], 2, "only one"),
        (["--table", "world.csv", "-o", "world.csv"], 2, "writes JSON"),
        (["--table", TEXTBOOK, "--grid", "5x5"], 1, "3x3 grid"),
        (["--table", "missing.csv"], 1, "missing.csv"),
    ],
)
def test_bad_input_is_named_and_leaves_no_file(cli, arguments, code, cause):
    Path("world.csv").write_bytes(TEXTBOOK.read_bytes())
    assert cause in cli.error("train", *arguments, code=code)
    assert not Path("runs").exists()
