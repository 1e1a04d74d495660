"""The last update in words and numbers, as each learner really made it."""

from typing import Any

from inchbot.runlog.records import Record
from inchbot_firmware import learners
from inchbot_firmware.learners.fast.learner import FastLearner
from inchbot_firmware.learners.qlearning import QLearner
from inchbot_firmware.learners.textbook import TextbookLearner
from inchbot_firmware.learners.valueiteration import Ravensburg
from inchbot_firmware.platform import load
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.settings import check_values

NO_LEARNING = "Nothing is learned in this run."
_FAST_RULE = (
    "A reward model learns r. A surprise must repeat.\n"
    "Planning sets Q(s,a) = model − gain + max Q(s',·)"
)
_STEERED = {"person": "Driven by hand", "leash": "Leash: walking back"}


def learner_class(name: str) -> Any:
    entry = learners.LEARNERS.get(name)
    return entry and load(learners.__name__, entry)


def settings_used(name: str) -> list[str]:
    """Which of γ, α and ε this learner reads."""
    kind = learner_class(name)
    if not issubclass(kind, TextbookLearner):
        return []
    return [name for name in ADJUSTABLE if name != "alpha" or not issubclass(kind, Ravensburg)]


def are_valid(settings: dict[str, Any]) -> bool:
    """A log may have been edited."""
    try:
        check_values(settings)
    except InchbotError:
        return False
    return True


def describe_step(
    learner: str, settings: dict[str, Any], step: Record, update: Record | None, tries: int
) -> dict[str, Any]:
    measured, feedback = step["reward_mm"], step.get("feedback_mm", 0)
    reward = measured + feedback
    earned = f"r = {_plain(reward)} mm"
    if feedback:
        earned = f"r = {_plain(measured)} + {_term(feedback)} by hand = {_plain(reward)} mm"
    who = _STEERED.get(str(step.get("by")), f"Step {step['step']}")
    move = f"{who}: {step['action']} from ({step['gx']}, {step['gy']}), {earned}"
    values = [(update or {}).get(name) for name in ("q_before", "q_next", "q_after")]
    numbers = [value for value in values if isinstance(value, float)]
    if not learner:
        return {"move": move, "rule": NO_LEARNING, "numbers": ""}
    if step.get("pushed"):
        return {"move": move, "rule": "The robot was pushed, so it learns nothing.", "numbers": ""}
    if len(numbers) < 3 or not are_valid(settings):
        return {"move": move, "rule": "The numbers of this update are not known.", "numbers": ""}
    rule, filled = _equation(learner, settings, reward, tries, *numbers)
    return {"move": move, "rule": rule, "numbers": filled}


def _equation(
    learner: str,
    settings: dict[str, Any],
    reward: float,
    tries: int,
    before: float,
    ahead: float,
    after: float,
) -> tuple[str, str]:
    kind = learner_class(learner)
    if not (kind and issubclass(kind, QLearner | Ravensburg)):
        rule = _FAST_RULE if kind is FastLearner else "The learner's own rule"
        return rule, f"Q(s,a): {_plain(before)} → {_plain(after)}"
    gamma = (kind.GAMMA if settings["gamma"] < 0 else settings["gamma"]) / 1000
    if issubclass(kind, QLearner):
        alpha = f"{settings['alpha'] / 1000:g}" if settings["alpha"] else f"1/{tries}"
        error = f"{_plain(reward)} + {gamma:g}·{_term(ahead)} − {_term(before)}"
        return (
            "Q(s,a) ← Q(s,a) + α·[r + γ·max Q(s',·) − Q(s,a)]",
            f"{_plain(after)} ← {_plain(before)} + {alpha}·[{error}]",
        )
    # V(s') changes in the sweeps, so `ahead`, which was read before them, is not the one used.
    value = _term((after - reward) / gamma) if gamma else "V(s')"
    sweeps = "1 sweep" if kind.SWEEPS == 1 else f"{kind.SWEEPS} sweeps"
    return (
        f"Store r, make {sweeps} of V, then Q(s,a) ← r + γ·V(s')",
        f"{_plain(after)} ← {_plain(reward)} + {gamma:g}·{value}",
    )


def _plain(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def _term(value: float) -> str:
    text = _plain(value)
    return f"({text})" if text.startswith("−") else text
