"""What a log shows at each position."""

import json
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest

from dashboard.support import logs
from inchbot.dashboard.messages.outbox import encode
from inchbot.dashboard.messages.posts import GridView
from inchbot.dashboard.replay.display import frame_at, grid_at
from inchbot.dashboard.replay.log_index import LogIndex
from inchbot.runlog import read_log
from inchbot_firmware.learners import LEARNERS
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.policy import SCALE
from support import packed, records


def index_of(path):
    index = LogIndex(read_log(path))
    index.relearn_for(60)
    return index


@pytest.mark.parametrize("learner", list(LEARNERS))
def test_a_replay_recomputes_the_robots_q_table(live, robot, learner):
    live("learner", learner=learner)
    for _ in range(2):  # the second run starts from what the first one learned
        live("learn")
        live.steps(10)
        live("reward", mm=-3)
        live("set", setting="epsilon", value=0.5)
        live("drive", action="left")
        live("learn")
        live.steps(25)
        live("stop")
    index = index_of(logs()[1])
    index.log.policy = None
    timeline = index.timeline_at(index.last)
    q_mm, gait = [q / SCALE for q in robot.q_values()], robot.download().gait()
    expected = GridView.of(robot.grid, "Q-values in mm, recomputed", q_mm, gait)
    expected.visits = live.timeline.visits
    assert grid_at(index, index.last, timeline) == expected
    assert timeline.last_step == live.timeline.last_step
    assert packed(index.log.prior) == packed(read_log(logs()[0]).policy)  # it learned on a copy


def test_a_replay_invents_no_q_values(cli):
    for name in ("first", "second"):
        cli("learn", "--port", "sim://", "--steps", 20, "--learner", "q", "--log", name)
    lines = Path("second").read_text().splitlines()
    Path("second").write_text("\n".join(line for line in lines if '"prior"' not in line))
    index = index_of(Path("second"))
    shown = grid_at(index, 1, index.timeline_at(1))
    assert shown.title == "Mean rewards in mm (the log has no Q here)"
    known = [value for value in shown.values if value is not None]
    assert known == [records("second", "step")[0]["reward_mm"]]


def test_an_edited_log_replays_or_is_refused(live):
    live("learner", learner="q")
    live("step")
    live("set", setting="alpha", value=0.5)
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
            index = index_of(Path("edited"))
            for position in range(index.last + 1):
                timeline = index.timeline_at(position)
                encode(grid_at(index, position, timeline))
                encode(frame_at(index, position, timeline, 0))
                encode(timeline.progress(index.trace))
                shown += 1
    assert shown > 100
