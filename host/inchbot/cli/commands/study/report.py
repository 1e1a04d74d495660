from pathlib import Path

import click

from inchbot.cli import options

KINDS = (".html", ".png", ".csv")


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=options.FILE,
    help="An .html, .png or .csv file to write; may be repeated. Default: a page beside the log.",
)
@options.json_option
def report(logs: tuple[Path, ...], outputs: tuple[Path, ...], as_json: bool) -> None:
    """Show run logs side by side: curve, policy, gait and settings."""
    from inchbot.files import keep_copy, write_whole
    from inchbot.runlog import read_log
    from inchbot.views import plots
    from inchbot.views.report import page, spreadsheet, summarise

    if len(logs) > plots.MAX_RUNS:
        raise click.UsageError(f"A report holds at most {plots.MAX_RUNS} logs. Give fewer.")
    others = f"-and-{len(logs) - 1}-more" if len(logs) > 1 else ""
    outputs = outputs or (logs[0].with_name(f"{logs[0].stem}{others}.html"),)
    for output in outputs:
        if output.suffix.lower() not in KINDS:
            raise click.UsageError(f"Cannot write {output}. End its name in {', '.join(KINDS)}.")
        if output.resolve() in map(Path.resolve, logs):
            raise click.UsageError(f"{output} is one of the logs. Give another name with -o.")
    runs = [read_log(log) for log in logs]
    for output in outputs:
        keep_copy(output)
        match output.suffix.lower():
            case ".png":
                output.write_bytes(plots.png(plots.overview(runs)))
            case ".csv":
                write_whole(output, spreadsheet(runs))
            case _:
                write_whole(output, page(runs))
    result = {
        "files": [str(output) for output in outputs],
        "runs": [{**summarise(run).figures(), "log": str(run.path)} for run in runs],
    }
    options.show_result(as_json, result, "\n".join(f"Wrote {output}" for output in outputs))
