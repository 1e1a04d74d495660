"""Measures the firmware on the emulated RP2040. In tests/, run `python -m boards.figures`."""

import json
from itertools import pairwise, takewhile
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from boards.emulator import Pico, filesystem, robot_files
from boards.interpreter import ON_BOARD
from boards.ports import DirectPort, connect_directly
from inchbot.client import connect
from inchbot.learner_file import read_learner
from inchbot.transport.serial_port import BAUD
from inchbot_protocol.grid import ACTIONS
from inchbot_sim.bodies.build import Build
from inchbot_sim.virtual.robot import calibration, physics_rig
from support import ROOT

SEED = 1


def booted_robot(quadrature=False):
    rig = physics_rig("fast", Build(), "desk")
    pico = Pico(rig, filesystem(robot_files()), quadrature=quadrature)
    return pico, connect_directly(pico)


def virtual_run(side, steps):
    """The step records and the policy of the same run on the virtual robot."""
    with TemporaryDirectory() as folder, connect(f"sim://?flash={Path(folder)}") as robot:
        robot.configure({"nx": side, "ny": side})
        robot.start("learn", 600, steps=steps, seed=SEED)
        return [each for each in robot.feed() if each["type"] == "step"], robot.download()


def watch(pico, robot, enough, kind="step"):
    """Poll as a busy host does, then stop the robot in mid-move."""
    feed, steps = robot.feed(), []
    while not (enough(steps) or feed.finished):
        steps += [record for record in feed.poll() if record["type"] == kind]
        if len(pico.angle_reads) % 4 == 0:
            robot.q_values() if robot.grid.states <= 25 else robot.status()
        feed.wait()
    ticks = [when for when in pico.angle_reads if when >= pico.pulses[1][0][0]]
    heap = robot.link.request("heap")
    robot.link.wait()
    robot.status()  # the worst moment to ask is just after the robot has read its port
    asked = pico.now
    robot.link.request("stop")
    answered = pico.now
    robot.stop()
    robot.refresh()
    assert robot.status()["ending"] == "stopped", robot.about["problems"]
    last_pulse = max(pulses[-1][0] for pulses in pico.pulses)
    return steps, {
        "longest tick, ms": max(later - earlier for earlier, later in pairwise(ticks)),
        "stop, ms": max(last_pulse, answered) - asked,
        "memory, kB": heap / 1000,
    }


def learning(pico, robot, side, count):
    robot.configure(calibration(pico.rig) | {"nx": side, "ny": side})
    pico.forget_pulses()
    robot.start("learn", 600, seed=SEED)
    steps, figures = watch(pico, robot, lambda steps: len(steps) >= count)
    virtual = virtual_run(side, count)[0]
    # The encoder's noise differs, so the two runs part ways after some steps.
    both = zip(steps, virtual, strict=False)
    *_, (on_chip, twin) = takewhile(lambda pair: pair[0]["action"] == pair[1]["action"], both)
    return figures | {
        "the same step takes longer by, ms": (on_chip["t_ms"] - twin["t_ms"]) / twin["step"],
        "step, ms": steps[count - 1]["t_ms"] / count,
        "step on the virtual robot, ms": virtual[-1]["t_ms"] / count,
    }


def sprinting(pico, robot, side, trials):
    robot.configure(calibration(pico.rig) | {"nx": side, "ny": side})
    pico.forget_pulses()
    robot.start("sprint", 30, seed=SEED, fresh=1, leash_mm=0)
    timed, figures = watch(pico, robot, lambda timed: len(timed) >= trials, "trial")
    return figures | {"best stride, mm/s": timed[-1]["best_mm_s"]}


def counting_edges(pico, robot, count):
    robot.configure(calibration(pico.rig) | {"encoder": "quadrature"})
    start = pico.rig.wheel_counts()
    robot.start("learn", 600, steps=count, seed=SEED)
    end = list(robot.feed())[-1]
    return {
        "counted, mm": end["x_mm"],
        "turned, mm": (pico.rig.wheel_counts() - start) * 1000 / robot.settings.counts_per_m,
        "lost edges": robot.sense()["encoder"]["lost_edges"],
    }


def moving(pico, robot, mode, ms):
    pico.forget_pulses()
    robot.start(mode, 600)
    end = pico.now + ms
    return watch(pico, robot, lambda _: pico.now >= end)[1]


def uploading(pico, robot):
    """The chip's time, plus the time that every byte would spend on a UART."""
    port, policy = robot.link.port, virtual_run(5, 60)[1]
    assert isinstance(port, DirectPort)

    def clock():
        return pico.now + port.bytes_carried * 10 / BAUD * 1000

    start = clock()
    robot.greet()
    robot.download()
    backed_up = clock()
    robot.upload(policy)
    return {"upload, ms": clock() - backed_up, "with handshake and backup, ms": clock() - start}


def planning(pico, side, count):
    """Ends the firmware. Raises if the learner allocates."""
    steps = [
        (
            step["gy"] * side + step["gx"],
            ACTIONS.index(step["action"]),
            round(step["reward_mm"] * 1e3),
        )
        for step in virtual_run(side, count)[0]
    ]
    call = f"replay({side}, {steps})"
    output = pico.run_python((ON_BOARD / "time_learner.py").read_text() + call, 60_000)
    longest_slice, *spent = (us / 1000 for us in json.loads(output))
    return {
        "planning a step, mean ms": mean(spent),
        "planning a step, most ms": max(spent),
        "longest slice, ms": longest_slice,
    }


def own_step_ms(pico, name, **parameters):
    """Ends the firmware. What an example's `learn` takes, and what the virtual robot counts."""
    code = read_learner(ROOT / "examples" / name).code(parameters)
    script = (ON_BOARD / "time_own_learner.py").read_text() + f"replay({code!r}, 3)"
    real_us, estimated_us = json.loads(pico.run_python(script, 60_000))
    return {f"{name}, ms": real_us / 1000, "  estimated, ms": estimated_us / 1000}


def show(title, figures):
    print(title)
    for name, value in figures.items():
        print(f"  {name:<32}{value:8.1f}", flush=True)


def main():
    pico, robot = booted_robot()
    show("Idle", {"start-up, ms": pico.now, "memory, kB": robot.link.request("heap") / 1000})
    show("Learning 5x5, 20 steps", learning(pico, robot, 5, 20))
    show("Uploading 5x5", uploading(pico, robot))
    show("Walking, 2 s", moving(pico, robot, "walk", 2000))
    show("Tuning, 5 s", moving(pico, robot, "tune", 5000))
    show("The learner alone, 5x5, 40 steps", planning(pico, 5, 40))
    show("Sprinting 5x5, 20 trials", sprinting(*booted_robot(), 5, 20))
    pico, robot = booted_robot()
    show("Learning 16x16, 6 steps", learning(pico, robot, 16, 6))
    show("The learner alone, 16x16, 6 steps", planning(pico, 16, 6))
    for name in ("sarsa.py", "dyna_q.py", "linear_q.py"):
        show("A step of one's own learner, 5x5", own_step_ms(pico, name))
    show("Quadrature encoder, 8 steps", counting_edges(*booted_robot(quadrature=True), 8))


if __name__ == "__main__":
    main()
