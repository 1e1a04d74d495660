"""The desks, frame by frame on a made-up clock, without a server."""

import json
import re
from contextlib import closing, suppress
from functools import partial
from itertools import product
from pathlib import Path

import pytest

from dashboard.support import Cable, logs, part
from inchbot.client import connect
from inchbot.dashboard import scene
from inchbot.dashboard.desk import Stopwatch
from inchbot.dashboard.live import Live
from inchbot.dashboard.recital import Recital
from inchbot.dashboard.replay import Replay
from inchbot.dashboard.story import MOST_SPANS, Story
from inchbot.policy_file import read_policy_file
from inchbot.runlog import read_log
from inchbot_firmware.learners import LEARNERS
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.builds import varied_build
from support import packed, records


class Operator:
    def __init__(self, desk):
        self.desk, self.part = desk, partial(part, desk.board)

    def __call__(self, order, **arguments):
        self.desk.attempt(partial(self.desk.obey, order, arguments))
        self.desk.attempt(self.desk.work)

    def until(self, condition):
        for _ in range(2000):
            self.desk.attempt(self.desk.work)
            if condition():
                return
        raise AssertionError(self.desk.board.parts.get("notice"))

    def steps(self, count):
        self.until(lambda: self.desk.story.summary.steps >= count)

    @property
    def notice(self):
        return self.part("notice")["text"]


@pytest.fixture(autouse=True)
def steady_frames(monkeypatch):
    monkeypatch.setattr(Stopwatch, "lap_ms", lambda self: 100.0)
    monkeypatch.setattr("inchbot.dashboard.world.FRAME_SECONDS", 60)
    monkeypatch.setattr("random.randint", lambda low, high: 7)


@pytest.fixture
def live(robot):
    return Operator(Live(scene.new_board(), robot, "sim://", 600, None))


def recital_of(path):
    recital = Recital(read_log(path))
    recital.relearn_for(60)
    return recital


def evaluate(text):
    return eval(text.translate(str.maketrans("−·[]", "-*()")))


def test_the_virtual_robot_keeps_real_time_unless_sped_up_and_moving(live, virtual):
    def ms_in_a_frame():
        before = virtual.clock.now_ms
        live.desk.work()
        return virtual.clock.now_ms - before

    live("start")
    assert ms_in_a_frame() == 100
    live("speed", speed=4)
    assert ms_in_a_frame() == 400
    live("pause")
    live.until(lambda: live.desk.status["waiting"])
    assert ms_in_a_frame() == 100


@pytest.mark.parametrize(
    ("learner", "settings"),
    [("q", {"alpha": 0.3}), ("q", {"alpha": None, "gamma": 0.5}), ("ravensburg", {}), ("vi", {})],
)
def test_the_update_shown_is_the_robots_own(live, robot, learner, settings):
    live("learner", learner=learner)
    live("start")
    for name, value in settings.items():
        live("set", name=name, value=value)
    live.steps(40)
    live("pause")
    for step in range(45, 60):
        live.until(lambda: live.desk.status["waiting"])
        live("reward", mm=step % 3 - 1)
        live("step")
        live.until(lambda: live.desk.status["waiting"])
        story, q = live.desk.story, scene.in_mm(robot.q_values())
        result, formula = story.last_update()["numbers"].split("←")
        assert evaluate(result) == pytest.approx(q[story.slot], abs=0.006)
        assert evaluate(formula) == pytest.approx(q[story.slot], abs=0.03)
    assert story.visits == list(robot.download().visits)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_replay_recomputes_the_robots_q_table(live, robot, learner):
    live("learner", learner=learner)
    for _ in range(2):  # the second run starts from what the first one learned
        live("start")
        live.steps(10)
        live("reward", mm=-3)
        live("set", name="epsilon", value=0.5)
        live("drive", action="left")
        live("start")
        live.steps(25)
        live("stop")
    recital = recital_of(logs()[1])
    recital.log.policy = None
    shown = recital.parts_at(recital.last, recital.story_at(recital.last))["grid"]
    assert shown["title"] == "Q-values in mm, recomputed"
    assert shown == scene.grid_part(
        robot.grid,
        shown["title"],
        scene.in_mm(robot.q_values()),
        robot.download().gait(),
        visits=live.desk.story.visits,
        last=live.desk.story.slot,
    )


def test_a_replay_invents_no_q_values(cli):
    for name in ("first", "second"):
        cli("learn", "--port", "sim://", "--steps", 20, "--learner", "q", "--log", name)
    lines = Path("second").read_text().splitlines()
    Path("second").write_text("\n".join(line for line in lines if '"prior"' not in line))
    recital = recital_of(Path("second"))
    shown = recital.parts_at(1, recital.story_at(1))["grid"]
    assert shown["title"] == "Mean rewards in mm (the log has no Q here)"
    known = [value for value in shown["values"] if value is not None]
    assert known == [records("second", "step")[0]["reward_mm"]]


def test_walks_and_logs_without_steps_replay(cli):
    cli("learn", "--port", "sim://", "--steps", 80, "--log", "learn")
    walked = cli.json("walk", "--port", "sim://", "--seconds", 3, "--log", "walk")
    Path("bare").write_text(Path("learn").read_text().splitlines()[0] + '\n{"type": "st')
    for name, distance in (("walk", walked["distance_mm"]), ("bare", 0)):
        replay = Operator(Replay(scene.new_board(), Path(name)))
        replay("play", on=True)
        replay.until(lambda replay=replay: not replay.part("replay.state")["playing"])
        replay("seek", step=10**6)
        assert replay.part("replay.story")["x_mm"] == distance


