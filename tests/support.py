"""Helpers that several test modules use."""

import json
import random
from pathlib import Path

from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import TABLES, Policy

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
TEXTBOOK = ROOT / "worlds" / "textbook-3x3.csv"


def random_policy(seed, nx=5, ny=5):
    rng, policy = random.Random(seed), Policy(Grid(nx, ny))
    for name, _, low, high in TABLES:
        for slot in range(policy.grid.slots):
            getattr(policy, name)[slot] = rng.choice([low, high, rng.randint(low, high)])
    policy.start = rng.randrange(policy.grid.states)
    policy.stride.extend([0, 1000, 50, 1000, 0, 70])
    return policy


def packed(policy):
    return b"".join(bytes(part) for part in policy.parts())


def records(log, kind):
    lines = map(json.loads, Path(log).read_text(encoding="utf-8").splitlines())
    return [record for record in lines if record["type"] == kind]


def make_lossy(port, share, seed):
    """Corrupt or lose this share of the bytes in each direction."""
    rng, read, write = random.Random(seed), port.read, port.write

    def spoil(data):
        data = bytearray(data)
        at = int(rng.expovariate(share))
        while at < len(data):
            data[at : at + 1] = rng.choice([b"", bytes([rng.randrange(256)])])
            at += 1 + int(rng.expovariate(share))
        return bytes(data)

    port.read = lambda size: spoil(read(size))
    port.write = lambda data: write(spoil(data))


def every_cycle(grid):
    def extend(path):
        for state in (grid.after(path[-1], action) for action in range(4)):
            if state == path[0]:
                yield tuple(path)
            elif state > path[0] and state not in path:
                yield from extend([*path, state])

    for first in range(grid.states):
        yield from extend([first])


def press(virtual, ms=150, times=1):
    for _ in range(times):
        virtual.advance(100)
        virtual.rig.button_down = True
        virtual.advance(ms)
        virtual.rig.button_down = False
    virtual.advance(500)
