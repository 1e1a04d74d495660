"""The loop that an agent settles into, as a policy."""

from array import array
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import MAX_WAYPOINT_MS, MAX_WAYPOINTS, Policy
from inchbot_sim.bodies.stepper import Joints
from inchbot_sim.training.policies import taught_policy

_STEPS = 3 * MAX_WAYPOINTS
_SAME = 0.03  # of a joint's range


def steady_policy(env: gymnasium.Env[Any, Any], act: Callable[[Any], Any], grid: Grid) -> Policy:
    observation, joints, times_ms = env.reset(seed=0)[0], [], []
    for _ in range(_STEPS):
        observation, _, _, truncated, info = env.step(act(observation))
        joints.append(env.get_wrapper_attr("joints"))
        times_ms.append(min(MAX_WAYPOINT_MS, max(1, round(info["duration_ms"]))))
        if truncated:
            break
    path, periods = np.array(joints), range(1, min(MAX_WAYPOINTS, len(joints) // 2) + 1)
    # A lap that is no whole number of steps repeats only after several.
    period = min(
        periods,
        key=lambda n: max(
            _SAME,
            abs(path[-n:] - path[-2 * n : -n]).max()
            / np.ptp(path[-2 * n :], axis=0).clip(_SAME).min(),
        ),
        default=1,
    )
    policy = _nearest_gait(grid, joints[-period:])
    if not isinstance(env.action_space, gymnasium.spaces.Discrete):
        lap = zip(joints[-period:], times_ms[-period:], strict=True)
        policy.stride = array(
            "H", [n for (gx, gy), ms in lap for n in (round(1000 * gx), round(1000 * gy), ms)]
        )
    return policy


def _nearest_gait(grid: Grid, lap: list[Joints]) -> Policy:
    """The longest loop of moves that passes the lap's points in order without crossing itself."""
    cells = [(round(gx * (grid.nx - 1)), round(gy * (grid.ny - 1))) for gx, gy in lap]
    trail = [grid.state(*cells[-1])]
    longest: list[int] = []
    for gx, gy in cells * 2:
        while (here := grid.position(trail[-1])) != (gx, gy):
            across, up = gx - here[0], gy - here[1]
            action = (across < 0) if abs(across) >= abs(up) else 2 + (up < 0)
            state = grid.after(trail[-1], action)
            if state in trail:
                longest = max(longest, trail[trail.index(state) :], key=len)
                del trail[trail.index(state) :]
            trail.append(state)
    if not longest:
        raise InchbotError("The agent's arm comes to rest, so it has no gait. Train it for longer.")
    pairs = zip(longest, longest[1:] + longest[:1], strict=True)
    moves = [next(a for a in range(4) if grid.after(state, a) == to) for state, to in pairs]
    return taught_policy(grid, longest[0], moves)
