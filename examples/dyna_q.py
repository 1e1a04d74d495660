"""Dyna-Q: inchbot learn --learner dyna_q.py --set planning=50"""

import random

PARAMETERS = {"alpha": 1.0, "gamma": 0.95, "epsilon": 0.6, "planning": 20}


class Learner:
    def __init__(self, world, p):
        self.world, self.p = world, p
        self.q = [[0.0] * 4 for _ in range(world.states)]
        self.model = {}  # what each (state, action) last earned, and where it led
        self.tried = []

    def values(self, state):
        return self.q[state]

    def choose(self, state):
        if random.random() < self.p["epsilon"]:
            return random.choice(self.world.actions(state))
        return self.world.best_action(state, self.values(state))

    def learn(self, state, action, reward, after):
        self.update(state, action, reward, after)
        if (state, action) not in self.model:
            self.tried.append((state, action))
        self.model[state, action] = (reward, after)
        # Exercise: `planning` times, update a random.choice of the tried moves from the model.
        for _ in range(self.p["planning"]):
            move = random.choice(self.tried)
            self.update(*move, *self.model[move])

    def update(self, state, action, reward, after):
        target = reward + self.p["gamma"] * self.world.best_value(after, self.q[after])
        self.q[state][action] += self.p["alpha"] * (target - self.q[state][action])
