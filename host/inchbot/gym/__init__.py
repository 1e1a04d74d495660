"""The crawler as a Gymnasium environment: `gymnasium.make("inchbot.gym:Inchbot-v0")`."""

from pathlib import Path
from typing import Any

import gymnasium
from numpy.typing import ArrayLike

from inchbot.files import keep_copy
from inchbot.policy_file import write_policy_file
from inchbot_sim.training.qtable import policy_from_q


def save_q(env: gymnasium.Env[Any, Any], q: ArrayLike, path: str | Path) -> None:
    """Write a Q-table, [state][action] in mm, as a policy file for `inchbot upload`."""
    policy = policy_from_q(env.get_wrapper_attr("grid"), q)
    keep_copy(Path(path))
    write_policy_file(policy, Path(path))


gymnasium.register("Inchbot-v0", "inchbot.gym.environment:InchbotEnv", max_episode_steps=200)
