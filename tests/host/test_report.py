import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from inchbot.runlog import read_log
from inchbot.views import plots

NAME = "=1+1;@A1 <script>x</script> $\\bad$ 机"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.texts = set(), [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text.strip())


@pytest.fixture
def learned(cli):
    options = ["--learner", "vi", "--gamma", 0.95, "--steps", 60, "--seed", 1]
    return cli.json("learn", "--port", "sim://", *options, "--log", "a.jsonl")


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_logs_stand_side_by_side_on_one_page(cli, learned):
    Path("cut.jsonl").write_bytes(Path("a.jsonl").read_bytes()[:3000])
    result = cli.json("report", "a.jsonl", "cut.jsonl")
    assert result["files"] == ["a-and-1-more.html"]
    assert result["runs"][0]["distance_mm"] == learned["distance_mm"]
    page = Page("a-and-1-more.html")
    assert [source[:15] for source in page.sources] == ["data:image/png;"] * 3
    gait = " ".join(f"({gx},{gy})" for gx, gy in learned["gait"])
    assert {gait, "0.95", "learn (vi)", "unknown: the log was cut off"} <= set(page.texts)


@pytest.mark.filterwarnings("error")
def test_a_name_stays_text(cli, learned):
    header, *records = Path("a.jsonl").read_text().splitlines()
    header = json.loads(header)
    header["robot"]["name"], header["learner"] = NAME, "$\\bad$\ud800"
    Path("-b.jsonl").write_text("\n".join([json.dumps(header), *records]))
    cli("report", "-o", "r.html", "-o", "r.csv", "-o", "r.PNG", "./-b.jsonl")
    page, steps = Page("r.html"), rows("r.csv")
    assert NAME in page.texts
    assert "script" not in page.tags
    assert steps[0]["robot"] == "'" + NAME.replace(";", ";'")
    assert steps[0]["log"] == "'-b.jsonl"
    logged = read_log(Path("a.jsonl")).of_type("step")
    assert [float(step["reward_mm"]) for step in steps] == [step["reward_mm"] for step in logged]
    assert Path("r.PNG").read_bytes().startswith(b"\x89PNG")


def test_the_curve_gives_a_walk_its_speed(cli, learned):
    cli("learn", "--port", "sim://", "--seconds", 15, "--seed", 1)
    walked = cli.json("walk", "--port", "sim://", "--seconds", 12, "--log", "w.jsonl")
    seconds, distance, speed = plots.track(read_log(Path("w.jsonl")))
    assert (seconds[-1], distance[-1]) == (walked["seconds"], walked["distance_mm"])
    assert speed[500] == pytest.approx(walked["speed_mm_s"], rel=0.05)


def test_a_log_with_only_its_header_opens(cli, learned):
    Path("empty.jsonl").write_text(Path("a.jsonl").read_text().splitlines()[0])
    cli("report", "empty.jsonl")
    assert "0.0 s, 0 steps" in Page("empty.html").texts


def test_nothing_is_lost_to_a_report(cli, learned, tmp_path):
    Path("mine.csv").write_text("my notes")
    assert "absent" in cli.error("report", "a.jsonl", "absent.jsonl", "-o", "mine.csv")
    assert "End its name in" in cli.error("report", "a.jsonl", "-o", "a.jsonl", code=2)
    assert "at most 24" in cli.error("report", *["a.jsonl"] * 25, code=2)
    cli("report", "a.jsonl", "-o", "mine.csv")
    assert [copy.read_text() for copy in tmp_path.glob("data/**/*mine.csv")] == ["my notes"]
