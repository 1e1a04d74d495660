from dataclasses import asdict
from pathlib import Path

import click

from inchbot.cli import options
from inchbot_protocol.settings import MAX_SEED

SECTIONS = (
    "scratch",
    "rough",
    "tables",
    "random",
    "readings",
    "raised",
    "large",
    "transfer",
    "recovery",
    "wild",
    "tune",
    "tune-rough",
    "twin",
)
REPORTED_SEED = 5_000_000  # nothing was tuned on the worlds from here on


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS), metavar="[SECTION]...")
@click.option("--quick", is_flag=True, help="Only 4 to 12 worlds in each section.")
@click.option("--runs", type=click.IntRange(1, 10_000), help="Worlds in each section.")
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED - 10_000),
    default=REPORTED_SEED,
    show_default=True,
    help="The first world. Tune on others than you report.",
)
@click.option(
    "--physics", type=click.Choice(("mujoco", "fast")), default="mujoco", show_default=True
)
@click.option("--baselines/--no-baselines", default=True, help="Run the textbook learners too.")
@click.option(
    "--readings",
    type=options.FILE,
    multiple=True,
    help="Also learn from a real robot's readings (JSON).",
)
@options.jobs_option
@click.option("--plot", type=options.FILE, help="The PNG to write. Default: a new file in runs/.")
@options.json_option
def bench(
    sections: tuple[str, ...],
    quick: bool,
    runs: int | None,
    seed: int,
    physics: str,
    baselines: bool,
    readings: tuple[Path, ...],
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Measure learning and crawling, in simulation.

    The sections are scratch, rough, tables, random, readings, raised, large, transfer, recovery,
    wild, tune, tune-rough and twin. The last three search each world's ceiling once, which takes
    about 12 s, and keep it in the cache.
    """
    from inchbot.cli.progress import with_bar
    from inchbot.files import LOG_FOLDER, keep_copy, new_path
    from inchbot.views import bench as bench_view
    from inchbot_sim.bench import sections as benchmark
    from inchbot_sim.bench.readings import read_readings

    if plot and not (plot.suffix.lower() == ".png" and plot.parent.is_dir()):
        raise click.BadParameter("Name a .png file in an existing folder.", param_hint="--plot")
    counts = {
        name: runs or (benchmark.quick_runs(name) if quick else section.runs)
        for name, section in benchmark.SECTIONS.items()
        if name in sections or not sections
    }
    logs = {path.stem: read_readings(path) for path in readings}
    results = benchmark.measure(counts, seed, physics, baselines, jobs, logs)
    report = benchmark.report(with_bar(results, "Worlds", max(counts.values())), physics, seed)
    if not as_json:
        click.echo(bench_view.text(report))  # first, so that a failed plot loses no figures
    plot = plot or new_path(LOG_FOLDER, "bench", ".png")
    keep_copy(plot)
    plot.write_bytes(bench_view.picture(report))
    options.show_result(as_json, asdict(report) | {"plot": str(plot)}, f"Plot: {plot}")
