import math
from pathlib import Path

import pytest

from inchbot.cli.commands.study import bench as command
from inchbot_protocol.grid import Grid
from inchbot_sim.bench import figures, sections
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.trial import HELD_STEPS, MOST_STEPS, NEVER, Moment, Trial
from inchbot_sim.bench.worlds import TableWorld
from inchbot_sim.families import make_table
from inchbot_sim.solvers import best_cycle, cycle_mean
from inchbot_sim.tables import write_table
from support import every_cycle, records


@pytest.mark.parametrize("seed", range(2))
def test_the_search_finds_the_gait_that_replaying_the_likeliest_sixty_finds(seed):
    world = Case(seed, "fast", baselines=False).world()
    found = world.speed(world.best)
    ranked = sorted(every_cycle(Grid(5, 5)), key=lambda cycle: -cycle_mean(world.table, cycle))
    assert found >= 0.99 * max(map(world.speed, ranked[:60]))


def test_a_learner_that_beats_the_best_gait_raises_the_bar():
    case = Case(0, "fast", baselines=False)
    world = case.world()
    assert not case.raise_the_bar()
    world.speed_at = lambda cycle, ms: 1000.0 if cycle == (20, 21) else 0.0
    before = world.best
    assert world.quality((20, 21)) == 1
    assert case.raise_the_bar()
    assert world.quality(before) < 0.1


@pytest.mark.parametrize("learner", ["fast", "vi", "q"])
def test_time_to_gait_follows_its_definition_step_by_step(learner):
    world = TableWorld(make_table("rough", 7))
    trial = Trial(world, 3).learn(learner)
    moment = trial.time_to_gait()
    last = int(min(moment.steps, MOST_STEPS))
    good = [world.quality(trial.gait_after(step)) >= 0.9 for step in range(last + HELD_STEPS + 1)]
    held = [step for step in range(last + 1) if all(good[step : step + HELD_STEPS + 1])]
    assert moment.steps == min(held, default=math.inf)
    assert 0.13 * moment.steps <= moment.seconds <= 0.25 * moment.steps


def test_a_failure_counts_as_infinite_and_a_failed_baseline_gives_a_lower_bound():
    mostly_failed = [Moment(100, 20), NEVER, NEVER]
    row = figures.distribution([Moment(10, 2), Moment(30, 6), NEVER])
    assert (row.median_steps, row.p95_steps, row.failures) == (30, None, 1)
    lead = figures.times_more_steps("", mostly_failed, [Moment(20, 4)])
    assert (lead.value, lead.over) == (MOST_STEPS / 20, True)
    assert figures.percentile(range(1, 101), 95) == 95


def test_every_section_reports_its_figures_and_the_plot(cli, hasty_searches):
    assert tuple(sections.SECTIONS) == command.SECTIONS
    report = cli.json("bench", "--runs", 1, "--physics", "fast", "--seed", 4)
    assert set(report["sections"]["scratch"]["series"]) == {"fast", "vi", "ravensburg", "q"}
    for section in report["sections"].values():
        assert any(figure["met"] is not None for figure in section["figures"])
    verdicts = [f["met"] for section in report["sections"].values() for f in section["figures"]]
    assert (report["targets_met"], report["targets_missed"]) == (
        verdicts.count(True),
        verdicts.count(False),
    )
    assert Path(report["plot"]).read_bytes().startswith(b"\x89PNG")


def test_the_reported_time_to_gait_is_what_a_log_of_the_same_run_shows(cli):
    seed, table = 5, make_table("rough", 5)
    write_table(table, "world.csv")
    port = f"sim://?table=world.csv&seed={seed}"
    log = cli.json("learn", "--port", port, "--seed", seed, "--steps", 200, "--leash-mm", 0)["log"]
    good_since = None
    for gait in records(log, "gait"):
        if good_since and gait["step"] > good_since["step"] + HELD_STEPS:
            break
        speed = cycle_mean(table, [table.grid.state(*cell) for cell in gait["cycle"]])
        good_since = (good_since or gait) if speed >= 0.9 * best_cycle(table)[1] else None

    report = cli.json("bench", "tables", "--runs", 1, "--seed", seed, "--no-baselines")
    section = report["sections"]["tables"]
    assert section["series"]["fast"]["steps"] == [good_since["step"]]
    assert section["series"]["fast"]["seconds"] == [good_since["t_ms"] / 1000]
    median = section["figures"][0]
    assert median["value"] == good_since["step"]
    assert median["met"] == (good_since["step"] <= median["most"])


def test_the_figures_do_not_depend_on_the_number_of_processes(cli):
    arguments = ("bench", "tables", "--runs", 3, "--no-baselines", "--plot", "plot.png", "--jobs")
    text = cli(*arguments, 1).stdout
    assert "at most 28" in text
    assert text == cli(*arguments, 2).stdout


def test_a_plot_that_cannot_be_written_is_refused_before_measuring(cli):
    assert "existing folder" in cli.error("bench", "--plot", "nowhere/plot.png", code=2)
