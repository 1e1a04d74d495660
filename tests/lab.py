"""Runs the labs' commands. `python tests/lab.py 20` prints week 1's figures for 20 groups."""

import json
import re
import runpy
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest import mock

from click.testing import CliRunner

from inchbot.cli import main

ROOT = Path(__file__).resolve().parent.parent
ANSWERS = (ROOT / "docs/lab-answers.md").read_text(encoding="utf-8")
FIGURES = {"walk": "speed_mm_s", "learn": "distance_mm", "solve": "mm_per_step"}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def expected():
    """The ranges in the answers' table for week 1, in the order of the commands."""
    rows = re.findall(r"^\| \d \|.*\| (−?[\d.]+)(?: to (−?[\d.]+))? \|$", ANSWERS, re.MULTILINE)
    return [[float(end.replace("−", "-")) for end in (low, high or low)] for low, high in rows]


def solved_starter():
    source = (ROOT / "examples/lab.py").read_text(encoding="utf-8")
    Path("lab.py").write_text(re.sub(r"raise .*\n", blocks(ANSWERS, "python")[0], source), "utf-8")
    return runpy.run_path("lab.py")["main"]


def run_handout(page, group, shorten=lambda arguments: []):
    """Yields each command and its result, as one group would get them in the working folder."""
    for folder in ("worlds", "examples"):
        shutil.copytree(ROOT / folder, folder, dirs_exist_ok=True)
    handout = (ROOT / "docs" / page).read_text(encoding="utf-8")
    runner = CliRunner(env={"INCHBOT_PORT": f"sim://?build={group}"})
    homework = runpy.run_path("examples/homework.py")["main"]

    def run(command, *arguments, code=0):
        result = runner.invoke(command, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, f"{line}\n{result.output}"
        return result.stdout

    for line in "".join(blocks(handout, "sh")).splitlines():
        match shlex.split(line):
            case ["export", setting]:
                name, port = setting.replace("build=7", f"build={group}").split("=", 1)
                runner.env = {name: port.replace(f"${name}", runner.env[name])}
            case ["python", "examples/lab.py", *arguments]:
                printed = run(solved_starter(), *arguments)
                yield line, float(re.findall(r"Mean quality: (.*)%", printed)[0])
            case ["python", "examples/homework.py", "start", name]:
                run(homework, "start", name)
            case ["python", "examples/homework.py", "check", name]:
                run(homework, "check", name, code=1)
                shutil.copy(f"examples/{name}.py", f"my_{name}.py")
                run(homework, "check", name)
            case ["python", script]:
                Path(script).write_text(blocks(handout, "python")[0], "utf-8")
                with runner.isolation() as (printed, *_):
                    runpy.run_path(script)
                    sys.stdout.flush()
                    figures = re.findall(rb"(\S+) mm a step", printed.getvalue())
                yield line, list(map(float, figures))
            case ["inchbot", "drive"]:
                run(main, "drive", "--teach", "--moves", blocks(ANSWERS, "text")[0])
            case ["inchbot", "compare", *arguments]:
                result = run(main, "compare", *arguments, *shorten(arguments), "--json")
                yield line, json.loads(result)["learners"]
            case ["inchbot", name, *arguments]:
                result = json.loads(run(main, name, *arguments, "--json"))
                if name in FIGURES:
                    yield line, result[FIGURES[name]]
            case _:
                raise AssertionError(f"Cannot run: {line}")


if __name__ == "__main__":
    runs = []
    for group in range(1, int(sys.argv[1]) + 1):
        with (
            tempfile.TemporaryDirectory() as folder,
            chdir(folder),
            mock.patch("platformdirs.user_data_path", return_value=Path(folder)),
        ):
            runs.append(list(run_handout("lab.md", group)))
    for figures in zip(*runs, strict=True):
        values = sorted(value for _, value in figures)
        middle = values[len(values) // 2]
        print(f"{values[0]:7.2f} to {values[-1]:7.2f}, median {middle:7.2f}: {figures[0][0]}")
