"""The default learner through a wrong prior, wild readings and a change, with the heap locked.

It runs on both interpreters, and prints what both must agree on.
"""

import sys

from inchbot_firmware.learners.fast.learner import FastLearner
from inchbot_firmware.rng import Rng
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import Policy
from inchbot_protocol.settings import Settings


def live(learner, rng, steps):
    policy, grid = learner.policy, learner.policy.grid
    for step in range(steps):
        while learner.think():
            pass
        state = policy.start
        action = learner.choose(state)
        holds = state < grid.nx if step < steps // 2 else state >= grid.states - grid.nx
        reward = (action * 18_000 - 9000 if holds and action < 2 else 0) + rng.below(99) - 49
        policy.start = grid.after(state, action)
        learner.observe(state, action, -900_000 if step % 137 == 36 else reward)


def main(nx, ny, steps):
    policy, rng = Policy(Grid(nx, ny)), Rng(1)
    for slot in range(policy.grid.slots):
        policy.reward[slot], policy.spread[slot] = rng.below(9000) - 4500, 300
    learner = FastLearner(policy, Settings(), rng)
    if sys.implementation.name == "micropython":
        import micropython

        micropython.heap_lock()
        live(learner, rng, steps)
        micropython.heap_unlock()
    else:
        live(learner, rng, steps)
    print(learner.changes_noticed, learner.prior.view, list(policy.q), list(policy.reward))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
