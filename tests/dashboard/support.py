"""A dashboard in this process, a robot at the end of a cable, and a browser."""

import contextlib
import json
import shutil
import socket
import threading
import time
from pathlib import Path

from inchbot.client import connect
from inchbot.dashboard.live import Live
from inchbot.dashboard.replay import Replay
from inchbot.dashboard.scene import new_board
from inchbot.dashboard.server import LOOPBACK, address_of, serve
from inchbot_sim.bodies.build import Build
from inchbot_sim.virtual.robot import VirtualRobot, physics_rig

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def part(board, name):
    return json.loads(board.parts[name])


def logs():
    """Oldest first."""
    return sorted(Path("runs").glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)


class Dashboard:
    def __init__(self, port="sim://", replay=None, http_port=0, seconds=5400):
        self.board = new_board()
        self.robot = port and connect(port)
        desks = [Replay(self.board, replay)]
        if self.robot:
            desks.append(Live(self.board, self.robot, port, seconds, None))
        listener = socket.create_server((LOOPBACK, http_port))
        self.url, self.http_port = address_of(listener), listener.getsockname()[1]
        self._closing = threading.Event()
        self._thread = threading.Thread(
            target=serve, args=(listener, self.board, desks, self._closing)
        )
        self._thread.start()

    def close(self):
        self._closing.set()
        self._thread.join()
        if self.robot:
            self.robot.close()


class Cable:
    """A virtual robot behind a socket, so the host has no more hold on it than on a real one."""

    def __init__(self, flash):
        flash.mkdir()
        self.virtual = VirtualRobot(physics_rig("fast", Build(), "desk"), flash)
        self.plugged = True
        self._listener = socket.create_server((LOOPBACK, 0))
        self._listener.setblocking(False)
        self.port = f"socket://{LOOPBACK}:{self._listener.getsockname()[1]}"
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    @property
    def inside(self):
        return self.virtual.firmware.robot

    def _run(self):
        host, wire = None, self.virtual.wire
        while not self._closing.wait(0.003):
            self.virtual.advance(10)
            with contextlib.suppress(OSError):
                host = host or self._listener.accept()[0]
                host.setblocking(False)
                if self.plugged and (request := host.recv(4096)):
                    wire.to_robot += request
                    self.virtual.serve()
                    host.sendall(wire.to_host)
                    wire.to_host.clear()
                else:
                    host = host.close()
        for end in filter(None, (host, self._listener)):
            end.close()

    def close(self):
        self._closing.set()
        self._thread.join()
