"""Run logs side by side, as one self-contained page or as a table for a spreadsheet."""

import base64
import csv
import io
import re
from collections.abc import Sequence
from html import escape

from matplotlib.figure import Figure

from inchbot.runlog import RunLog
from inchbot.runlog.summary import Summary
from inchbot.views import plots
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.settings import LEARNING_MODES

CSV_COLUMNS = ("type", "step", "t_ms", "gx", "gy", "action", "reward_mm", "feedback_mm", "x_mm")
# Where a spreadsheet would start a formula. Some locales begin a new cell at a semicolon.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")  # noqa: RUF001
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>inchbot report</title>
<style>
body { font: 16px/1.4 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem;
       color: #111; background: #fff }
img { width: 100% }
table { border-collapse: collapse; display: block; overflow-x: auto }
th, td { padding: .25rem 1.5rem .25rem 0; text-align: left; vertical-align: top;
         border-bottom: 1px solid #ddd }
tbody th { white-space: nowrap; font-weight: normal }
td { min-width: 8rem; overflow-wrap: anywhere }
.differs > *, figcaption { font-weight: bold }
.maps { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); gap: 1rem }
figure { margin: 0; overflow-wrap: anywhere }
</style>
<h1>inchbot report</h1>"""


def summarise(run: RunLog) -> Summary:
    summary = Summary()
    for record in run.records:
        summary.add(record)
    return summary


def page(runs: Sequence[RunLog]) -> str:
    results = [_results(run) for run in runs]
    maps = [
        f"<figure><figcaption>{_text(plots.label(runs, index))}</figcaption>"
        f"{_image(plots.policy_map(run), 'The grid, with the gait ' + results[index]['Gait'])}"
        "</figure>"
        for index, run in enumerate(runs)
    ]
    parts = [
        _HEAD,
        _table(results, stress_differences=False),
        "<h2>Learning curve</h2>",
        _image(plots.curves(runs), "Distance and speed over robot time"),
        "<h2>Values, policy and gait</h2>",
        "<p>Arrows are the greedy moves, the band is the gait, and darker cells are worth more.",
        f'<div class="maps">{"".join(maps)}</div>',
        "<h2>Settings</h2>",
        "<p>Those that differ are bold." if len(runs) > 1 else "",
        _table([_settings(run) for run in runs], stress_differences=True),
        "</html>\n",
    ]
    return "\n".join(parts)


def spreadsheet(runs: Sequence[RunLog]) -> str:
    """A row for each step, lap or trial. The byte-order mark makes Excel read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("log", "robot", "learner", *CSV_COLUMNS))
    for run in runs:
        names = [
            *map(text_cell, (run.path.name, run.header["robot"]["name"], run.header["learner"]))
        ]
        writer.writerows(
            names + [text_cell(record.get(column, "")) for column in CSV_COLUMNS]
            for record in run.records
            if "x_mm" in record and record["type"] != "end"
        )
    return "\ufeff" + text.getvalue()


def _results(run: RunLog) -> dict[str, str]:
    header, summary = run.header, summarise(run)
    results = {
        "Log": run.path.name,
        "Robot": header["robot"]["name"],
        "Board": header["robot"]["board"],
        "Run": f"{header['mode']} ({header['learner']})"
        if header["mode"] in LEARNING_MODES
        else header["mode"],
        "Grid": str(run.grid),
        "Length": f"{summary.t_ms / 1000:.1f} s, {summary.steps} steps",
        "Distance": f"{summary.x_mm:z.0f} mm",
        "Mean speed": f"{summary.speed_mm_s:z.1f} mm/s",
        "Gait": " ".join(f"({gx},{gy})" for gx, gy in summary.gait) or "none",
        "Gait since": f"{summary.gait_since_ms / 1000:.1f} s" if summary.gait else "",
        "Ended by": summary.reason or "unknown: the log was cut off",
    }
    notes = {
        "Changes of the world noticed": len(run.of_type("change")),
        "Settings changed in the run": len(run.of_type("set")),
        "Rewards by hand": sum("feedback_mm" in record for record in run.records),
        "Gaps in the log": summary.gaps,
    }
    return results | {name: str(count) for name, count in notes.items() if count}


def _settings(run: RunLog) -> dict[str, str]:
    header = run.header
    given: dict[str, object] = {
        "seed": header.get("seed"),
        "firmware": header["robot"].get("firmware"),
    }
    given |= header["settings"] | header["calibration"]
    return {name: _setting(name, value) for name, value in given.items()}


def _setting(name: str, value: object) -> str:
    if name not in ADJUSTABLE or type(value) is not int or value > 1000:
        return "" if value is None else str(value)
    if value < 0:
        return "the learner's own"
    return "1 / (1 + visits)" if (name, value) == ("alpha", 0) else f"{value / 1000:g}"


def _table(columns: list[dict[str, str]], stress_differences: bool) -> str:
    letters = "".join(f'<th scope="col">{plots.letter(index)}' for index in range(len(columns)))
    rows = [f"<thead><tr><td>{letters}</thead>"] if len(columns) > 1 else []
    for name in dict.fromkeys(name for column in columns for name in column):
        cells = [column.get(name, "") for column in columns]
        start = '<tr class="differs">' if stress_differences and len(set(cells)) > 1 else "<tr>"
        rows.append(f'{start}<th scope="row">{_text(name)}')
        rows += [f"<td>{_text(cell)}" for cell in cells]
    return "<table>\n" + "\n".join(rows) + "\n</table>"


def _image(figure: Figure, description: str) -> str:
    data = base64.b64encode(plots.png(figure, dpi=150)).decode()
    return f'<img alt="{_text(description)}" src="data:image/png;base64,{data}">'


def _text(text: str) -> str:
    return escape(plots.printable(text))


def text_cell(value: object) -> object:
    if type(value) in (int, float) or value == "":
        return value
    return _FORMULA.sub(r"\1'", plots.printable(str(value)))
