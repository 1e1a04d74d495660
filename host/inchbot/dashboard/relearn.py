"""A log holds no Q-table per step, so a replay gives the firmware's learner the same steps again.

Each result is checked against the gaits and updates in the log. At the first difference, such as
a policy from before the run that the log does not hold, the recomputing ends.
"""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

from inchbot.dashboard.wording import are_valid, learner_class
from inchbot.policy_file import from_document
from inchbot.runlog import RunLog
from inchbot.runlog.from_robot import to_record
from inchbot.runlog.records import Record, cycle_of
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.rng import Rng
from inchbot_protocol import events
from inchbot_protocol.grid import ACTIONS
from inchbot_protocol.policy import REWARD_LIMIT, SCALE, Policy
from inchbot_protocol.settings import LEARNING
from inchbot_sim.training.pretrain import finish_thinking


class Learned(NamedTuple):
    q: "array[int]"
    update: Record | None


def prior_of(log: RunLog) -> Policy:
    for record in log.of_type("prior"):
        policy = from_document(record)
        if policy.grid == log.grid:
            return policy
    return Policy(log.grid)


def relearn(log: RunLog) -> Iterator[Learned]:
    """The Q-table before the first step, and then after each."""
    header, policy = log.header, prior_of(log)
    kind = learner_class(header["learner"])
    settings = header["settings"] | {"learner": header["learner"], "seed": header.get("seed")}
    if header["mode"] != "learn" or not kind or type(settings["seed"]) is not int:
        return
    if not are_valid({name: settings.get(name) for name in LEARNING}):
        return
    learner: Learner = kind(policy, settings, Rng(settings["seed"]))
    gait: list[list[int]] = []
    update = None
    for record in [*log.records, {"type": "step"}]:
        match record:
            case {"type": "step"}:
                known = [] if policy.is_blank() else policy.gait()
                if gait != cycle_of(log.grid, known):
                    return
                finish_thinking(learner)
                yield Learned(policy.q[:], update)
                if "action" in record:
                    update = _repeat(learner, record)
            case {"type": "gait"}:
                gait = record["cycle"]
            case {"type": "update"} if record.get("q_after") != (update or {}).get("q_after"):
                return
            case {"type": "set", "name": str(name), "value": value} if are_valid({name: value}):
                settings[name] = value
            case {"type": "gap"}:
                return


def _repeat(learner: Learner, step: Record) -> Record:
    policy = learner.policy
    state, action = policy.grid.state(step["gx"], step["gy"]), ACTIONS.index(step["action"])
    slot = state * 4 + action
    if "by" not in step:
        learner.choose(state)  # draws the same random numbers
    finish_thinking(learner)
    policy.start = reached = policy.grid.target[slot]
    before, ahead = policy.q[slot], policy.q[reached * 4 + policy.best_action(reached)]
    reward = round((step["reward_mm"] + step.get("feedback_mm", 0)) * SCALE)
    if not step.get("pushed"):
        learner.observe(state, action, max(-REWARD_LIMIT, min(REWARD_LIMIT, reward)))
    finish_thinking(learner)
    numbers = [step["step"], step["t_ms"], before, ahead, policy.q[slot]]
    return to_record(policy.grid, events.UPDATE, numbers)