def test_an_edited_log_replays_or_is_refused(live):
    live("learner", learner="q")
    live("step")
    live("set", name="alpha", value=0.5)
    live("surface", surface="wood")
    live("step")
    live.steps(2)
    live("stop")
    lines = [json.loads(line) for line in logs()[0].read_text().splitlines()][:-1]
    fields = [(holder, key) for holder in (*lines, lines[0]["settings"]) for key in holder]
    shown = 0
    for (holder, key), odd in product(fields, (None, "x", -1, 0.5, 10**400, [[]])):
        holder[key], sound = odd, holder[key]
        Path("edited").write_text("\n".join(map(json.dumps, lines)))
        holder[key] = sound
        with suppress(InchbotError):
            recital = recital_of(Path("edited"))
            for position in range(recital.last + 1):
                story = recital.story_at(position)
                parts = [recital.parts_at(position, story), recital.moment_at(position, 0, story)]
                shown += bool(json.dumps(parts, allow_nan=False))
    assert shown > 100


def test_a_step_is_described_only_once_its_numbers_are_known(live):
    live("learner", learner="vi")
    live("speed", speed=0.25)
    live("start")
    live.until(lambda: live.desk.story.last_update())
    for _ in range(60):
        live.desk.work()
        assert live.desk.story.last_update()["numbers"]


def test_a_defect_in_the_address_can_be_repaired():
    with connect("sim://?build=3&defect=bent-link") as robot:
        live = Operator(Live(scene.new_board(), robot, "sim://", 600, None))
        live("speed", speed=1)
        assert live.part("world")["defect"] == "bent-link"
        live("defect", defect="none")
        assert robot.link.port.virtual.rig.body.build == varied_build(3)


def test_walking_needs_a_gait_and_is_logged(live):
    live("walk")
    assert "no gait" in live.notice and not logs()
    live("start")
    live.steps(60)
    live("walk")
    live.until(lambda: live.desk.story.summary.x_mm > 20)
    live("stop")
    assert live.part("live.robot")["mode"] == "idle" and records(logs()[1], "lap")


def test_reset_keeps_a_backup(live, robot):
    live("start")
    live.steps(10)
    live("reset")
    kept = read_policy_file(Path(re.search('"(.*)"', live.notice)[1]))
    assert packed(kept) == packed(read_log(logs()[0]).policy)
    assert robot.download().is_blank() and robot.status()["mode"] == "idle"


def test_a_run_begun_by_the_button_is_joined_and_logged(robot, virtual):
    robot.start("learn", 60, learner="q")
    virtual.advance(5000)
    live = Operator(Live(scene.new_board(), robot, "sim://", 600, None))
    live("stop")
    assert [step["step"] for step in records(logs()[0], "step")][:2] == [1, 2]
    assert live.desk.story.visits == list(robot.download().visits)


def test_a_brownout_is_explained_and_the_dashboard_goes_on(live):
    live("defect", defect="brownout")
    live("start")
    live.until(lambda: live.desk.status["mode"] == "idle")
    assert "restart" in live.notice
    live("defect", defect="none")
    live("start")
    live.steps(3)


def test_a_replugged_robot_is_found_by_name_and_its_run_goes_on(tmp_path, monkeypatch):
    with closing(Cable(tmp_path / "flash")) as cable:
        monkeypatch.setattr("inchbot.transport.discovery.candidate_ports", lambda: [cable.port])
        with connect() as robot:
            robot.configure({"name": "</b>"})
            live = Operator(Live(scene.new_board(), robot, None, 600, None))
            live("start")
            robot.link.port.close()
            live.desk.attempt(live.desk.work)
            assert live.desk.lost
            live.steps(3)
            assert live.notice == "The robot is back." and len(logs()) == 1


def test_nothing_moves_without_a_log(live, robot):
    Path("runs").write_text("a file in the way")
    live("start")
    assert "Cannot use runs" in live.notice and robot.status()["run"] == 0


def test_stop_drops_the_moves_that_wait(live, robot):
    for action in ("left", "right", "left", "right"):
        live.desk.obey("drive", {"action": action})
    live("stop")
    live("start")
    live.steps(5)
    assert not [step for step in records(logs()[-1], "step") if "by" in step]


def test_the_robot_moves_into_an_edited_table_and_back(live, robot):
    live("edit", slot=robot.grid.centre * 4, mm=500)
    live("surface", surface="table")
    live("defect", defect="bent-link")
    assert "no body" in live.notice
    live("drive", action="right")
    live.steps(1)
    assert live.desk.story.step["reward_mm"] == pytest.approx(500, abs=0.2)
    live("surface", surface="wood")
    assert live.part("world") == {"speed": 1, "surface": "wood", "defect": "none"}
    live.desk.close()
    assert "500" in next(Path("runs").glob("*table.csv")).read_text()


def test_what_is_sent_stays_small_through_an_hour():
    story = Story({"mode": "learn", "learner": "q", "settings": {}}, Grid(16, 16))
    move = {"type": "step", "gx": 0, "gy": 0, "action": "up", "reward_mm": 1, "feedback_mm": 1}
    for step in range(1, 24_001):
        x_mm = 5000 if step == 777 else step % 300
        story.add(move | {"step": step, "t_ms": step * 150, "x_mm": x_mm})
    sent = scene.story_part(story)
    assert len(sent["whole"]) <= 2 * MOST_SPANS and len(json.dumps(sent)) < 25_000
    assert (777 * 150, 5000) in sent["whole"]  # thinning keeps the extremes
