"""The default learner: it explores optimistically, and reports the gait that it is surer of.

Where a move leads is known, and only what it earns is not. So after each step it does this:

1. It takes in the reading, unless that is an outlier (outliers.py).
2. It estimates each untried move from its neighbours, with an uncertainty (reward_model.py).
3. It plans the best cycle for the upper confidence bounds, estimate + optimism × uncertainty,
   and moves by that plan (planner.py).
4. It plans the best cycle for the lower confidence bounds, estimate - pessimism × uncertainty,
   and writes that plan into Q.

    Q(s, a) = r(s, a) - gain + max Q(s', a'),  where gain is the best mean reward per step
"""

from inchbot_firmware.compiler import const, micropython, ptr8, ptr16, ptr32
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.learners.fast.outliers import OutlierFilter
from inchbot_firmware.learners.fast.planner import Plan
from inchbot_firmware.learners.fast.prior import Prior
from inchbot_firmware.learners.fast.reward_model import ZERO, RewardModel
from inchbot_firmware.rng import Rng
from inchbot_protocol.policy import Policy
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Shares, in 256ths.
_OPTIMISM = const(470)  # of an untried move's uncertainty
_OPTIMISM_GAIT = const(240)  # more of it on the reported gait, so that this is checked early
_OPTIMISM_MEASURED = const(63)  # of a measured move's noise
_NEXT_MOVE_BONUS = const(650)  # of the uncertainty of the very next move
_PESSIMISM = const(13)
_PESSIMISM_PROVEN = const(143)  # once every move of the gait has been measured
_HYSTERESIS = const(7)  # of the typical reward, for each move of the gait; staleness wears it off
_LEEWAY = const(32)  # of the typical reward: by how much a single reading may stand out
_LEEWAY_ROUGH = const(6)  # more of it for each 1/256 of roughness
_LEAST_SIZE = const(1)  # of the typical reward
_LEAST_SIZE_STALE = const(26)
_STALENESS = const(2)  # how much optimism grows with each step that tries nothing new
_STALENESS_KEPT = const(170)  # after a step that does
_MOST_STALENESS = const(2048)

_SLICE_US = const(6800)
_BATCH = const(100)  # slots
_SIGN = const(0x20000000)
_BITS = const(0x3FFFFFFF)


