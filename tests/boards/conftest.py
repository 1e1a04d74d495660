import sys

import pytest

from boards import interpreter
from inchbot_sim.bodies.build import Build
from inchbot_sim.virtual.robot import physics_rig


def _or_skip(find):
    try:
        return find()
    except interpreter.Unavailable as reason:
        pytest.skip(str(reason))


@pytest.fixture
def micropython():
    """The path of real MicroPython."""
    _or_skip(interpreter.require_machine_code)
    return _or_skip(interpreter.find_micropython)


@pytest.fixture
def pico_image(micropython):
    from boards.emulator import find_image

    return _or_skip(find_image)


@pytest.fixture
def rig():
    return physics_rig("fast", Build(), "desk")


@pytest.fixture
def stand_in(micropython, rig, tmp_path):
    """Makes boards, which are still switched off."""
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals.")
    from boards.stand_in import StandIn

    boards = []

    def make(**options):
        boards.append(StandIn(tmp_path / f"board-{len(boards)}", rig, **options))
        return boards[-1]

    yield make
    for board in boards:
        board.close()
