"""The crawler as a Gymnasium environment: `gymnasium.make("inchbot.gym:Inchbot-v0")`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
from numpy.typing import ArrayLike

from inchbot.files import keep_copy
from inchbot.gym.gaits import steady_policy
from inchbot.learner_file import read_learner
from inchbot.policy_file import write_policy_file
from inchbot_firmware.learners.own.learner import load
from inchbot_firmware.learners.own.world import Random, World
from inchbot_firmware.rng import Rng
from inchbot_protocol.grid import Grid
from inchbot_sim.training.qtable import policy_from_q


def save_q(env: gymnasium.Env[Any, Any], q: ArrayLike, path: str | Path) -> None:
    """Write a Q-table, [state][action] in mm, as a policy file for `inchbot upload`."""
    policy = policy_from_q(env.get_wrapper_attr("grid"), q)
    keep_copy(Path(path))
    write_policy_file(policy, Path(path))


def save_gait(
    env: gymnasium.Env[Any, Any],
    act: Callable[[Any], Any],
    path: str | Path,
    grid: tuple[int, int] = (5, 5),
) -> None:
    """Follow `act(observation)` until it repeats itself, and write that loop for `upload`."""
    policy = steady_policy(env, act, getattr(env.unwrapped, "grid", Grid(*grid)))
    keep_copy(Path(path))
    write_policy_file(policy, Path(path))


def run_learner(
    env: gymnasium.Env[Any, Any], path: str | Path, steps: int, seed: int = 0, **parameters: object
) -> list[float]:
    """Let a learner's file learn in this environment. Returns the reward of each step."""
    world = World(env.get_wrapper_attr("view"), Random(Rng(seed)))
    learner = load(read_learner(Path(path)).code(parameters), world, {})
    state, rewards = env.reset(seed=seed)[0], []
    for _ in range(steps):
        action = learner.choose(state)
        after, reward, _, truncated, _ = env.step(action)
        learner.learn(state, action, reward, after)
        rewards.append(float(reward))
        state = env.reset()[0] if truncated else after
    return rewards


gymnasium.register("Inchbot-v0", "inchbot.gym.environment:InchbotEnv", max_episode_steps=200)
gymnasium.register(
    "InchbotStride-v0",
    "inchbot.gym.striding:StridingEnv",
    vector_entry_point="inchbot.gym.striding:StridingVectorEnv",
    max_episode_steps=200,
)
