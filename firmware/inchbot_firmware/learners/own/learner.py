"""Makes the user's own learner, which has floats and millimetres, look like any other."""

import gc
import sys

from inchbot_firmware.compiler import const
from inchbot_firmware.learners.own.meter import Meter
from inchbot_firmware.learners.own.world import Random, World
from inchbot_firmware.learners.textbook import TextbookLearner
from inchbot_firmware.platform import place_of
from inchbot_firmware.rng import Rng
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.policy import Q_LIMIT, SCALE, Policy
from inchbot_protocol.settings import RunSettings
from inchbot_protocol.view import View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from inchbot_protocol.replies import LearnerCode

_STORING_US = const(420)  # for one state's values


def load(code: "LearnerCode", world: World, names: "dict[str, Any]") -> "Any":
    """Run the file, and make its Learner. `names` become its globals, and may hold a meter."""
    names.update(__name__="learner", _random=world.random)
    names.setdefault("_spend", lambda us: True)
    names.setdefault("_loop", lambda items, us: items)
    exec(compile(code["source"], code["file"], "exec"), names)
    return names["Learner"](world, dict(code["parameters"]))


def _print(*values: object, **options: "Any") -> None:
    options["file"] = sys.stderr  # stdout may be the result of a command
    print(*values, **options)


class OwnLearner(TextbookLearner):
    SCHEDULE = ((0, 0),)

    def __init__(
        self, policy: Policy, settings: RunSettings, rng: Rng, code: "LearnerCode", meter: Meter
    ) -> None:
        super().__init__(policy, settings, rng)
        self._code, self._meter, self._costs = code.copy(), meter, code["costs_us"]
        self._view = View(policy.grid, settings.see, settings.memory)
        self._world = World(self._view, Random(rng))
        self._names: dict[str, Any] = {
            "_spend": meter.spend,
            "_loop": meter.loop,
            "print": _print,
        }
        self._own: Any = None
        self._past = 0

    def choose(self, state: int) -> int:
        action: int = self._run(self._choose, self._view.seen(state, self._past))
        return action

    def observe(self, state: int, action: int, reward: int) -> None:
        policy = self.policy
        slot = policy.grid.slot(state, action)
        policy.reward[slot] += (reward - policy.reward[slot]) // self.visit(slot)
        self._run(self._learn, state, action, reward / SCALE, policy.grid.target[slot])

    def observe_failure(self, state: int, action: int) -> None:
        self._checked = -1
        self._run(self._learn, state, action, 0.0, state)

    def think(self) -> bool:
        return super().think() or self._meter.pay_a_tick()

    def _run(self, work: "Callable[..., Any]", *arguments: object) -> "Any":
        meter = self._meter
        meter.start()
        try:
            if self._own is None:
                self._own = load(self._code, self._world, self._names)
                self._code["source"] = ""
                meter.start()
            return work(*arguments)
        except InchbotError:
            raise
        except (Exception, SystemExit) as error:
            self._own = None  # so that there is memory to say so
            self._names.clear()
            gc.collect()
            cause = str(error)[:200] or ("out of memory" if isinstance(error, MemoryError) else "")
            place = place_of(error, self._code["file"]) or self._code["file"]
            raise InchbotError("%s: %s: %s" % (place, type(error).__name__, cause))
        finally:
            meter.finish()

    def _call(self, method: str, *arguments: object) -> "Any":
        self._meter.spend(self._costs[method])
        return getattr(self._own, method)(*arguments)

    def _choose(self, seen: int) -> int:
        action, allowed = self._call("choose", seen), self._world.actions(seen)
        if action not in allowed:
            raise ValueError(
                "choose(%d) gave %r; return one of world.actions(state), %r"
                % (seen, action, allowed)
            )
        return int(action)

    def _learn(self, state: int, action: int, reward: float, after: int) -> None:
        view, policy = self._view, self.policy
        seen = view.seen(state, self._past)
        if after != state or policy.grid.after(state, action) < 0:  # or else it failed by chance
            self._past = view.past_after(self._past, action)
        past = self._past
        self._call("learn", seen, action, reward, view.seen(after, past))
        for each in range(policy.grid.states):
            self._store(each, past)
        if view.states > view.nx * view.ny:
            # With memory, the table can hold only one way through each state: the greedy one.
            for _ in range(2 * policy.grid.states):
                self._store(after, past)
                action = policy.best_action(after)
                after, past = policy.grid.after(after, action), view.past_after(past, action)

    def _store(self, state: int, past: int) -> None:
        seen, policy = self._view.seen(state, past), self.policy
        values, first = self._call("values", seen), policy.grid.slot(state, 0)
        self._meter.spend(_STORING_US)
        try:
            for action in self._world.actions(seen):
                policy.q[first + action] = max(-Q_LIMIT, min(Q_LIMIT, int(values[action] * SCALE)))
        except (TypeError, ValueError, LookupError, OverflowError):
            raise ValueError(
                "values(%d) gave %s, not four finite numbers" % (seen, repr(values)[:99])
            )
