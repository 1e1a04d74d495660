"""The environment: its spaces, episodes and pictures."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from inchbot.gym.backends import Backend, Connected, Simulator
from inchbot.gym.worlds import World
from inchbot.views.grid_text import grid_text
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_protocol.view import View
from inchbot_sim.bodies.stepper import joints_of
from inchbot_sim.logged_world import read_world
from inchbot_sim.mdp import allowed

Info = dict[str, float | NDArray[np.int8]]  # `x_mm`, `duration_ms`, and `action_mask`


class InchbotEnv(gymnasium.Env[Any, Any]):
    """Rewards are millimetres. docs/gym.md describes the spaces and the arguments."""

    metadata = {"render_modes": ["rgb_array", "ansi"], "render_fps": 6}  # noqa: RUF012

    def __init__(
        self,
        port: str | None = None,
        continuous: bool = False,
        grid: tuple[int, int] | None = None,
        surface: str | None = None,
        table: str | Path | None = None,
        leash_mm: int | None = None,
        render_mode: str | None = None,
        fail: float = 0.0,
        see: str = "all",
        memory: int = 0,
        **world: Any,
    ) -> None:
        if not 0 <= fail <= 1 or (continuous and (fail or memory or see != "all")):
            raise InchbotError("fail is a chance from 0 to 1. It, see and memory need the grid.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InchbotError(f"There is no render_mode {render_mode!r}. Use rgb_array or ansi.")
        self._backend: Backend
        self._world, self._is_simulated = (
            World(surface=surface or "desk").changed(world),
            not (port or table),
        )
        self._check_world(world)
        if port is not None:
            if grid or surface or table:
                raise InchbotError("A robot has its own grid and floor. Give port without them.")
            self._backend = Connected(port, leash_mm)
        elif table and (grid or surface or continuous):
            raise InchbotError("A table sets the grid and is discrete. Give table on its own.")
        else:
            rewards = read_world(table) if table else None
            self._backend = Simulator(Grid(*grid or (5, 5)), rewards)
            self._world.body(self._world.builds(self.np_random)[0])  # to refuse a mistake now
        self.grid, self.continuous, self.render_mode = self._backend.grid, continuous, render_mode
        self.view, self._fail, self._past = View(self.grid, see, memory), fail, 0
        if continuous:
            self.observation_space = spaces.Box(-1, 1, (2,), np.float32)
            self.action_space = spaces.Box(-1, 1, (2,), np.float32)
        else:
            self.observation_space = spaces.Discrete(self.view.states)
            self.action_space = spaces.Discrete(4)
        self._masks = list((allowed(self.grid) | self.view.hides).astype(np.int8))
        self._seen = [
            [self.view.seen(s, past) for past in range(4)] for s in range(self.grid.states)
        ]
        self._state = self.grid.centre
        self._joints = joints_of(self.grid, self._state)
        self._x_mm = 0.0

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """Start from a random state of the grid, or from `options={"state": s}`."""
        super().reset(seed=seed)
        if self.spec and isinstance(self._backend, Connected):
            self.spec.nondeterministic = True
        changes = dict(options or {})
        state = changes.pop("state", self.np_random.integers(self.grid.states))
        if state not in range(self.grid.states):
            raise InchbotError(f"There is no state {state}. Give 0 to {self.grid.states - 1}.")
        self._state, self._x_mm, self._past = int(state), 0.0, 0
        self._joints = joints_of(self.grid, self._state)
        self._check_world(changes)
        if isinstance(self._backend, Simulator):
            world = self._world.changed(changes)
            self._backend.put_in(world, world.builds(self.np_random)[0])
        self._backend.place(self._joints, self.np_random)
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        self._backend.duration_ms = 0.0  # unless it moves
        reward = self._shift_joints(action) if self.continuous else self._step_on_grid(action)
        self._x_mm += reward
        observation, info = self._observe()
        info["duration_ms"] = self._backend.duration_ms
        return observation, reward, False, self._backend.far, info

    @property
    def joints(self) -> tuple[float, float]:
        return self._joints if self.continuous else joints_of(self.grid, self._state)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which moves stay on the grid, under the name that maskable learners look for."""
        return np.array(self._masks[self._state], dtype=bool)

    def render(self) -> Any:
        if self.render_mode == "ansi":
            cells = ["o" if state == self._state else "." for state in range(self.grid.states)]
            return f"{grid_text(self.grid, cells)}\n{self._x_mm:+z.1f} mm\n"
        if self.render_mode == "rgb_array":
            from inchbot.views.side_view import side_view

            return side_view(self.joints, self._x_mm)
        return None

    def close(self) -> None:
        self._backend.close()

    def _check_world(self, choices: Mapping[str, Any]) -> None:
        if choices and not self._is_simulated:
            raise InchbotError(
                f"With port or table there is no other world. Leave out {min(choices)}."
            )

    def _step_on_grid(self, action: Any) -> float:
        if action not in (0, 1, 2, 3):
            raise InchbotError(
                f"There is no action {action!r}. Give 0 to 3: right, left, up, down."
            )
        slot = self.grid.slot(self._state, int(action))
        target = self.grid.target[slot]
        if self._fail and self.np_random.random() < self._fail:
            return 0.0
        self._past = self.view.past_after(self._past, int(action))
        if target < 0:
            return 0.0
        reward = self._backend.step(slot)
        self._state = target
        return reward

    def _shift_joints(self, action: Any) -> float:
        shifts = np.ravel(action).tolist()
        if len(shifts) != 2 or math.isnan(shifts[0] + shifts[1]):
            raise InchbotError(f"The action is {action!r}. Give two numbers from -1 to 1.")
        across, up = self.grid.nx - 1, self.grid.ny - 1
        gx = max(0.0, min(1.0, self._joints[0] + max(-1, min(1, shifts[0])) / across))
        gy = max(0.0, min(1.0, self._joints[1] + max(-1, min(1, shifts[1])) / up))
        reward = self._backend.move((gx, gy))
        self._joints, self._state = (gx, gy), self.grid.state(round(gx * across), round(gy * up))
        return reward

    def _observe(self) -> tuple[Any, Info]:
        if self.continuous:
            gx, gy = self._joints
            return np.array((2 * gx - 1, 2 * gy - 1), np.float32), {"x_mm": self._x_mm}
        seen = self._seen[self._state][self._past]
        return seen, {"x_mm": self._x_mm, "action_mask": self._masks[self._state].copy()}
