"""From PPO to a walking robot. Needs `pip install stable-baselines3`.

python stable_baselines.py [PORT] [robot.toml]
"""

import sys
from pathlib import Path

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from inchbot.client import connect
from inchbot.gym import save_gait
from inchbot.policy_file import back_up_and_say, read_policy_file

port = sys.argv[1] if len(sys.argv) > 1 else "sim://?physics=loaded&build=1"
world = {"physics": "loaded", "robot": sys.argv[2] if len(sys.argv) > 2 else None}


def make(**options):
    return gymnasium.make("inchbot.gym:InchbotStride-v0", **world, **options)


def act(observation):
    return model.predict(observation, deterministic=True)[0]


envs = make_vec_env(make, 16, seed=0, env_kwargs={"build": "random"})
model = PPO("MlpPolicy", envs, 1e-3, n_steps=256, batch_size=256, gamma=0.95, seed=0)
model.learn(100_000)

env = make()
save_gait(env, act, "ppo.json")
observation, info = env.reset()
for _ in range(100):  # five seconds
    observation, _, _, _, info = env.step(act(observation))
simulated = info["x_mm"] / 5

with connect(port) as robot:
    back_up_and_say(robot.download())
    robot.upload(read_policy_file(Path("ppo.json")))
    robot.start("walk", 5)
    laps = [record for record in robot.feed() if record["type"] == "lap"]
first, last = laps[0], laps[-1]
walked = 1000 * (last["x_mm"] - first["x_mm"]) / max(1, last["t_ms"] - first["t_ms"])
print(f"Simulator {simulated:.0f} mm/s, {port} {walked:.0f} mm/s, gap {walked - simulated:+.0f}")
