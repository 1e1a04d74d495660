"""Q-learning: inchbot learn --learner q_learning.py --set alpha=0.2"""

import random

PARAMETERS = {"alpha": 1.0, "gamma": 0.9, "epsilon": 0.6}


class Learner:
    def __init__(self, world, p):
        self.world, self.p = world, p
        self.q = [[0.0] * 4 for _ in range(world.states)]

    def values(self, state):
        return self.q[state]

    def choose(self, state):
        if random.random() < self.p["epsilon"]:
            return random.choice(self.world.actions(state))
        return self.world.best_action(state, self.values(state))

    def learn(self, state, action, reward, after):
        # Exercise: move Q(state, action) by alpha towards reward + gamma max Q(after, ·).
        target = reward + self.p["gamma"] * self.world.best_value(after, self.q[after])
        self.q[state][action] += self.p["alpha"] * (target - self.q[state][action])
