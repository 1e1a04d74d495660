"""Drives the textbook learners at the ends of their ranges. Allocating raises."""

import micropython

from inchbot_firmware.learners.qlearning import QLearner
from inchbot_firmware.learners.valueiteration import TunedValueIteration
from inchbot_firmware.rng import Rng
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import MAX_VISITS, Q_LIMIT, REWARD_LIMIT, Policy
from inchbot_protocol.settings import Settings


def saturate(kind, explore, alpha):
    policy = Policy(Grid(3, 2))
    for slot in range(policy.grid.slots):
        policy.q[slot] = Q_LIMIT - 5000 * slot if slot % 8 < 3 else -Q_LIMIT
        policy.visits[slot] = MAX_VISITS - 1
    settings = {"gamma": 999, "alpha": alpha, "epsilon": 999, "explore": explore}
    learner, state = kind(policy, Settings(settings), Rng(1)), 0
    micropython.heap_lock()
    for step in range(6):
        action = learner.choose(state)
        learner.observe(state, action, REWARD_LIMIT if step & 1 else -REWARD_LIMIT)
        state = policy.grid.after(state, action)
        while learner.think():
            pass
    micropython.heap_unlock()
    print(list(policy.q))


saturate(QLearner, "vdbe", 999)
saturate(QLearner, "softmax", 0)
saturate(TunedValueIteration, "greedy", 0)
