"""SARSA(λ) with replacing traces: inchbot learn --learner sarsa.py --set lambda=0.7"""

import random

PARAMETERS = {"alpha": 0.5, "gamma": 0.95, "epsilon": 0.5, "lambda": 0.6}


class Learner:
    def __init__(self, world, p):
        self.world, self.p = world, p
        self.q = [[0.0] * 4 for _ in range(world.states)]
        self.traces = {}  # for each recent (state, action)
        self.last = None

    def values(self, state):
        return self.q[state]

    def choose(self, state):
        if random.random() < self.p["epsilon"]:
            return random.choice(self.world.actions(state))
        return self.world.best_action(state, self.values(state))

    def learn(self, state, action, reward, after):
        # SARSA needs the next action too, so it learns from each step one step later.
        if self.last:
            self.update(*self.last, next_value=self.q[state][action])
        self.last = (state, action, reward)

    def update(self, state, action, reward, next_value):
        p = self.p
        self.traces = {move: trace for move, trace in self.traces.items() if trace > 0.01}
        self.traces[state, action] = 1.0
        # Exercise: add alpha × TD error × trace to each traced Q; fade its trace by gamma × lambda.
        error = reward + p["gamma"] * next_value - self.q[state][action]
        for (s, a), trace in list(self.traces.items()):
            self.q[s][a] += p["alpha"] * error * trace
            self.traces[s, a] = p["gamma"] * p["lambda"] * trace
