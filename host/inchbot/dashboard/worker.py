"""A worker has a thread of its own, takes orders from a queue and posts to the outbox."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from inchbot.dashboard.messages.orders import Order
from inchbot.dashboard.messages.outbox import Outbox
from inchbot_protocol.errors import InchbotError

FRAME_SECONDS = 1 / 30
GRID_SECONDS = 0.1  # the least time between two posts of a grid, which is costly to draw
_MOST_WAITING_ORDERS = 200


class Worker:
    def __init__(self, outbox: Outbox) -> None:
        self.outbox = outbox
        self._orders: deque[Order] = deque()

    def takes(self, order: Order) -> bool:
        raise NotImplementedError

    def obey(self, order: Order) -> None:
        raise NotImplementedError

    def work(self) -> None:
        """Called once a frame, after the orders."""
        raise NotImplementedError

    def close(self) -> None:
        """The server is ending."""

    def submit(self, order: Order) -> None:
        """Called, like `takes`, from the server's thread."""
        if len(self._orders) >= _MOST_WAITING_ORDERS:
            raise InchbotError("Too many orders are waiting. Try again in a moment.")
        self._orders.append(order)

    def attempt(self, job: Callable[[], None]) -> None:
        """Do the job, and show on the page any failure that the user can mend."""
        try:
            job()
        except InchbotError as error:
            self.outbox.tell(str(error), problem=True)
        except OSError as error:
            advice = "Check the folder's permissions and the free space."
            text = f"Cannot use {error.filename}: {error.strerror}. {advice}"
            self.outbox.tell(text, problem=True)

    def run(self, closing: threading.Event) -> None:
        try:
            while not closing.is_set():
                next_frame = time.monotonic() + FRAME_SECONDS
                for _ in range(len(self._orders)):
                    try:
                        order = self._orders.popleft()
                    except IndexError:  # the rest were cancelled meanwhile
                        break
                    self.attempt(partial(self.obey, order))
                self.attempt(self.work)
                closing.wait(max(0.001, next_frame - time.monotonic()))
        finally:
            closing.set()  # a worker that fails takes the server down, and so stops the robot
            self.close()


class Stopwatch:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def lap_ms(self) -> float:
        """Since the last lap, but never long: a suspended laptop does not catch up."""
        before, self._last = self._last, time.monotonic()
        return min(250.0, 1000 * (self._last - before))
