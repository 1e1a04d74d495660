from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from inchbot.gym import save_gait
from inchbot.policy_file import read_policy_file
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import DOWN, LEFT, RIGHT, UP

GRID, STRIDE = "inchbot.gym:Inchbot-v0", "inchbot.gym:InchbotStride-v0"


def stroke(env, **options):
    env.reset(seed=0, options={"state": 3} | options)
    _, mm, _, _, info = env.step(LEFT)
    return mm, info["duration_ms"]


def test_each_choice_of_world_changes_what_a_move_earns():
    Path("robot.toml").write_text("[arm]\nforearm_mm = 70")
    worlds = [
        {},
        {"physics": "mujoco"},
        {"build": 3},
        {"rough": 3},
        {"defect": "bent-link"},
        {"robot": "robot.toml"},
    ]
    made = [stroke(gymnasium.make(GRID, **world)) for world in worlds]
    assert len(set(made)) == len(worlds) and all(100 < ms < 1000 for _, ms in made)
    assert [stroke(gymnasium.make(GRID), **world) for world in worlds] == made


def test_a_robot_s_step_takes_as_long_as_the_simulator_s():
    with gymnasium.make(GRID, port="sim://") as env:
        assert stroke(env)[1] == pytest.approx(stroke(gymnasium.make(GRID))[1], abs=60)


def test_a_random_body_is_new_at_each_reset():
    env = gymnasium.make(STRIDE, build="random")
    distances = set()
    for _ in range(3):
        env.reset()
        distances.add(sum(env.step((-0.3, -1))[1] for _ in range(10)))
    assert len(distances) == 3


@pytest.mark.parametrize("options", [{"biuld": 3}, {"build": "three"}, {"defect": "rust"}])
def test_no_option_is_ignored(options):
    with pytest.raises(InchbotError):
        gymnasium.make(GRID).reset(options=options)


def test_the_vector_environment_runs_the_same_physics():
    check_env(gymnasium.make(STRIDE).unwrapped)
    actions = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    for rough in range(4):
        one, many = (
            gymnasium.make(STRIDE, rough=rough),
            gymnasium.make_vec(STRIDE, 3, rough=rough, max_episode_steps=40),
        )
        one.reset(), many.reset()
        for action in actions:
            observation, mm, *_ = one.step(action)
            observations, all_mm, _, truncated, _ = many.step(np.tile(action, (3, 1)))
            assert all_mm == pytest.approx([mm] * 3, abs=1e-6)
            assert observations[2] == pytest.approx(observation, abs=1e-5)
        assert truncated.all() and not many.step(np.zeros((3, 2)))[4]["x_mm"].any()


def round_the_rim(observation):
    gx, gy = observation[:2]
    if gy <= -1 < gx:
        return -1, 0
    if gx <= -1 and gy < 1:
        return 0, 1
    return (1, 0) if gx < 1 else (0, -1)


def test_an_agent_s_gait_walks_as_fast_on_the_robot(cli):
    env = gymnasium.make(STRIDE)
    save_gait(env, round_the_rim, "agent.json")
    observation, _ = env.reset()
    for _ in range(200):
        observation, *_, info = env.step(round_the_rim(observation))
    cli("upload", "agent.json", "--port", "sim://")
    walked = cli.json("walk", "--seconds", 10, "--leash-mm", 0, "--port", "sim://")["speed_mm_s"]
    assert walked == pytest.approx(info["x_mm"] / 10, rel=0.1) and walked > 50


def test_a_gait_on_the_grid_is_saved_and_standing_still_is_refused():
    def act(state):
        shift = round_the_rim((state % 5 / 2 - 1, state // 5 / 2 - 1))
        return {(1, 0): RIGHT, (-1, 0): LEFT, (0, 1): UP, (0, -1): DOWN}[shift]

    save_gait(gymnasium.make(GRID), act, "rim.json")
    assert len(read_policy_file(Path("rim.json")).gait()) == 16
    with pytest.raises(InchbotError, match="comes to rest"):
        save_gait(gymnasium.make(GRID), lambda _: UP, "none.json")
