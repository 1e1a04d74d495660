from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inchbot.cli import learners, options
from inchbot.notation import parse_grid
from inchbot_firmware.learners import LEARNERS
from inchbot_protocol.settings import MAX_SEED

if TYPE_CHECKING:
    from inchbot_sim.bench.comparison import Entrant

_MOST_ENTRANTS = 48
_MOST_STEPS = 20_000_000  # in all, which takes some hours


def _entrants(
    choice: learners.Choice,
    settings: Mapping[str, Sequence[object]],
    switches: Mapping[str, Sequence[float | str]],
    grids: Sequence[tuple[int, int]],
) -> Iterator["Entrant"]:
    """One for each combination of the values that concern this learner."""
    from inchbot_sim.bench.comparison import Entrant

    own = {name: values for name, values in settings.items() if name in choice.settings}
    for values, positions in product(product(*own.values()), product(*switches.values())):
        given, switched = (
            dict(zip(own, values, strict=True)),
            dict(zip(switches, positions, strict=True)),
        )
        run_options, code = choice.prepare(given)
        for name, value in switched.items():
            run_options[name] = round(1000 * value) if isinstance(value, float) else value
        name = " ".join(
            [choice.name, *(f"{n}={v}" for n, v in (*given.items(), *switched.items()))]
        )
        yield from (Entrant(name, grid, run_options, code) for grid in grids)


@click.command()
@click.option(
    "--learner", "names", multiple=True, help=f"{learners.LEARNER_HELP} Default: all four."
)
@click.option("--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Their parameters.")
@click.option("--fail", type=learners.FAIL, multiple=True, help=learners.FAIL_HELP)
@click.option("--see", type=learners.SIGHT, multiple=True, help=learners.SEE_HELP)
@click.option("--memory", type=click.IntRange(0, 1), multiple=True, help=learners.MEMORY_HELP)
@click.option("--grid", "sizes", multiple=True, metavar="NXxNY", help="Default: 5x5.")
@click.option("--seeds", type=click.IntRange(1, 10_000), default=30, show_default=True)
@click.option("--steps", type=click.IntRange(1, 100_000), default=300, show_default=True)
@click.option("--seed", type=click.IntRange(0, MAX_SEED - 10_000), default=0, help="The first.")
@click.option(
    "--world",
    default="builds",
    show_default=True,
    help="builds, rough-builds, a family of tables such as textbook, or a reward table's file.",
)
@click.option("--physics", type=click.Choice(("fast", "mujoco")), default="fast", show_default=True)
@click.option(
    "--good",
    type=options.Number(0, 1, min_open=True),
    default=0.9,
    show_default=True,
    help="The quality that counts as a gait.",
)
@click.option("-o", "--output", type=options.FILE, help="The PNG. CSV and JSON go beside it.")
@options.jobs_option
@options.json_option
def compare(
    names: tuple[str, ...],
    assignments: tuple[str, ...],
    sizes: tuple[str, ...],
    seeds: int,
    steps: int,
    seed: int,
    world: str,
    physics: str,
    good: float,
    output: Path | None,
    jobs: int | None,
    as_json: bool,
    **switches: tuple[float | str, ...],
) -> None:
    """Compare learners over many seeds, in simulation.

    Repeat --learner, --set, --fail, --see, --memory or --grid to try every combination, as in
    --set lambda=0 --set lambda=0.9. A parameter goes to each learner that has it.
    """
    import json

    from inchbot.cli.progress import with_bar
    from inchbot.files import LOG_FOLDER, keep_copy, new_path, write_whole
    from inchbot.views import comparison as view
    from inchbot_sim.bench.comparison import WORLDS, Experiment, Result
    from inchbot_sim.cores import on_cores
    from inchbot_sim.logged_world import read_world

    if output and output.suffix.lower() != ".png":
        raise click.BadParameter("Name a .png file.", param_hint="--output")
    if world not in WORLDS and (sizes or not Path(world).is_file()):
        choices = f"Choose from {', '.join(WORLDS)}, or give a table's file without --grid."
        raise click.BadParameter(choices, param_hint="--world")
    table = None if world in WORLDS else read_world(world)
    if table and output and output.with_suffix(".csv").resolve() == Path(world).resolve():
        raise click.UsageError(f"The figures would replace {world}. Give -o another name.")
    grids = (
        [table.grid]
        if table
        else [options.parsed(parse_grid, size, "--grid") for size in sizes or ["5x5"]]
    )
    choices_made = [learners.choose_learner(name) for name in dict.fromkeys(names or LEARNERS)]
    if len({choice.name for choice in choices_made}) < len(choices_made):  # files in two folders
        choices_made = [
            each._replace(name=str(each.file.path)) if each.file else each for each in choices_made
        ]
    settings: dict[str, list[object]] = {}
    for name, value in dict.fromkeys(learners.split_settings(assignments)):
        if not any(name in choice.settings for choice in choices_made):
            raise click.UsageError(f"None of these learners has a parameter '{name}'.")
        settings.setdefault(name, []).append(value)
    switched = {name: list(dict.fromkeys(values)) for name, values in switches.items() if values}
    for choice in choices_made if switched.keys() & {"see", "memory"} else ():
        learners.refuse_hiding(choice)
    sides = list(dict.fromkeys((grid.nx, grid.ny) for grid in grids))
    every = (
        entrant for each in choices_made for entrant in _entrants(each, settings, switched, sides)
    )
    entrants = list(islice(every, _MOST_ENTRANTS + 1))
    if len(entrants) > _MOST_ENTRANTS or len(entrants) * seeds * steps > _MOST_STEPS:
        raise click.UsageError(
            f"That is over {_MOST_ENTRANTS} combinations or {_MOST_STEPS:,} steps. Split it up."
        )

    (output.parent if output else LOG_FOLDER).mkdir(parents=True, exist_ok=True)
    experiment = Experiment(entrants, table or world, physics, steps, good)
    outcomes = with_bar(on_cores(experiment.run, range(seed, seed + seeds), jobs), "Seeds", seeds)
    by_entrant = zip(entrants, zip(*outcomes, strict=True), strict=True)
    results, points = [Result.of(*pair) for pair in by_entrant], experiment.points()

    plot = output or new_path(LOG_FOLDER, "compare", ".png")
    files = {"plot": plot, "csv": plot.with_suffix(".csv"), "json": plot.with_suffix(".json")}
    figures = {"world": world, "physics": physics, "seeds": seeds, "seed": seed, "good": good}
    result = figures | {"steps": points, "learners": list(map(asdict, results))}
    for path in files.values():
        keep_copy(path)
    write_whole(files["json"], json.dumps(result) + "\n")
    write_whole(files["csv"], view.table(results, points))
    plot.write_bytes(view.picture(results, points, seeds))
    text = f"{view.text(results, seeds)}\nPlot: {plot}, with the figures beside it as CSV and JSON."
    options.show_result(as_json, result | {key: str(path) for key, path in files.items()}, text)
