"""Every command of the course. Its comparisons run on fewer seeds than the handouts ask for."""

import runpy
import shutil
from pathlib import Path

from click.testing import CliRunner

import lab


def results(page, shorten):
    if page != "lab-2.md":
        shutil.copy(lab.ROOT / "examples/q_learning.py", "my_q_learning.py")
    return [result for _, result in lab.run_handout(page, 1, shorten)]


def three_seeds(arguments):
    return ["--seeds", 3, "--jobs", 1]


def area(learner):
    """Its mean quality over the run."""
    return sum(learner["quality"]["median"]) / len(learner["quality"]["median"])


def late(learner):
    return sum(learner["quality"]["median"][-50:]) / 50


def test_week_1_gives_the_instructors_results():
    for (command, figure), (low, high) in zip(
        lab.run_handout("lab.md", 1), lab.expected(), strict=True
    ):
        slack = 0.005 + (high - low) / 5
        assert low - slack <= figure <= high + slack, (
            f"{command} gave {figure}. Measure the ranges again: python tests/lab.py 20"
        )


def test_week_2_shows_that_traces_and_planning_save_steps():
    def shorten(arguments):  # it takes all 30 seeds to show what traces gain
        return ["--jobs", 1] if "lambda=0.7" in arguments else three_seeds(arguments)

    _, walked, (no_traces, traces), (no_planning, planning), *_ = results("lab-2.md", shorten)
    assert walked > 30
    assert area(traces) > area(no_traces) and area(planning) > area(no_planning)


def test_week_3_shows_that_failures_need_averaging_and_hidden_state_memory():
    _, _, (hasty, patient), views, _, walked, earned = results("lab-3.md", three_seeds)
    assert late(patient) > late(hasty)
    seeing, _, blind, remembering = map(late, views)
    assert blind < 0.1 and min(seeing, remembering) > 0.6
    assert walked > 20 and earned[0] < 1 < earned[1]


def test_week_4_runs_and_shows_that_large_steps_spoil_a_policy_gradient():
    def shorten(arguments):
        return ["--seeds", 1, "--steps", 60] if "--grid" in arguments else three_seeds(arguments)

    _, walked, growth, (careful, hasty) = results("lab-4.md", shorten)
    assert walked > 30 and len(growth) == 12
    assert late(careful) > late(hasty)


def test_the_self_check_names_the_first_wrong_step():
    answer = (lab.ROOT / "examples/sarsa.py").read_text("utf-8")
    Path("my_sarsa.py").write_text(
        answer.replace('p["gamma"] * p["lambda"]', 'p["lambda"]'), "utf-8"
    )
    homework = runpy.run_path(str(lab.ROOT / "examples/homework.py"))["main"]
    result = CliRunner().invoke(homework, ["check", "sarsa"])
    assert result.exit_code == 1 and "should then be" in result.output


def test_the_unfinished_starter_says_what_to_do():
    starter = runpy.run_path(str(lab.ROOT / "examples/lab.py"))["main"]
    result = CliRunner().invoke(starter, [str(lab.ROOT / "worlds/textbook-3x3.csv")])
    assert (result.exit_code, "Write the Q update" in result.output) == (1, True)
