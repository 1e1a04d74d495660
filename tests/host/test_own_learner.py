"""`learn --learner FILE.py`, the switches that make learning harder, and `compare`."""

import csv
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest

from inchbot.learner_file import read_learner
from inchbot.learner_file.porting import refusals
from inchbot_protocol.errors import InchbotError
from inchbot_sim.bench.comparison import Band
from support import ROOT, TEXTBOOK, records

SIM = ("--port", "sim://")
EXAMPLES = ROOT / "examples"
MINE = ("learn", "--learner", "my.py", "--seed", 1, *SIM)
MANUAL = re.search(r"```python\n(.*?)```", (ROOT / "docs/own-learner.md").read_text("utf-8"), re.S)[
    1
]
LEARN = "# the reward is in millimetres\n"


def write(old="", new=""):
    """The manual's learner with one change. Returns the line of that change."""
    Path("my.py").write_text(MANUAL.replace(old, new, 1) if old else MANUAL, "utf-8")
    return MANUAL[: MANUAL.index(old)].count("\n") + 1


def in_learn(*lines):
    return write(LEARN, LEARN + "".join(f"        {line}\n" for line in lines))


def test_the_manual_s_learner_learns_a_gait_that_walk_plays_and_the_log_names(cli):
    write()
    result = cli.json(*MINE, "--steps", 700, "--set", "gamma=0,92", "--epsilon", 0.7)
    (header,) = records(result["log"], "run")
    assert header["learner"] == "my.py"
    assert header["settings"]["parameters"] == {"alpha": 1, "gamma": 0.92, "epsilon": 0.7}
    assert cli.json("walk", *SIM)["speed_mm_s"] > 40
    cli("report", result["log"], "-o", "report.html")
    assert "my.py" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["sarsa", "dyna_q", "linear_q"])
def test_the_short_examples_suit_a_board_and_learn(cli, name):
    path = EXAMPLES / f"{name}.py"
    assert len(path.read_text("utf-8").splitlines()) < 50 and not refusals(read_learner(path))
    world = ("--world", TEXTBOOK, "--seeds", 3, "--jobs", 1)
    (found,) = cli.json("compare", "--learner", path, *world)["learners"]
    assert found["quality"]["median"][-1] >= 0.75


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["1 / 0"], "ZeroDivisionError"),
        (["while True:", "    pass"], "endless"),
        (["while 1:", "    try: reward += 1", "    except: pass"], "endless"),
        (["x = [0]; [x.append(1) for _ in range(10**12)]"], "endless"),
        (["for _ in range(9999): self.q.append([0] * 10**6)"], "MemoryError"),
        (["self.learn(state, action, reward, after)"], "RecursionError"),
        (["raise SystemExit"], "SystemExit"),
        (["self.world.actions(99)"], "IndexError"),
    ],
)
def test_a_bug_is_shown_with_its_file_and_line(cli, lines, cause):
    line = in_learn(*lines) + 1
    assert re.search(f"my.py, line {line}: .*{cause}", cli.error(*MINE))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("class Learner:", "class Learner", r"line \d+: expected ':'"),
        ("class Learner:", "class Mine:", "no class Learner"),
        ("def values", "def value", "no method values"),
        ('"alpha": 1.0', '"alpha": 1 / 2', "plain values"),
        ("return random.choice(self.world.actions(state))", "return 'up'", "gave 'up'"),
        ("return self.q[state]\n", "return 0\n", "not four finite"),
        ("action, reward, after):", "action, reward):", r"line \d+: write learn"),
        ("self.world, self.p =", "self.world, self.p = x,", r"line \d+: NameError"),
    ],
)
def test_a_file_that_breaks_the_rules_is_told_which(cli, old, new, cause):
    write(old, new)
    assert re.search(f"my.py.*{cause}", cli.error(*MINE, "--steps", 20))


def test_parameters_are_checked(cli):
    write()
    assert "It declares: alpha, gamma" in cli.error(*MINE, "--set", "lambda=1", code=2)
    assert "as a number" in cli.error(*MINE, "--set", "alpha=big", code=2)
    assert "NAME=VALUE" in cli.error(*MINE, "--set", "alpha", code=2)


def test_what_micropython_lacks_is_listed_by_line():
    line = in_learn("import numpy", "random.gauss(0, 1)", "match state:", "    case 1: pass")
    found = refusals(read_learner(Path("my.py")))
    expected = [(3, "cannot read"), (1, "no module numpy"), (2, "no random.gauss")]
    for text, (offset, cause) in zip(found, expected, strict=True):
        assert f"line {line + offset}:" in text and cause in text


