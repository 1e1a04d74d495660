"""Q-learning with linear function approximation: inchbot learn --learner linear_q.py

Q(s, a) = Σ weight[i][a] × feature_i(s). Each row of the grid has only a few weights, at its
knots, so one step teaches the learner about its neighbours too.
"""

import random

PARAMETERS = {"alpha": 1.0, "gamma": 0.85, "epsilon": 0.7, "knots": 4}


class Learner:
    def __init__(self, world, p):
        self.world, self.p = world, p
        self.weights = [[0.0] * 4 for _ in range(p["knots"] * world.ny)]

    def features(self, state):
        """The two nearest knots in this row, each with a share that grows as it nears."""
        knots, (gx, gy) = self.p["knots"], self.world.position(state)
        x = gx / max(1, self.world.nx - 1) * (knots - 1.001)
        return [(gy * knots + int(x), 1 - x % 1), (gy * knots + int(x) + 1, x % 1)]

    def values(self, state):
        q = [0.0] * 4
        for i, share in self.features(state):
            q = [q[a] + share * self.weights[i][a] for a in (0, 1, 2, 3)]
        return q

    def choose(self, state):
        if random.random() < self.p["epsilon"]:
            return random.choice(self.world.actions(state))
        return self.world.best_action(state, self.values(state))

    def learn(self, state, action, reward, after):
        target = reward + self.p["gamma"] * self.world.best_value(after, self.values(after))
        # Exercise: add alpha × (target − Q(state, action)) × share to each feature's weight.
        error = target - self.values(state)[action]
        for i, share in self.features(state):
            self.weights[i][action] += self.p["alpha"] * error * share
