"""A benchmark report as text and as a picture."""

from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from inchbot.views.plots import COLOURS, DASHES, png
from inchbot_sim.bench.report import Distribution, FigureRow, Report

_PANELS_A_ROW = 3
_VERDICTS = {True: "met", False: "MISSED", None: ""}


def text(report: Report) -> str:
    lines = [f"All simulated: {report.physics} physics and tables, from seed {report.seed}."]
    for name, section in report.sections.items():
        lines += ["", f"{section.title} ({name})"]
        lines += _series_lines(section.series, report.most_steps)
        lines += [_figure_line(figure) for figure in section.figures]
    total = report.targets_met + report.targets_missed
    return "\n".join([*lines, "", f"{report.targets_met} of {total} targets met."])


def _series_lines(series: dict[str, Distribution], most_steps: int) -> Iterator[str]:
    row = "  {:<28}{:>5}{:>12}{:>10}{:>8}{:>8}{:>8}".format
    if series:
        yield row("", "runs", "steps: 50%", "95%", "s: 50%", "95%", "failed")
    for name, found in series.items():
        steps = [found.median_steps, found.p95_steps]
        seconds = [found.median_seconds, found.p95_seconds]
        yield row(
            name,
            found.runs,
            *(f"over {most_steps}" if count is None else f"{count:g}" for count in steps),
            *("-" if time is None else f"{time:.1f}" for time in seconds),
            found.failures,
        )


def _figure_line(figure: FigureRow) -> str:
    value, unit = figure.value, figure.unit
    shown = "never" if value is None else f"{'over ' * figure.over}{value:.4g} {unit}"
    target = ""
    for word, bound in (("least", figure.least), ("most", figure.most)):
        if bound is not None:
            target = f"at {word} {bound:g} {unit}"
    return f"  {figure.name:<48}{shown:<14}{target:<18}{_VERDICTS[figure.met]}".rstrip()


def picture(report: Report) -> bytes:
    sections = list(report.sections.values())
    columns, rows = min(len(sections), _PANELS_A_ROW), -(-len(sections) // _PANELS_A_ROW)
    figure = Figure((5 * columns, 3.8 * rows), layout="constrained")
    figure.suptitle("Simulated")
    for index, section in enumerate(sections):
        axes = figure.add_subplot(rows, columns, index + 1, title=section.title)
        if section.series:
            _draw_arrivals(axes, section.series, report.most_steps)
        else:
            _draw_bars(axes, section.figures)
    return png(figure)


def _draw_arrivals(axes: Axes, series: dict[str, Distribution], most_steps: int) -> None:
    wholes = [(name, found) for name, found in series.items() if not name.endswith(" only")]
    for index, (name, found) in enumerate(wholes):
        steps = sorted(count for count in found.steps if count is not None)
        shares = [100 * done / found.runs for done in (*range(len(steps) + 1), len(steps))]
        colour, dash = COLOURS[index % len(COLOURS)], DASHES[index % len(DASHES)]
        axes.step([0, *steps, most_steps], shares, where="post", label=name, c=colour, ls=dash)
    axes.set_xscale("symlog", linthresh=10)
    axes.set(xlim=(0, most_steps), ylim=(0, 102), xlabel="steps", ylabel="runs with a gait (%)")
    axes.set_xticks([0, 10, 25, 50, 100, 250, 600], ["0", "10", "25", "50", "100", "250", "600"])
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")


def _draw_bars(axes: Axes, figures: list[FigureRow]) -> None:
    """Its speeds, or else its main figures."""
    main = [figure for figure in figures if not figure.name.startswith(" ")]
    shown = [figure for figure in main if figure.unit == "mm/s"] or main
    names = [figure.name.replace(": ", ":\n") for figure in shown]
    bars = axes.barh(names, [figure.value or 0 for figure in shown], color=COLOURS[0])
    axes.bar_label(bars, fmt="%.0f")
    axes.set(xlabel=shown[0].unit, xmargin=0.12, yinverted=True)
