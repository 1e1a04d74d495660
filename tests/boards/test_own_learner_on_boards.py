"""The user's own learner on real MicroPython and on the emulated Pico."""

from pathlib import Path

import pytest

from boards import figures
from boards.test_micropython import calibrated, steps_and_gaits
from inchbot.learner_file import read_learner
from inchbot_sim.virtual.robot import calibration
from support import ROOT

SARSA = (ROOT / "examples/sarsa.py").read_text("utf-8")
LAST = "        self.last = (state, action, reward)\n"
LINE = SARSA[: SARSA.index(LAST)].count("\n") + 1


@pytest.mark.parametrize(
    "run",
    [
        "sarsa.py --set lambda=0.7",
        "dyna_q.py --fail 0.2",
        "linear_q.py",
        "policy_gradient.py",
        "per_joint.py",
        "strokes.py",
        "q_learning.py --see gx --memory 1",
    ],
)
def test_an_example_takes_the_same_steps_as_on_the_virtual_robot(cli, stand_in, run):
    name, *options = run.split()
    learn = ("learn", "--learner", ROOT / "examples" / name, *options, "--seed", 7, "--steps", 100)
    cli(*learn, "--port", calibrated(stand_in(heap="256k")).port, "--log", "micropython.jsonl")
    cli(*learn, "--port", "sim://", "--log", "cpython.jsonl")
    assert steps_and_gaits("micropython.jsonl") == steps_and_gaits("cpython.jsonl")


@pytest.mark.parametrize(
    ("bug", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("while True: pass", "RuntimeError: one step took over 5 s"),
        ("while True: self.q.append([0] * 500)", "MemoryError"),
        ("import numpy", "a board has no module numpy"),
    ],
)
def test_a_bug_on_a_board_is_named_and_leaves_it_limp_and_reachable(cli, stand_in, bug, cause):
    board = calibrated(stand_in(heap="256k"))
    Path("my.py").write_text(SARSA.replace(LAST, f"        {bug}\n"), "utf-8")
    error = cli.error("learn", "--learner", "my.py", "--port", board.port)
    assert f"my.py, line {LINE}: {cause}" in error
    assert board.rig.pulses_us == [0, 0]
    assert cli.json("learn", "--steps", 3, "--port", board.port)["steps"] == 3


@pytest.mark.chip
@pytest.mark.usefixtures("pico_image")
def test_on_the_chip_it_learns_and_an_endless_loop_can_be_stopped():
    pico, robot = figures.booted_robot()
    robot.configure(calibration(pico.rig))
    Path("my.py").write_text(
        SARSA.replace(LAST, f"{LAST}        while len(self.traces) > 1: pass\n"), "utf-8"
    )
    robot.send_learner(read_learner(Path("my.py")).code())
    robot.start("learn", 60, own=True, seed=1)
    while robot.status()["step"] < 3:
        robot.link.wait()
    pico.advance(60)
    assert robot.status()["step"] == 3
    robot.stop()
    assert robot.status()["ending"] == "stopped"
    real_ms, estimated_ms = figures.own_step_ms(pico, "dyna_q.py").values()
    assert estimated_ms == pytest.approx(real_ms, rel=0.4)
