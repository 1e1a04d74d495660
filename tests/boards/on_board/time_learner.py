"""Defines `replay`, which gives a fresh default learner some steps with the heap locked."""

import time
from array import array

import micropython

from inchbot_firmware.learners.fast.learner import FastLearner
from inchbot_firmware.rng import Rng
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import Policy
from inchbot_protocol.settings import Settings


def think(learner, spent):
    while True:
        start = time.ticks_us()
        busy = learner.think()
        spent[0] = max(spent[0], time.ticks_diff(time.ticks_us(), start))
        if not busy:
            return


def replay(side, steps):
    """Prints microseconds: the longest slice, then each step's planning. Allocating raises."""
    learner = FastLearner(Policy(Grid(side, side)), Settings(), Rng(1))
    spent = array("i", [0] * (len(steps) + 1))
    think(learner, spent)
    micropython.heap_lock()
    try:
        for index in range(len(steps)):
            state, action, reward = steps[index]
            start = time.ticks_us()
            learner.choose(state)
            think(learner, spent)
            learner.observe(state, action, reward)
            think(learner, spent)
            spent[index + 1] = time.ticks_diff(time.ticks_us(), start)
    finally:
        micropython.heap_unlock()
    print(list(spent))
