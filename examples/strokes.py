"""Hierarchical learning: inchbot learn --learner strokes.py

The lower level learns two strokes: how to reach gx's first and its last position. The upper level
acts only there, and chooses a stroke, up or down. So its table has two columns on any grid.
"""

import random

PARAMETERS = {"gamma": 0.98, "epsilon": 0.7}
STROKE, UP, DOWN = 0, 2, 3


class Learner:
    def __init__(self, world, p):
        self.world, self.p = world, p
        self.q = [[[0.0] * 4 for _ in range(world.ny)] for _ in range(2)]  # by end and height
        # For each end and gx, whether moving right or left has led closer to it.
        self.closer = [[[0, 0] for _ in range(world.nx)] for _ in range(2)]
        self.start, self.goal, self.tried = None, 0, set()
        self.earned, self.discount = 0.0, 1.0

    def towards(self, end, gx):
        right, left = self.closer[end][gx]
        return 1 if gx == self.world.nx - 1 else 0 if gx == 0 else int(left > right)

    def options(self, gy):
        return [STROKE] + [UP] * (gy < self.world.ny - 1) + [DOWN] * (gy > 0)

    def end_at(self, gx):
        return {0: 0, self.world.nx - 1: 1}.get(gx)

    def values(self, state):
        gx, gy = self.world.position(state)
        end, q = self.end_at(gx), self.q
        if end is not None:
            return [q[end][gy][STROKE]] * 2 + q[end][gy][UP:]
        lead = [q[e][gy][STROKE] - max(q[e][gy][a] for a in self.options(gy)[1:]) for e in (0, 1)]
        return [float(a == self.towards(int(lead[0] > lead[1]), gx)) for a in (0, 1, 2, 3)]

    def choose(self, state):
        gx, gy = self.world.position(state)
        if (end := self.end_at(gx)) is not None:
            q, options = self.q[end][gy], self.options(gy)
            if untried := [a for a in options if (end, gy, a) not in self.tried]:
                options = untried
            elif random.random() > self.p["epsilon"]:
                options = [a for a in options if q[a] == max(q[each] for each in options)]
            option = random.choice(options)
            self.tried.add((end, gy, option))
            self.start, self.goal, self.earned, self.discount = (q, option), 1 - end, 0.0, 1.0
            if option != STROKE:
                return option
        return self.towards(self.goal, gx)

    def learn(self, state, action, reward, after):
        (gx, _), (new_gx, gy) = self.world.position(state), self.world.position(after)
        if action < UP:
            self.closer[0][gx][action], self.closer[1][gx][action] = gx - new_gx, new_gx - gx
        self.earned += self.discount * reward
        self.discount *= self.p["gamma"]
        if self.start and (end := self.end_at(new_gx)) is not None:
            (q, option), best = self.start, max(self.q[end][gy][a] for a in self.options(gy))
            q[option], self.start = self.earned + self.discount * best, None
