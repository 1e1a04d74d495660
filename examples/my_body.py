"""A body of your own for the virtual robot. Here gx lifts the foot, and gy strokes.

inchbot learn --sprint --port "sim://?body=my_body.py"
"""

import math
import random


class Body:
    limits_us = (1200, 1800, 1100, 1900)  # gx's first and last position, and then gy's
    wheel_radius_mm = 30

    def __init__(self, seed):
        self.wheel_turns = 0.0
        self.servos_us = [1500.0, 1500.0]
        self.floor_us = random.Random(seed).uniform(1450, 1650)

    def advance(self, ms, gx_us, gy_us):
        before_us = self.servos_us[1]
        for joint, pulse_us in enumerate((gx_us, gy_us)):
            if pulse_us:  # without pulses, a servo stays where it is
                self.servos_us[joint] += (pulse_us - self.servos_us[joint]) * min(1, ms / 30)
        if self.servos_us[0] > self.floor_us:
            mm = 0.1 * (self.servos_us[1] - before_us)
            self.wheel_turns += mm / (2 * math.pi * self.wheel_radius_mm)


def make_body(seed):
    return Body(seed)
