"""Usage: MINUTES. One long learning run with a host polling, across the wrap of the tick counter.

Prints, for each twelfth of it, the heap in use and the distance covered.
"""

import json
import sys
from array import array

from flash_chip import BLOCK, in_memory
from toy_robot import ToyRobot

from inchbot_protocol import events

PARTS = 12
seconds = int(sys.argv[1]) * 60 // PARTS
in_memory(b"\xff" * BLOCK * 128).mount("/flash")
toy = ToyRobot("/flash/inchbot", now=(1 << 30) - seconds * 1000 * PARTS // 2)
toy.start("learn", ms=(seconds * PARTS + 1) * 1000, leash_mm=0)
heap, travel = array("i", [0] * PARTS), array("i", [0] * PARTS)
step = position = largest = 0
for part in range(PARTS):
    before = position
    for _ in range(seconds):
        toy.advance(1000)
        for number, t_ms, event in toy.new_events():
            fields = event.states if isinstance(event, events.Gait) else event
            largest = max([largest, number, t_ms] + [abs(field) for field in fields])
            if isinstance(event, events.Step):
                assert number == step + 1
                step, position = number, event.x_tenths
    heap[part], travel[part] = toy.ask("heap"), (position - before) // 10
run = toy.robot.run
assert run and run.t_ms >= seconds * PARTS * 1000 - 10, toy.robot.memory.problems
largest = max(largest, abs(run.wheel.counts), max(map(abs, run.policy.q)))
result = {"heap": list(heap), "mm": list(travel), "steps": step, "largest": largest}
print(json.dumps(dict(result, problems=toy.robot.memory.problems)))