class FastLearner(Learner):
    def __init__(self, policy: Policy, settings: Settings, rng: Rng) -> None:
        super().__init__(policy, settings, rng)
        self.model = RewardModel(policy)
        self.outliers = OutlierFilter(self.model)
        self.optimistic = Plan(policy.grid)
        self.pessimistic = Plan(policy.grid)
        self.staleness = 0  # grows while it tries nothing new
        self.prior = Prior(policy) if any(policy.spread) else None
        self._walking_given_gait = any(policy.q)  # that comes before anything else is tried
        self._changed = self._view_changed = False
        self._due = True
        self._plans = (self.optimistic, self.pessimistic)
        self._work, self._next_us = self._plan_forever(), 1

    def choose(self, state: int) -> int:
        """The best move of the optimistic plan, with a bonus for learning something right now."""
        if self._walking_given_gait:
            return self.policy.best_action(state)
        plan, policy, model = self.optimistic, self.policy, self.model
        best = most = -1
        for action in range(4):
            slot = policy.grid.slot(state, action)
            ahead = policy.grid.target[slot]
            if ahead >= 0:
                worth = plan.reward[slot] + plan.value[ahead]
                if not policy.visits[slot]:
                    worth += (_NEXT_MOVE_BONUS * model.spacing >> 8) * model.uncertainty[slot] >> 8
                worth = worth * 8 + self.rng.below(8)  # breaks ties at random
                if worth > most:
                    best, most = action, worth
        return best

    def observe(self, state: int, action: int, reward: int) -> None:
        slot, model = self.policy.grid.slot(state, action), self.model
        if self.policy.visits[slot]:
            self.staleness = min(self.staleness + _STALENESS, _MOST_STALENESS)
        else:
            self.staleness = self.staleness * _STALENESS_KEPT >> 8
        if self.prior and self.prior.check(slot, reward, model.micrometres(model.typical)):
            self._view_changed, self._walking_given_gait = True, False
        if self.outliers.add(slot, reward):
            self._changed = True
            self.changes_noticed += 1
        self._due = True

    def think(self) -> bool:
        due, spent = self._due, 0
        while self._due and (not spent or spent + self._next_us <= _SLICE_US):
            spent += self._next_us
            self._next_us = next(self._work)
        return due

    def _plan_forever(self) -> "Iterator[int]":
        """Before each piece of work, yields the microseconds that it may take on an RP2040."""
        policy, model, pessimistic = self.policy, self.model, self.pessimistic
        states, slots = policy.grid.states, policy.grid.slots
        for state in range(states if self._walking_given_gait else 0):
            yield 200
            pessimistic.action[state] = policy.best_action(state)
        while True:
            for slot in range(slots if self._changed or self._view_changed else 0):
                yield 300
                if self._changed:
                    self.outliers.forget(slot)
                elif self.prior:
                    self.prior.apply(slot)
            self._changed = self._view_changed = False

            yield 500 + slots
            model.survey()
            untried = pessimistic.mark_gait(policy.start, policy.visits)
            self._walking_given_gait = self._walking_given_gait and untried > 0
            slot = 0
            while slot >= 0:
                yield 220 + 11 * states
                slot = model.absorb(slot)

            share = _LEAST_SIZE + (_LEAST_SIZE_STALE * self.staleness >> 8)
            for batch in range((slots + _BATCH - 1) // _BATCH):
                first = batch * _BATCH
                last = min(first + _BATCH, slots)
                yield 12 * (last - first)
                model.predict(first, last, model.typical * share >> 8)
                self._bound_rewards(first, last, _PESSIMISM if untried else _PESSIMISM_PROVEN)

            if not self._walking_given_gait:
                for plan in self._plans:
                    yield 130 + 12 * states
                    while plan.work():
                        yield 130 + 12 * states
                yield 50 + 9 * states
                pessimistic.write_q(policy.q, model.shift - 8)
            self._due = False
            yield 1

    @micropython.viper
    def _bound_rewards(self, first: int, last: int, pessimism: int):  # type: ignore[no-untyped-def]
        """Give each move the upper and the lower confidence bound of its reward."""
        model, plan = self.model, self.pessimistic
        measured, estimate = ptr16(model.measured), ptr16(model.estimate)
        uncertainty = ptr16(model.uncertainty)
        visits, outlier = ptr16(self.policy.visits), ptr32(self.outliers.outlier)
        optimistic, pessimistic = ptr16(self.optimistic.reward), ptr16(plan.reward)
        gait, sizes, zero = ptr8(plan.gait), ptr16(model.size), int(ZERO)
        typical, shift, staleness = int(model.typical), int(model.shift), int(self.staleness)
        optimism = (_OPTIMISM * (int(model.spacing) + staleness)) >> 8
        noise = (_OPTIMISM_MEASURED * (256 + staleness) * int(self.outliers.noise())) >> 16
        leeway = (typical * (_LEEWAY + _LEEWAY_ROUGH * int(model.roughness))) >> 8
        for slot in range(first, last):
            mean = measured[slot]
            if mean == 0:
                high = estimate[slot] + ((optimism * uncertainty[slot]) >> 8)
                low = estimate[slot] - ((pessimism * uncertainty[slot]) >> 8)
            else:
                size = typical + (mean - zero if mean > zero else zero - mean)
                high = mean + ((noise * size) >> 8) // (visits[slot] + 1)
                low = mean
                if visits[slot] == 1:  # one reading may be wild: look again, and rely on less
                    gap = ((((outlier[slot] + _SIGN) & _BITS) - _SIGN) << 8) >> shift
                    high += 3 * (gap if gap > 0 else 0 - gap)
                    if estimate[slot] > mean:
                        high += ((estimate[slot] - mean) * staleness) >> 8
                    if low > estimate[slot] + sizes[slot] + leeway:
                        low = estimate[slot] + sizes[slot] + leeway
            if gait[slot >> 2] == (slot & 3):
                low += (_HYSTERESIS * typical) // (256 + staleness)
                if mean == 0:
                    high += (_OPTIMISM_GAIT * uncertainty[slot]) >> 8
            optimistic[slot] = high if high < 0xFFFF else 0xFFFF
            pessimistic[slot] = low if low > 0 else 0
