"""The default learner in integers. sim/inchbot_sim/training/reference.py is the one to read first.

Where a move leads is known, and only what it earns is not. So after each step it does this:

1. It takes the reading into that move's mean (readings.py).
2. It estimates each move from its neighbours, with an uncertainty (reward_model.py).
3. It plans the best cycle for the upper bounds of the rewards, and moves by that (planner.py).
4. It plans the best cycle for the lower bounds, and writes that plan into Q.

    Q(s, a) = r(s, a) - gain + max Q(s', a'),  where gain is the best mean reward per step
"""

from inchbot_firmware.compiler import const, micropython, ptr8, ptr16
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.learners.fast.constants import HYSTERESIS, NOVELTY, OPTIMISM, PESSIMISM
from inchbot_firmware.learners.fast.planner import Plan
from inchbot_firmware.learners.fast.readings import MEMORY, Readings
from inchbot_firmware.learners.fast.reward_model import ZERO, RewardModel
from inchbot_firmware.rng import Rng
from inchbot_protocol.policy import Policy
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SLICE_US = const(6800)
_OVER_ROOT = bytearray((128, 91, 74, 64, 57, 52, 48, 45, 43, 40, 39, 37, 36, 34, 33, 32))  # 128/√n


class FastLearner(Learner):
    def __init__(self, policy: Policy, settings: Settings, rng: Rng) -> None:
        super().__init__(policy, settings, rng)
        self.readings = Readings(policy)
        self.model = RewardModel(policy)
        self.optimistic = Plan(policy.grid)
        self.pessimistic = Plan(policy.grid)
        self.prior = None
        if any(policy.spread):  # only then does its code take memory
            from inchbot_firmware.learners.fast.prior import Prior

            self.prior = Prior(policy)
        self._moves = 2 * (2 * policy.grid.states - policy.grid.nx - policy.grid.ny)
        self._stale = 0  # steps since it last tried a new move, up to `_moves`
        self._walking_given_gait = any(policy.q)  # that comes before anything else is tried
        # A taught gait gives way only to one that is better for certain.
        taught = self._walking_given_gait and not (self.prior or any(policy.visits))
        self._pessimism = 4096 if taught else PESSIMISM
        self._changed = self._view_changed = False
        self._due = True
        self._plans = (self.optimistic, self.pessimistic)
        self._work, self._next_us = self._plan_forever(), 1

    def choose(self, state: int) -> int:
        """The best move of the optimistic plan, with a bonus for learning something right now."""
        if self._walking_given_gait:
            return self.policy.best_action(state)
        plan, policy = self.optimistic, self.policy
        best = most = -1
        for action in range(4):
            slot = policy.grid.slot(state, action)
            ahead = policy.grid.target[slot]
            if ahead >= 0:
                worth = plan.reward[slot] + plan.value[ahead]
                if not policy.visits[slot]:
                    worth += self.model.uncertainty[slot]
                worth = worth * 16 + self.rng.below(16)  # breaks ties at random
                if worth > most:
                    best, most = action, worth
        return best

    def observe(self, state: int, action: int, reward: int) -> None:
        slot, model = self.policy.grid.slot(state, action), self.model
        scale = model.micrometres(model.scale)
        estimate = model.micrometres(model.estimate[slot] - ZERO)
        self._stale = min(self._stale + 1, self._moves) if self.policy.visits[slot] else 0
        if self.prior and self.prior.check(slot, reward, scale):
            self._view_changed, self._walking_given_gait = True, False
        if self.readings.add(slot, reward, estimate, scale):
            self._changed, self._stale = True, 0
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
        states = policy.grid.states
        for state in range(states if self._walking_given_gait else 0):
            yield 200
            pessimistic.action[state] = policy.best_action(state)
        while True:
            yield 120 + states
            untried = pessimistic.mark_gait(policy.start, policy.visits)
            self._walking_given_gait = self._walking_given_gait and untried > 0
            for slot in range(4 * states if self._changed or self._view_changed else 0):
                yield 300
                if self._changed:
                    self.readings.forget(slot, pessimistic.gait[slot >> 2] == slot & 3)
                elif self.prior:
                    self.prior.apply(slot)
            self._changed = self._view_changed = False

            yield 80 + 10 * states
            model.rescale(4 * states)
            for kind in range(3):
                yield 130 + 11 * states
                model.survey(kind)
            staleness = (self._stale << 12) // self._moves
            noise = model.units(self.readings.noise(model.micrometres(model.scale)))
            noise = min(noise, ZERO) * staleness >> 12
            novelty = (NOVELTY * (staleness**2 >> 12) >> 14) * model.scale >> 10
            hysteresis = (HYSTERESIS * model.scale >> 12) * (4096 - staleness) >> 12
            for action in range(4):
                yield 100 + 6 * states
                model.gather(action)
                for axis in range(2):
                    yield 170 + 10 * states
                    model.blur(action, axis)
                yield 240 + 8 * states
                model.predict(action)
                self._bound_rewards(action, noise, novelty, hysteresis)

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
    def _bound_rewards(self, action: int, noise: int, novelty: int, hysteresis: int):  # type: ignore[no-untyped-def]
        """Give each move of this action the upper and the lower bound of its reward."""
        model, plan = self.model, self.pessimistic
        means, estimates = ptr16(model.mean), ptr16(model.estimate)
        uncertainties = ptr16(model.uncertainty)
        optimistic, pessimistic = ptr16(self.optimistic.reward), ptr16(plan.reward)
        visits, gait, over_root = ptr16(self.policy.visits), ptr8(plan.gait), ptr8(_OVER_ROOT)
        optimism, pessimism, memory = int(OPTIMISM), int(self._pessimism), int(MEMORY)
        for state in range(int(plan.states)):
            slot = state * 4 + action
            mean = means[slot]
            estimate = estimates[slot]
            uncertainty = uncertainties[slot]
            high = estimate + ((optimism * uncertainty) >> 12) + novelty
            low = estimate - ((pessimism * uncertainty) >> 12)
            count = visits[slot] if visits[slot] < memory else memory
            if count:
                own = mean + ((noise * over_root[count - 1]) >> 6)
                if count == 1 and (mean > estimate + uncertainty or estimate > mean + uncertainty):
                    high = own if own > high else high
                    low = mean if mean < estimate else estimate
                else:
                    high = own
                    low = mean
            if gait[state] == action:
                low += hysteresis
            optimistic[slot] = high if high < 0xFFFF else 0xFFFF
            pessimistic[slot] = low if low > 0 else 0
