"""Judging a body without a learner: what each move earns, and how fast a gait really is."""

from collections.abc import Iterator, Sequence

from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.grid import Grid
from inchbot_sim.bodies import Body, PhysicsBody
from inchbot_sim.bodies.stepper import Pulses, Stepper, joints_of, pulses_at

PACE_MS = 200  # the pace at which gaits are compared
WARM_UP_MS = 1000
TIMED_MS = 2000


def ramp(body: Body, start: Pulses, end: Pulses, ms: int) -> None:
    gx_rate, gy_rate = (end[0] - start[0]) / ms, (end[1] - start[1]) / ms
    for left in range(ms, 0, -TICK_MS):
        tick = min(left, TICK_MS)
        body.advance(tick, end[0] - gx_rate * (left - tick), end[1] - gy_rate * (left - tick))


def play_cycle(body: Body, waypoints: Sequence[Pulses], step_ms: int, at_least_ms: int) -> int:
    """Go round the waypoints a whole number of times; returns the milliseconds spent."""
    laps = -(-at_least_ms // (len(waypoints) * step_ms))
    for step in range(laps * len(waypoints)):
        start, end = waypoints[step % len(waypoints)], waypoints[(step + 1) % len(waypoints)]
        ramp(body, start, end, step_ms)
    return laps * len(waypoints) * step_ms


def go_to_start(body: PhysicsBody, grid: Grid, cycle: Sequence[int]) -> list[Pulses]:
    """Put the arm in a cycle's first state. Returns the pulses of each of its states."""
    Stepper(body, *joints_of(grid, cycle[0]))
    limits = body.build.limits_us()
    return [pulses_at(limits, *joints_of(grid, state)) for state in cycle]


def gait_speed(
    body: PhysicsBody, grid: Grid, cycle: Sequence[int], step_ms: int = PACE_MS
) -> float:
    """The true mm/s of a cycle of states, played at an even pace once it has got going."""
    if len(cycle) < 2:
        return 0.0
    # The same cycle gets the same speed whichever of its states it is listed from.
    first = cycle.index(min(cycle))
    waypoints = go_to_start(body, grid, (*cycle[first:], *cycle[:first]))
    play_cycle(body, waypoints, step_ms, WARM_UP_MS)
    start_mm = body.pose().x_mm
    ms = play_cycle(body, waypoints, step_ms, TIMED_MS)
    return (body.pose().x_mm - start_mm) * 1000 / ms


def every_move(grid: Grid) -> Iterator[int]:
    """The slots of one walk from state 0 that makes each move exactly once (Hierholzer)."""
    untried: list[list[int]] = [[] for _ in range(grid.states)]
    for slot in grid.moves():
        untried[grid.state_of(slot)].append(slot)
    path, walk = [untried[0].pop()], []
    while path:
        onward = untried[grid.target[path[-1]]]
        if onward:
            path.append(onward.pop())
        else:
            walk.append(path.pop())
    return reversed(walk)


def measure_moves(body: PhysicsBody, grid: Grid) -> list[float]:
    """The millimetres that the wheel shows for each slot, with 0 for moves off the grid."""
    return [mm for mm, _ in time_moves(body, grid)]


def time_moves(body: PhysicsBody, grid: Grid) -> list[tuple[float, int]]:
    """The same, each with the milliseconds that it takes."""
    stepper, moves = Stepper(body, *joints_of(grid, 0)), [(0.0, 0)] * grid.slots
    for slot in every_move(grid):
        stepper.moved_ms = 0
        moves[slot] = stepper.move(*joints_of(grid, grid.target[slot])), stepper.moved_ms
    return moves
