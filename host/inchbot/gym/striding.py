"""Continuous control at a fixed rate, so that the most reward is the most mm/s."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from inchbot.gym.worlds import World
from inchbot_firmware.platform import TICK_MS
from inchbot_protocol.errors import InchbotError
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.herd import Herd
from inchbot_sim.mdp import Floats

Observations = NDArray[np.float32]

_FULL_SPEED_MM_S = 500


class _Arms:
    """The commanded joints of one robot or many, in shares of their range."""

    def __init__(self, builds: Sequence[Build], step_ms: int) -> None:
        limits = np.array([build.limits_us() for build in builds], float)
        self._first, self._span = limits[:, ::2], limits[:, 1::2] - limits[:, ::2]
        self._reach = builds[0].rated_us_per_s * step_ms / 1000 / abs(self._span)
        self._shares = np.arange(TICK_MS, step_ms + 1, TICK_MS)[:, None, None] / step_ms
        self._full_mm = _FULL_SPEED_MM_S * step_ms / 1000
        self.joints = np.full((len(builds), 2), 0.5)

    def move(self, actions: Any) -> Floats:
        """The pulses for each tick of one step."""
        speeds, before = np.asarray(actions, float), self.joints
        if speeds.size != before.size or np.isnan(speeds).any():
            raise InchbotError("Give two numbers from -1 to 1 for each robot.")
        self.joints = (before + speeds.reshape(-1, 2).clip(-1, 1) * self._reach).clip(0, 1)
        pulses: Floats = self._first + self._span * (before + (self.joints - before) * self._shares)
        return pulses

    def observe(self, mm: Floats) -> Observations:
        speed = (mm / self._full_mm).clip(-1, 1)
        return np.column_stack([2 * self.joints - 1, speed]).astype(np.float32)


def _spaces(step_ms: int) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    if step_ms not in range(TICK_MS, 1001, TICK_MS):
        raise InchbotError(f"Give step_ms as a multiple of {TICK_MS}, up to 1000.")
    return spaces.Box(-1, 1, (3,), np.float32), spaces.Box(-1, 1, (2,), np.float32)


class StridingEnv(gymnasium.Env[Observations, Any]):
    def __init__(self, step_ms: int = 50, render_mode: None = None, **world: Any) -> None:
        self.observation_space, self.action_space = _spaces(step_ms)
        self._step_ms, self._world = step_ms, World().changed(world)
        self.reset()

    @property
    def joints(self) -> tuple[float, float]:
        gx, gy = self._arms.joints[0].tolist()
        return gx, gy

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observations, dict[str, float]]:
        super().reset(seed=seed)
        world = self._world.changed(options or {})
        builds = world.builds(self.np_random)
        self._body, self._arms = world.body(builds[0]), _Arms(builds, self._step_ms)
        self._body.advance(400, *self._arms.move((0, 0))[0, 0].tolist())
        self._start_turns, self._x_mm = self._body.wheel_turns, 0.0
        return self._arms.observe(np.zeros(1))[0], {"x_mm": 0.0}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, float]]:
        body, before_mm = self._body, self._x_mm
        for gx_us, gy_us in self._arms.move(action)[:, 0].tolist():
            body.advance(TICK_MS, gx_us, gy_us)
        self._x_mm = (
            body.wheel_turns - self._start_turns
        ) * body.build.design.wheel.circumference_mm
        mm, info = self._x_mm - before_mm, {"x_mm": self._x_mm, "duration_ms": self._step_ms}
        return self._arms.observe(np.array([mm]))[0], mm, False, False, info


class StridingVectorEnv(VectorEnv[Observations, Any, NDArray[Any]]):
    """All its episodes end together, and the next step begins new ones."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        step_ms: int = 50,
        max_episode_steps: int = 200,
        render_mode: None = None,
        **world: Any,
    ) -> None:
        if num_envs < 1:
            raise InchbotError("Give num_envs as 1 or more.")
        self.num_envs, self._step_ms, self._most_steps = num_envs, step_ms, max_episode_steps
        self.single_observation_space, self.single_action_space = _spaces(step_ms)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._world = World().changed(world)
        self.reset()

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Floats]]:
        super().reset(seed=seed)
        world = self._world.changed(options or {})
        if world.physics != "fast" and (world.physics or world.robot):
            raise InchbotError(
                'Only physics="fast" runs natively. Give that, or vectorization_mode="async".'
            )
        builds = world.builds(self.np_random, self.num_envs)
        self._herd, self._arms = Herd(builds, world.surface), _Arms(builds, self._step_ms)
        at_rest = self._arms.move(np.zeros((self.num_envs, 2)))[0]
        for _ in range(400 // TICK_MS):
            self._herd.step(at_rest)
        self._start_mm, self._x_mm, self._steps = self._herd.wheel_mm, np.zeros(self.num_envs), 0
        return self._arms.observe(self._x_mm), {"x_mm": self._x_mm.copy()}

    def step(
        self, actions: Any
    ) -> tuple[Observations, Floats, NDArray[Any], NDArray[Any], dict[str, Floats]]:
        never = np.zeros(self.num_envs, bool)
        if self._steps == self._most_steps:
            observations, info = self.reset()
            return observations, np.zeros(self.num_envs), never, never.copy(), info
        for pulses in self._arms.move(actions):
            self._herd.step(pulses)
        before_mm, self._x_mm = self._x_mm, self._herd.wheel_mm - self._start_mm
        self._steps += 1
        mm, over = self._x_mm - before_mm, np.full(self.num_envs, self._steps == self._most_steps)
        info = {
            "x_mm": self._x_mm.copy(),
            "duration_ms": np.full(self.num_envs, float(self._step_ms)),
        }
        return self._arms.observe(mm), mm, never, over, info
