import runpy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from inchbot.gym import save_q
from inchbot.policy_file import read_policy_file
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import DOWN, LEFT, RIGHT, UP
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.kinematics import commanded_pose, joint_points
from inchbot_sim.bodies.stepper import joints_of
from support import ROOT

START = {"state": 8}  # gx 3, gy 1
LAP = [LEFT] * 3 + [UP] * 2 + [RIGHT] * 3 + [DOWN] * 2
SHIFTS = [(1, 0), (-1, 0), (0, 1), (0, -1)]


def make(**options):
    return gymnasium.make("inchbot.gym:Inchbot-v0", **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("continuous", [False, True])
@pytest.mark.parametrize("port", [None, "sim://"])
def test_gymnasium_accepts_it(port, continuous):
    with make(port=port, continuous=continuous) as env:
        check_env(env.unwrapped)


def lap_rewards(port, continuous):
    with make(port=port, continuous=continuous) as env:
        first, _ = env.reset(seed=0, options=START)
        steps = [env.step(np.float32(SHIFTS[move]) if continuous else move) for move in LAP]
    assert np.array_equal(steps[-1][0], first)
    assert steps[-1][4]["x_mm"] == pytest.approx(sum(step[1] for step in steps))
    return [step[1] for step in steps]


@pytest.mark.parametrize(("port", "continuous"), [(None, False), (None, True), ("sim://", True)])
def test_simulator_and_robot_pay_alike(port, continuous):
    on_the_robot = lap_rewards("sim://", False)
    assert sum(on_the_robot) > 20
    assert lap_rewards(port, continuous) == pytest.approx(on_the_robot, abs=0.5)


def test_a_table_world_with_its_mask():
    env = make(table=ROOT / "worlds/textbook-3x3.csv", render_mode="ansi")
    assert env.reset(options={"state": 2})[1]["action_mask"].tolist() == [0, 1, 1, 0]
    assert env.step(RIGHT)[:4] == (2, 0, False, False)
    assert env.step(np.array(LEFT))[:2] == (1, 1)
    assert env.unwrapped.action_masks().tolist() == [True, True, True, False]
    assert "gy 0   .   o   ." in env.render()


@pytest.mark.parametrize("state", [0, 9, 22])
def test_the_picture_shows_the_foot_where_the_joints_put_it(state):
    env = make(render_mode="rgb_array")
    env.reset(options={"state": state})
    x, z = joint_points(Build(), commanded_pose(0, *joints_of(env.unwrapped.grid, state))).foot
    row, column = round(2 * (120 - z)), round(2 * (55 + x))
    picture = env.render()
    assert picture.shape == (288, 640, 3)
    assert picture[row, column].max() < 50 < 250 < picture[row, column + 20].min()


def test_the_robot_stays_within_its_leash_over_many_episodes():
    with make(port="sim://", leash_mm=200) as env:
        for _ in range(4):
            env.reset(options=START)
            for move in LAP * 10:
                *_, truncated, info = env.step(move)
                if truncated:
                    break
            assert truncated
            assert 100 < info["x_mm"] < 200
        with pytest.raises(InchbotError, match="leash"):
            for move in LAP * 20:
                env.step(move)


@pytest.mark.parametrize(
    ("continuous", "action"), [(False, 4), (False, -1), (True, [0.0]), (True, [np.nan, 0])]
)
def test_a_bad_action_is_refused(continuous, action):
    env = make(continuous=continuous).unwrapped
    env.reset()
    with pytest.raises(InchbotError, match="action"):
        env.step(action)


def test_saving_keeps_the_greedy_moves_and_refuses_bad_tables(tmp_path):
    env, q = make(grid=(2, 2)), np.zeros((4, 4))
    q[0] = [0, -np.inf, 1e-6, 7]
    save_q(env, q, "q.json")
    assert read_policy_file(tmp_path / "q.json").best_action(0) == UP
    for bad, cause in [(q[:3], "shape"), (q * np.nan, "nan"), (q + 1e6, "beyond")]:
        with pytest.raises(InchbotError, match=cause):
            save_q(env, bad, "q.json")


def test_the_example_agent_makes_a_blank_robot_crawl(cli, monkeypatch):
    monkeypatch.setattr("sys.argv", ["my_agent.py"])
    runpy.run_path(str(ROOT / "examples/my_agent.py"))
    cli("upload", "my_policy.json", "--port", "sim://")
    assert cli.json("walk", "--port", "sim://", "--seconds", 4)["speed_mm_s"] > 20
