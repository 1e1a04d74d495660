"""`sim://?body=FILE.py`, and rough builds."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from inchbot_sim.bodies.build import Build
from inchbot_sim.builds import PHYSICS, make_body
from inchbot_sim.virtual.sensor import RoughSensor
from support import ROOT

EXAMPLE = ROOT / "examples/my_body.py"
PORT = ("--port", "sim://?body=body.py")


def test_a_body_of_ones_own_is_calibrated_learned_on_and_walked(cli):
    port = ("--port", f"sim://?body={EXAMPLE}&seed=3")
    settings = cli.json("config", "grid=4x4", *port)
    assert (settings["gx_first_us"], settings["counts_per_m"]) == (1200, 21730)
    assert cli.json("learn", "--sprint", "--seed", 1, *port)["best_mm_s"] > 100
    assert cli.json("walk", "--seconds", 3, *port)["speed_mm_s"] > 100
    assert "SDA" in cli.error("walk", "--port", f"{port[1]}&fault=no-encoder")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def make_body", "def other", "make_body"),
        ("def make_body(seed):", "def make_body(seed)", "SyntaxError"),
        ("wheel_radius_mm = 30", "", "wheel_radius_mm"),
        ("(1200,", "(12,", "limits_us is .12,"),
        ("= 30\n", "= 0.03\n", "wheel_radius_mm is 0.03"),
        ("self.wheel_turns +=", "self.wheel_turns += 1 / 0 +", r"line \d+ failed with ZeroDiv"),
        ("self.wheel_turns +=", "self.wheel_turns += math.nan +", "wheel_turns is nan"),
    ],
)
def test_a_mistake_in_the_file_is_named(cli, old, new, cause):
    Path("body.py").write_text(EXAMPLE.read_text().replace(old, new))
    assert re.search(f"body.py.*{cause}", cli.error("learn", "--seed", 1, *PORT))


def test_a_default_learn_copes_with_a_body_whose_gx_never_turns_the_wheel(cli):
    Path("body.py").write_text(f"print('hello')\n{EXAMPLE.read_text()}")
    assert cli.json("learn", "--seed", 1, *PORT)["reason"] == "time"
    assert cli.json("walk", "--seconds", 3, *PORT)["speed_mm_s"] > 80


def test_a_body_excludes_the_other_worlds(cli):
    assert "has no surface" in cli.error("stop", "--port", "sim://?body=a.py&surface=wood")
    assert "No such file" in cli.error("stop", *PORT)


@pytest.mark.parametrize("physics", PHYSICS)
def test_a_late_servo_makes_the_same_move_later(physics):
    prompt, late = (make_body(physics, Build(delay_ms=ms), "desk") for ms in (0, 40))
    for body, ms in ((prompt, 60), (late, 100)):
        body.advance(400, 1500, 1778)
        body.advance(ms, 1800, 1778)
    assert late.pose().gx_deg == pytest.approx(prompt.pose().gx_deg, abs=0.05)


@pytest.mark.parametrize("physics", PHYSICS)
def test_a_springy_cable_draws_a_robot_on_a_castor_back(physics):
    gained = []
    for spring_n in (0, 0.2):
        body = make_body(physics, Build(skid_friction=0.03, cable_spring_n=spring_n), "desk")
        for pulses in [(1855, 1778), (1855, 1222), (1145, 1222), (1145, 1778)] * 3:
            body.advance(400, *pulses)
        gained.append(body.pose().x_mm)
    assert gained[1] < gained[0] - 30


def test_a_rough_sensor_is_coarse_and_counts_some_movements_backwards():
    sensor = RoughSensor(Build(encoder_counts=48, wrong_sign_share=0.06), seed=0)
    readings = [sensor.read(200, turn) for turn in range(2001)]
    assert sum(after < before for before, after in pairwise(readings)) == pytest.approx(120, abs=30)
    assert RoughSensor(Build(encoder_counts=48), seed=0).read(10, 0.03) == 1 / 48
