"""What the learning loop asks of a learner."""

from inchbot_firmware.rng import Rng
from inchbot_protocol import events
from inchbot_protocol.policy import Policy, clamp_reward
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    T = TypeVar("T")


class Learner:
    """One step is: think until done, choose, think during the move, observe.

    A learner is made for each run and resumes from the policy alone, whoever wrote it. Whenever
    it has finished thinking, `policy.gait()` is the gait it would walk, so `policy.start` need
    not be where the arm is. Rewards are micrometres.
    """

    SETTINGS: "tuple[str, ...]" = ()  # those that it reads

    def __init__(self, policy: Policy, settings: Settings, rng: Rng) -> None:
        self.policy = policy
        self.settings = settings  # the host may change values in it between steps
        self.rng = rng
        self.changes_noticed = 0  # times it concluded that the world has changed

    def choose(self, state: int) -> int:
        """The action to try next."""
        raise NotImplementedError

    def observe(self, state: int, action: int, reward: int) -> None:
        """This move has earned this. A person or the leash may have steered it instead.

        A move during which the robot was pushed is not observed.
        """
        raise NotImplementedError

    def observe_failure(self, state: int, action: int) -> None:
        """This move has stayed put and earned nothing. A model of moves that work ignores it."""

    def think(self) -> bool:
        """Do one slice of planning, at most 7 ms on an RP2040. False if there was none to do."""
        return False

    def finish_thinking(self) -> "Generator[None, None, None]":
        """Yields after each slice, so that the robot's tick can go on."""
        while self.think():
            yield

    def learn(
        self, state: int, action: int, reward: "int | None", failed: bool = False
    ) -> "Generator[None, None, events.Update]":
        """Take in a move that has been made, and think. Its reward is None if it was pushed."""
        policy = self.policy
        slot = policy.grid.slot(state, action)
        policy.start = state if failed else policy.grid.target[slot]
        q_before, q_next = policy.q[slot], policy.value(policy.start)
        if failed:
            self.observe_failure(state, action)
        elif reward is not None:
            self.observe(state, action, clamp_reward(reward))
        yield from self.finish_thinking()
        return events.Update(q_before, q_next, policy.q[slot])


def at_once(work: "Generator[None, None, T]") -> "T":
    """The result of work that a robot would spread over ticks, for use away from one."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result
