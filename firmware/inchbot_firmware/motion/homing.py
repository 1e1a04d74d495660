"""Finding a way back, and turning a learning robot round before its leash ends the run."""

from inchbot_firmware.compiler import const
from inchbot_firmware.learners.fast.planner import Plan
from inchbot_firmware.learners.fast.reward_model import ZERO
from inchbot_firmware.run import EndRun, Run
from inchbot_protocol.policy import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

_STEPS_OF_MARGIN = const(4)
_SLOTS_A_TICK = const(64)


def expected_reward(policy: Policy, slot: int) -> int:
    """A move about which nothing is known is taken to undo its reverse."""
    if policy.visits[slot] or policy.reward[slot]:
        return policy.reward[slot]
    return -policy.reward[policy.grid.reverse(slot)]


def plan_crawl(plan: Plan, policy: Policy, direction: int) -> "Iterator[None]":
    """Find the fastest known way forwards (1) or backwards (-1): not always the gait reversed."""
    unit = 1
    for scaled in (False, True):  # the first pass finds the unit that fits rewards into 16 bits
        for slot in range(policy.grid.slots):
            reward = expected_reward(policy, slot) if policy.grid.target[slot] >= 0 else 0
            if scaled:
                plan.reward[slot] = ZERO + direction * reward // unit
            else:
                unit = max(unit, abs(reward) // 32000 + 1)
            if slot % _SLOTS_A_TICK == _SLOTS_A_TICK - 1:
                yield
    while plan.work():
        yield


def backward_gait(policy: Policy) -> "Generator[None, None, list[int]]":
    """The gait reversed, unless the learned rewards say that this does not lead back."""
    grid, cycle = policy.grid, policy.gait()[::-1]
    earned = sum(expected_reward(policy, slot) for slot in grid.slots_round(cycle))
    if earned < 0 or not any(policy.reward):
        return cycle
    plan = Plan(grid)
    yield from plan_crawl(plan, policy, -1)
    return grid.cycle_from(grid.centre, lambda state: plan.action[state])


class Homing:
    """Steers back to the start. The learner sees those moves too. Distances are wheel counts."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._plan: Plan | None = None
        self._last = self._longest_step = 0
        self._side = 0  # of the start that the robot is coming back from
        self._nearest = self._idle_steps = 0

    def moved_unseen(self) -> None:
        """Call after the robot has crawled by something other than steps."""
        self._last, self._side, self._plan = self._run.wheel.counts, 0, None

    def prepare(self) -> "Iterator[None]":
        """Call before each `steer`. Takes time only when a way back has to be planned."""
        run = self._run
        counts, grid = run.wheel.counts, run.grid
        self._longest_step = max(self._longest_step, abs(counts - self._last))
        self._last = counts
        if self._side * counts <= 0:
            margin = min(_STEPS_OF_MARGIN * self._longest_step, run.leash // 2)
            if not run.leash or abs(counts) + margin < run.leash:
                self._side, self._plan = 0, None
                return
            self._side, self._plan, self._nearest = 1 if counts > 0 else -1, None, run.leash
        self._idle_steps += 1
        if abs(counts) + run.wheel.jitter < self._nearest:
            self._nearest, self._idle_steps = abs(counts), 0
        if self._idle_steps > grid.slots:
            raise EndRun("leash")  # nothing leads back
        # A plan that stops gaining ground was made from wrong rewards, corrected since.
        if self._plan is None or self._idle_steps > grid.nx + grid.ny:
            self._plan = self._plan or Plan(grid)
            yield from plan_crawl(self._plan, run.policy, -self._side)

    def steer(self, state: int) -> int:
        """The action that leads home, or -1 while the robot is free."""
        if self._plan is None:
            return -1
        run, action = self._run, self._plan.action[state]
        outward = self._side * expected_reward(run.policy, run.grid.slot(state, action))
        if abs(run.x_tenths()) * 100 + outward * 5 // 4 >= run.settings.leash_mm * 1000:
            raise EndRun("leash")
        return action
