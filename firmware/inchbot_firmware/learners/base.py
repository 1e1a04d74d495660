"""What the learning loop asks of a learner."""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr16, ptr32
from inchbot_firmware.rng import Rng
from inchbot_protocol import events
from inchbot_protocol.policy import Policy, clamp_reward
from inchbot_protocol.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    T = TypeVar("T")

# Viper reads words without their sign. (word & _BITS) ^ _SIGN is the value plus _SIGN.
_BITS = const(0x3FFFFFFF)
_SIGN = const(0x20000000)
_LOSS = const(1 << 20)  # more than any move loses


class Learner:
    """One step is: think until done, choose, think during the move, observe.

    A learner is made for each run and resumes from the policy alone, whoever wrote it. Whenever
    it has finished thinking, `policy.gait()` is the gait it would walk. Rewards are micrometres.
    """

    SETTINGS: "tuple[str, ...]" = ()  # those that it reads

    def __init__(self, policy: Policy, settings: Settings, rng: Rng) -> None:
        self.policy = policy
        self.settings = settings  # the host may change values in it between steps
        self.rng = rng
        self.changes_noticed = 0  # times it concluded that the world has changed
        self._marks = array("H", bytes(4 * policy.grid.states))
        self._start_due = False

    def choose(self, state: int) -> int:
        """The action to try next."""
        raise NotImplementedError

    def observe(self, state: int, action: int, reward: int) -> None:
        """This move has earned this. A person or the leash may have steered it instead.

        A move during which the robot was pushed is not observed.
        """
        raise NotImplementedError

    def think(self) -> bool:
        """Do one slice of planning, at most 7 ms on an RP2040. False if there was none to do."""
        return False

    def finish_thinking(self) -> "Generator[None, None, None]":
        """Yields after each slice, so that the robot's tick can go on."""
        while self.think():
            yield
        if self._start_due:
            self._start_due = False
            self.start_on_best_cycle(self.policy.start)

    def learn(
        self, state: int, action: int, reward: "int | None"
    ) -> "Generator[None, None, events.Update]":
        """Take in a move that has been made, and think. Its reward is None if it was pushed."""
        policy = self.policy
        slot = policy.grid.slot(state, action)
        policy.start = policy.grid.target[slot]
        q_before, q_next = policy.q[slot], policy.value(policy.start)
        if reward is not None:
            self.observe(state, action, clamp_reward(reward))
        self._start_due = True
        yield from self.finish_thinking()
        return events.Update(q_before, q_next, policy.q[slot])

    @micropython.viper
    def start_on_best_cycle(self, start: int):  # type: ignore[no-untyped-def]
        """Make `policy.start` lead to the greedy cycle with the best mean reward.

        It stays at `start`, where the arm is, only if that state does.
        """
        policy = self.policy
        q, reward, target = ptr32(policy.q), ptr32(policy.reward), ptr16(policy.grid.target)
        states, marks = int(policy.grid.states), ptr16(self._marks)
        for state in range(states):
            marks[state] = 0
        best = -1
        for walk in range(states + 1):
            first = state = walk - 1 if walk else start
            while marks[state] == 0:
                marks[state] = walk + 1
                most = -1
                for slot in range(state * 4, state * 4 + 4):
                    if (target[slot] & 0xFFFF) < states and (q[slot] & _BITS) ^ _SIGN > most:
                        most = (q[slot] & _BITS) ^ _SIGN
                        marks[states + state] = slot  # the second half holds the greedy moves
                state = target[marks[states + state]]
            if marks[state] == walk + 1:  # the walk met itself: a cycle not seen before
                anchor = state
                total = moves = 0
                while moves == 0 or state != anchor:
                    slot = marks[states + state]
                    total += (reward[slot] + _LOSS) & _BITS
                    moves += 1
                    state = target[slot]
                if total // moves > best:
                    best = total // moves
                    start = anchor if walk else first
        policy.start = start


def at_once(work: "Generator[None, None, T]") -> "T":
    """The result of work that a robot would spread over ticks, for use away from one."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result
