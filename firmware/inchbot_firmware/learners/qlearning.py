"""Textbook Q-learning (Watkins, 1989), in whole micrometres.

    Q(s, a) += α (r + γ max Q(s', a') - Q(s, a))

α is the setting `alpha`, or 1 / (1 + earlier visits) when that is 0. Without noise, Q ends within
0.5 / (1 - γ) micrometres of the exact values.
"""

from inchbot_firmware.learners.textbook import TextbookLearner, discounted
from inchbot_protocol.policy import Q_LIMIT


class QLearner(TextbookLearner):
    SETTINGS = TextbookLearner.SETTINGS + ("alpha",)
    SCHEDULE = ((0, 1000), (400, 100))

    def observe(self, state: int, action: int, reward: int) -> None:
        self._update(state, action, reward, self.policy.grid.after(state, action))

    def observe_failure(self, state: int, action: int) -> None:
        self._update(state, action, 0, state)

    def _update(self, state: int, action: int, reward: int, after: int) -> None:
        policy, q = self.policy, self.policy.q
        slot = policy.grid.slot(state, action)
        visits = min(self.visit(slot), 32768)

        target = reward + discounted(policy.value(after), self.gamma())
        error = max(-Q_LIMIT, min(Q_LIMIT, target)) - q[slot]
        alpha = self.settings.alpha
        change = self._share(error, alpha, 1000) if alpha else self._share(error, 1, visits)
        q[slot] += change

        # The mean reward is kept only so that other learners can take over.
        policy.reward[slot] += self._share(reward - policy.reward[slot], 1, visits)
        self.explorer.note(state, reward, change)

    def _share(self, value: int, parts: int, whole: int) -> int:
        """value × parts / whole, rounded at random: right on average, so small steps add up."""
        return value // whole * parts + (value % whole * parts + self.rng.below(whole)) // whole