def test_metering_changes_neither_results_nor_line_numbers():
    in_learn(
        "from random import (choice as pick,",
        "    randint)",
        "é = 'ü'; total = sum(i * j for i in range(3) for j in range(i, 4))",
        "for a, b in (1, 2), (3, 4): total += a * b",
        "while total < 40 or False: total += 7",
        "else: self.total = total",
    )
    learner = read_learner(Path("my.py"))
    source = learner.code()["source"]
    assert source.count("\n") == learner.source.count("\n")
    totals = []
    for text in (source, learner.source):
        names = {"_spend": bool, "_loop": lambda items, _: items, "_random": __import__("random")}
        exec(text, names)
        made = names["Learner"].__new__(names["Learner"])
        with pytest.raises(AttributeError):
            made.learn(0, 0, 0, 0)
        totals.append(made.total)
    assert totals == [44, 44]


def test_computing_costs_the_virtual_robot_time(cli):
    dyna = ("learn", "--learner", EXAMPLES / "dyna_q.py", "--steps", 10, "--seed", 1, *SIM)
    few, many = (cli.json(*dyna, "--set", f"planning={n}")["seconds"] for n in (0, 5000))
    assert 15 < many - few < 30


def test_only_a_host_can_give_a_robot_code_to_run(robot):
    write()
    robot.send_learner(read_learner(Path("my.py")).code())
    robot.start("learn", 1, own=True)
    robot.stop()
    with pytest.raises(InchbotError, match="no learner of yours"):
        robot.start("learn", 1, own=True)


def test_moves_fail_by_chance_and_q_learning_meets_them(cli):
    port = ("--port", f"sim://?table={TEXTBOOK}")
    options = ("--learner", "q", "--alpha", 0.15, "--epsilon", 1, "--steps", 6000, "--seed", 2)
    steps = records(cli.json("learn", *options, "--fail", 0.3, *port)["log"], "step")
    failed = [pair for pair in pairwise(steps) if pair[0].get("failed")]
    assert len(failed) / len(steps) == pytest.approx(0.3, abs=0.02)
    assert all((a["gx"], a["gy"], a["reward_mm"]) == (b["gx"], b["gy"], 0) for a, b in failed)
    cli("download", "q.json", *port)
    exact = cli.json("solve", TEXTBOOK, "--fail", 0.3)["values"][0][2]
    learned = max(json.loads(Path("q.json").read_text())["q"][0][2]) / 1000
    assert learned == pytest.approx(exact, rel=0.15)


def test_a_run_that_bumps_into_the_edge_can_be_read_back(cli):
    write()
    log = cli.json(*MINE, "--see", "gx", "--memory", 1, "--steps", 60)["log"]
    assert any(step.get("failed") for step in records(log, "step"))
    assert cli.json("report", log)["runs"][0]["steps"] == 60
    assert cli.json("train", "--from-log", log)["differences"]


def test_a_failed_learner_leaves_its_error_in_the_log_and_a_backup_of_the_table(cli):
    cli("learn", "--steps", 9, *SIM)
    in_learn("1 / 0")
    assert "Kept the old policy" in cli(*MINE, "--log", "run.jsonl", code=1).stderr
    assert "ZeroDivisionError" in records("run.jsonl", "end")[0]["error"]


def test_a_built_in_learner_cannot_have_its_state_hidden(cli):
    assert "q_learning.py" in cli.error("learn", "--see", "gx", *SIM, code=2)


def test_compare_gives_every_combination_as_a_plot_and_figures(cli):
    Path("=my.py").write_text(MANUAL, "utf-8")
    arguments = ["compare", "--learner", "fast", "--learner", "=my.py", "--seeds", 3, "--steps", 60]
    result = cli.json(*arguments, "--set", "alpha=1", "--set", "alpha=0.5", "--jobs", 1)
    names = [each["name"] for each in result["learners"]]
    assert names == ["fast", "=my.py alpha=1", "=my.py alpha=0.5"]
    assert result["learners"][0]["quality"]["median"][-1] > 0.85
    assert Path(result["plot"]).read_bytes().startswith(b"\x89PNG")
    assert json.loads(Path(result["json"]).read_text())["learners"] == result["learners"]
    rows = list(csv.DictReader(Path(result["csv"]).read_text().splitlines()))
    assert len(rows) == 3 * 61 and not rows[-1]["learner"].startswith("=")
    assert cli.json(*arguments, "--jobs", 2)["learners"][0] == result["learners"][0]


def test_compare_shows_what_learn_does_with_the_same_seed(cli):
    run = ("--learner", EXAMPLES / "sarsa.py", "--steps", 80, "--seed", 4)
    (found,) = cli.json("compare", *run, "--seeds", 1, "--world", TEXTBOOK)["learners"]
    learned = cli.json("learn", *run, "--port", f"sim://?table={TEXTBOOK}&seed=4")
    assert found["distance_mm"]["median"][-1] == learned["distance_mm"]


def test_a_band_is_the_confidence_interval_of_a_median():
    assert Band.of([[rank] for rank in range(1, 31)]) == Band([10], [15.5], [21])


def test_compare_refuses_what_it_cannot_do(cli):
    assert "None of these" in cli.error("compare", "--set", "lambda=1", code=2)
    assert "Split it up" in cli.error("compare", "--seeds", 9999, "--steps", 99_999, code=2)
    in_learn("1 / 0")
    assert "my.py, line" in cli.error("compare", "--learner", "my.py")
