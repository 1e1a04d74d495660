"""What learning and manual runs share."""

from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.persistence.memory import Memory
from inchbot_firmware.run import EndRun, Run
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS
from inchbot_protocol.policy import clamp_reward
from inchbot_protocol.settings import RunSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def whole_number(value: int, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise InchbotError("Give a whole number from %d to %d." % (low, high))
    return value


class Stepping(Run):
    """A run made of moves that each end at rest, and so have a reward."""

    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        super().__init__(parts, memory, settings)
        self.order: Iterator[None] | None = None
        self.mark = 0  # the count up to which distance has been credited

    def has_orders(self) -> bool:
        return self.order is not None

    def accept(self, order: "Iterator[None]") -> None:
        if self.order is not None or not self.waiting:
            raise InchbotError("The robot is still moving. Pause it and wait, then try again.")
        self.order = order
        self.waiting = False

    def take_reward(self) -> int:
        counts, self.mark = self.wheel.counts - self.mark, self.wheel.counts
        return clamp_reward(self.wheel.distance(counts, 1000))

    def check_action(self, action: int) -> int:
        if self.grid.after(self.state, whole_number(action, 0, 3)) < 0:
            raise InchbotError("'%s' would leave the grid. Choose another move." % ACTIONS[action])
        return action

    def check_steps(self) -> None:
        if self.step >= self.settings.steps > 0:
            raise EndRun("steps")
