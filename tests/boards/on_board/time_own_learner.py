"""Times a learner's steps, beside the meter's estimate. A test appends a call to `replay`."""

import gc
import json
import time

from inchbot_firmware.learners.own.learner import OwnLearner
from inchbot_firmware.learners.own.meter import Meter
from inchbot_firmware.rng import Rng
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import Policy
from inchbot_protocol.settings import RunSettings


class Board:
    time = time


def replay(code, steps):
    grid, meter = Grid(5, 5), Meter(Board, lambda ms: None)
    learner = OwnLearner(Policy(grid), RunSettings(), Rng(1), code, meter)
    state, real_us, estimated_us = grid.centre, 0, 0
    for _ in range(steps):
        action = learner.choose(state)
        gc.collect()  # or a step pays for the garbage of whatever ran before
        began = time.ticks_us()
        learner.observe(state, action, 1000 + state)
        real_us += time.ticks_diff(time.ticks_us(), began)
        estimated_us += meter._us
        state = grid.after(state, action)
    print(json.dumps([real_us // steps, estimated_us // steps]))
