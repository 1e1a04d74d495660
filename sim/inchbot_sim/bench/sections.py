"""The benchmark's sections, and running them on every core."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from inchbot_sim.bench import crawling, learning, readings, transfer, twins, upsets
from inchbot_sim.bench.case import Case
from inchbot_sim.bench.figures import Figure, Measurements, Samples, distribution
from inchbot_sim.bench.report import Report, SectionReport
from inchbot_sim.bench.trial import MOST_STEPS
from inchbot_sim.cores import on_cores
from inchbot_sim.tables import RewardTable

Measured = dict[str, Measurements]  # for one seed: each section's measurements

Logs = dict[str, RewardTable]  # real readings, by name


class Section(NamedTuple):
    title: str
    runs: int
    measure: Callable[[Case], Measurements]
    figures: Callable[[Samples], Iterable[Figure]]


def _speed_section(title: str, rough: bool) -> Section:
    measure, figures = crawling.speeds, crawling.speed_figures
    return Section(title, 100, partial(measure, rough=rough), partial(figures, rough=rough))


SECTIONS = {
    "scratch": Section("5x5 from nothing", 200, learning.scratch, learning.scratch_figures),
    "rough": Section("Rough builds from nothing", 200, learning.rough, learning.rough_figures),
    "tables": Section("Unfamiliar 5x5 tables", 200, learning.tables, learning.tables_figures),
    "random": Section(
        "Tables with no structure", 100, learning.unstructured, learning.unstructured_figures
    ),
    "readings": Section("Resampled readings", 200, readings.logged, readings.logged_figures),
    "raised": Section("One move raised", 96, readings.raised, readings.raised_figures),
    "large": Section("Larger grids", 24, learning.large, learning.large_figures),
    "transfer": Section("Uploaded policies", 200, transfer.transfer, transfer.transfer_figures),
    "recovery": Section("A change in mid-run", 48, upsets.recovery, upsets.recovery_figures),
    "wild": Section("Wild readings and pushes", 200, upsets.wild, upsets.wild_figures),
    "tune": _speed_section("Walking speed", rough=False),
    "tune-rough": _speed_section("Walking speed of rough builds", rough=True),
    "twin": Section("Trained in a fitted twin", 24, twins.twins, twins.twins_figures),
}


def quick_runs(name: str) -> int:
    """A few runs, in fours so that every surface and family has its share."""
    return 4 * math.ceil(SECTIONS[name].runs / 80)


def _measure(
    physics: str, baselines: bool, logs: Logs, ends: dict[str, int], seed: int
) -> Measured:
    case = Case(seed, physics, baselines, logs=logs)
    while True:
        measured = {name: SECTIONS[name].measure(case) for name in ends if seed < ends[name]}
        if not case.raise_the_bar():
            return measured


def measure(
    runs: dict[str, int],
    first_seed: int,
    physics: str,
    baselines: bool,
    jobs: int | None,
    logs: Logs,
) -> Iterator[Measured]:
    """One result for each seed, in order. `runs` says how many seeds each section takes."""
    ends = {name: first_seed + count for name, count in runs.items()}
    job = partial(_measure, physics, baselines, logs, ends)
    return on_cores(job, range(first_seed, max(ends.values())), jobs)


def report(results: Iterable[Measured], physics: str, first_seed: int) -> Report:
    gathered: defaultdict[str, Samples] = defaultdict(Samples)
    for measured in results:
        for name, measurements in measured.items():
            gathered[name].add(measurements)
    sections = {
        name: SectionReport(
            SECTIONS[name].title,
            {key: distribution(moments) for key, moments in samples.moments.items()},
            [figure.row() for figure in SECTIONS[name].figures(samples)],
        )
        for name, samples in gathered.items()
    }
    met = [figure.met for section in sections.values() for figure in section.figures]
    return Report(MOST_STEPS, sections, met.count(True), met.count(False), physics, first_seed)
