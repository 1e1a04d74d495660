"""Actor-critic, a policy gradient method: inchbot learn --learner policy_gradient.py

The chance of an action is proportional to exp(preference). There is no Q, and no ε.
"""

import math
import random

PARAMETERS = {"alpha": 0.01, "critic": 0.5, "gamma": 0.99}


class Learner:
    def __init__(self, world, p):
        self.world, self.p = world, p
        self.preferences = [[0.0] * 4 for _ in range(world.states)]
        self.v = [0.0] * world.states

    def values(self, state):
        return self.preferences[state]

    def chances(self, state):
        liking, actions = self.preferences[state], self.world.actions(state)
        most = self.world.best_value(state, liking)
        weights = [(action, math.exp(liking[action] - most)) for action in actions]
        total = sum(weight for _, weight in weights)
        return [(action, weight / total) for action, weight in weights]

    def choose(self, state):
        draw = random.random()
        for action, chance in self.chances(state):
            draw -= chance
            if draw < 0:
                return action
        return action

    def learn(self, state, action, reward, after):
        error = reward + self.p["gamma"] * self.v[after] - self.v[state]
        self.v[state] += self.p["critic"] * error
        # Exercise: add alpha × error × ((1 if taken, else 0) − its chance) to each preference.
        for each, chance in self.chances(state):
            self.preferences[state][each] += self.p["alpha"] * error * ((each == action) - chance)
