"""Distributed learning: inchbot learn --learner per_joint.py

Each joint has a small learner that sees only that joint. They add up their votes for each action,
and share the reward, so both learn from the same error.
"""

import random

PARAMETERS = {"alpha": 0.4, "gamma": 0.85, "epsilon": 0.5}


class Learner:
    def __init__(self, world, p):
        self.world, self.p = world, p
        self.gx_votes = [[0.0] * 4 for _ in range(world.nx)]
        self.gy_votes = [[0.0] * 4 for _ in range(world.ny)]

    def values(self, state):
        gx, gy = self.world.position(state)
        return [self.gx_votes[gx][a] + self.gy_votes[gy][a] for a in (0, 1, 2, 3)]

    def choose(self, state):
        if random.random() < self.p["epsilon"]:
            return random.choice(self.world.actions(state))
        return self.world.best_action(state, self.values(state))

    def learn(self, state, action, reward, after):
        target = reward + self.p["gamma"] * self.world.best_value(after, self.values(after))
        gx, gy = self.world.position(state)
        # Exercise: add alpha × (target − the sum of the votes) to each joint's vote for the action.
        change = self.p["alpha"] * (target - self.values(state)[action])
        self.gx_votes[gx][action] += change
        self.gy_votes[gy][action] += change
