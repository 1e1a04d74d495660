"""Two ways for a host to reach a board whose time is not the wall clock's."""

import os
import random
import select
import threading
import time
from contextlib import contextmanager
from unittest import mock

from inchbot.client import Robot
from inchbot.transport.serial_port import READ_SECONDS


class DirectPort:
    """Stands in for pyserial. Waiting for a byte is what lets the board's time pass."""

    name = "the emulated board"

    def __init__(self, board):
        self.board = board
        self.bytes_carried = 0

    @property
    def in_waiting(self):
        return len(self.board.to_host)

    def write(self, data):
        self.bytes_carried += len(data)
        self.board.send(data)

    def read(self, size):
        waiting = self.board.to_host
        if not waiting:
            self.board.advance(READ_SECONDS * 1000, until_output=True)
        data = bytes(waiting[:size])
        del waiting[:size]
        self.bytes_carried += len(data)
        return data

    def close(self):
        """The board runs on."""


def connect_directly(board):
    # The length of a sequence number shifts the chip's timing, so it is seeded too.
    with (
        mock.patch("inchbot.client.open_port", lambda _: DirectPort(board)),
        mock.patch("random.SystemRandom", lambda: random.Random(0)),
    ):
        return Robot("")


@contextmanager
def pseudo_terminal(pico):
    """A serial port for other programs. The chip runs meanwhile, slower than the wall clock."""
    import tty

    far_end, near_end = os.openpty()
    tty.setraw(near_end)
    done = threading.Event()

    def pump():
        while not done.is_set():
            start = time.monotonic()
            pico.advance(5, until_output=True)
            sent = os.write(far_end, pico.to_host)
            del pico.to_host[:sent]
            spare = 0 if sent else max(0, start + 0.02 - time.monotonic())
            if select.select([far_end], [], [], spare)[0]:
                pico.send(os.read(far_end, 4096))

    thread = threading.Thread(target=pump)
    thread.start()
    try:
        yield os.ttyname(near_end)
    finally:
        done.set()
        thread.join()
        os.close(far_end)
        os.close(near_end)
