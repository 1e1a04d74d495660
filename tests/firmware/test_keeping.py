"""What the robot has learned is never silently made worse, and `undo` brings back the rest."""

import json
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest

from inchbot.client import connect
from inchbot_firmware.persistence.storage import Storage
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.bench.crawling import walking_speed
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.build import Build
from support import ROOT, packed, press, records

SIM = ("--port", "sim://?flash=flash")
DESK = PhysicsWorld("fast", Build(), "desk", Grid(5, 5))


def run(robot, mode, seconds, fault="", after_ms=0, **options):
    """The run's last record. The fault strikes in mid-run, and is gone afterwards."""
    virtual = robot.link.port.virtual
    robot.start(mode, seconds, **{"seed": 1} | options)
    virtual.advance(after_ms)
    virtual.rig.fault = fault
    *_, end = robot.feed()
    virtual.rig.fault = ""
    return end


def speed(robot):
    return walking_speed(DESK, robot.download(), 0)


@pytest.fixture
def sprinted(robot):
    run(robot, "sprint", 30, leash_mm=0)
    return robot.download().stride


@pytest.mark.parametrize("mode", ["walk", "tune", "sprint", "learn"])
def test_at_a_wall_it_stops_and_keeps_its_stride(robot, sprinted, mode):
    assert run(robot, "walk", 60, "wall")["t_ms"] < 6000
    end = run(robot, mode, 120, "wall")  # no tick has passed, so the wall is still there
    assert (end["reason"], robot.download().stride) == ("blocked", sprinted)
    assert end["t_ms"] < 45_000


def test_a_first_learn_notices_a_wall_and_says_so(cli):
    port = ("--port", "sim://?fault=wall&flash=flash")
    assert "blocked" in cli.error("learn", "--seed", 1, "--seconds", 60, *port)
    assert cli.json("walk", *SIM)["speed_mm_s"] > 50


@pytest.mark.parametrize("first", [{"steps": 80}, {}], ids=["untimed", "timed"])
@pytest.mark.parametrize("second", [{"learner": "q"}, {"steps": 20}], ids=str)
def test_a_run_that_times_nothing_never_slows_the_walk(robot, first, second):
    run(robot, "learn", 30, **first)
    before = speed(robot)
    for seed in range(3):
        run(robot, "learn", 30, seed=seed, **second)
        assert speed(robot) > 0.9 * before > 45


def test_a_gait_that_has_stopped_working_gives_way(robot, virtual):
    run(robot, "learn", 30, steps=80)
    before = robot.download().gait()
    virtual.rig.body.change(Build(gy_bend_deg=-14), "desk")
    run(robot, "learn", 90, steps=200, leash_mm=0)
    assert not robot.download().stride and robot.download().gait() != before


def test_lifting_it_late_in_tuning_keeps_the_proved_stride(robot):
    run(robot, "learn", 30)
    before = speed(robot)
    assert run(robot, "tune", 60, "lifted", after_ms=50_000)["reason"] == "no-motion"
    assert speed(robot) > 1.1 * before


@pytest.mark.parametrize("after_ms", [8000, 15_000])
def test_lifting_it_in_a_first_learn_keeps_the_gait(robot, after_ms):
    assert run(robot, "learn", 30, "lifted", after_ms)["reason"] == "no-motion"
    assert speed(robot) > 45


@pytest.mark.parametrize("mode", ["learn", "sprint", "tune"])
def test_it_saves_every_20_seconds(robot, virtual, sprinted, mode, monkeypatch):
    save, saved_ms = Storage.save, [virtual.clock.now_ms]

    def note(storage, name, parts):
        saved_ms.extend([virtual.clock.now_ms] * name.startswith("policy"))
        save(storage, name, parts)

    monkeypatch.setattr(Storage, "save", note)
    run(robot, mode, 90)
    assert max(later - earlier for earlier, later in pairwise(saved_ms)) <= 21_000


def test_a_long_press_keeps_a_taught_and_tuned_gait(cli):
    cli("learn", "--steps", 40, *SIM)
    cli("learn", "--steps", 40, "--fresh", *SIM)
    cli("drive", "--moves", "down left left up right right", "--teach", *SIM)
    cli("tune", "--seconds", 15, "--seed", 1, *SIM)
    with connect(SIM[1]) as robot:
        tuned = packed(robot.download())
        press(robot.link.port.virtual, 2100)
        robot.stop()
        assert packed(robot.download_forgotten()) == tuned
        robot.undo()
        assert packed(robot.download()) == tuned


def state(cli):
    cli("download", "now.json", *SIM)
    return Path("now.json").read_text(), cli.json("config", *SIM)


@pytest.mark.parametrize(
    "command",
    [
        "learn --fresh --seconds 25 --seed 2",
        "tune --seconds 25 --seed 1",
        "upload other.json",
        "drive --teach --moves down,left,up,right",
        "calibrate --gx-us 1855 1145 --gy-us 1200 1800 --counts-per-m 30000",
    ],
)
def test_one_undo_takes_back_a_whole_command_and_a_second_restores_it(cli, command):
    cli("train", "--gait", "up right down left", "-o", "other.json")
    assert "nothing to undo" in cli.error("undo", *SIM)
    cli("learn", "--seed", 1, *SIM)
    before = state(cli)
    cli(*command.split(), *SIM)
    after = state(cli)
    assert after != before
    for expected in (before, after):
        cli("undo", *SIM)
        assert state(cli) == expected


def test_a_calibration_voids_every_grid_and_undo_leaves_other_settings(cli):
    cli("learn", "--steps", 40, *SIM)
    learned, settings = state(cli)
    cli("config", "grid=4x4", *SIM)
    backup = cli("calibrate", "--gx-us", 1855, 1145, *SIM).stderr.split('"')[1]
    cli("config", "grid=5x5", "leash_mm=300", *SIM)
    assert "no gait" in cli.error("walk", *SIM)
    cli("undo", *SIM)
    assert state(cli) == (learned, settings | {"leash_mm": 300})
    assert cli.json("config", "--import", backup, *SIM)["leash_mm"] == 300


def test_undoing_a_calibration_sets_aside_what_was_learned_with_it(cli):
    cli("calibrate", "--gx-us", 1855, 1145, *SIM)
    cli("learn", "--steps", 40, *SIM)
    learned = state(cli)
    cli("undo", *SIM)
    assert "no gait" in cli.error("walk", *SIM)
    cli("undo", *SIM)
    assert state(cli) == learned


@pytest.mark.parametrize(
    "commands",
    [
        ["learn --fresh --port sim://?flash=flash&fault=lifted"] * 2,
        ["calibrate --gx-us 1300 1700", "calibrate --gy-us 1300 1700"],
    ],
)
def test_a_second_mishap_leaves_the_gait_within_reach_of_undo(cli, commands):
    cli("learn", "--seed", 1, *SIM)
    learned = state(cli)
    for command in commands:
        cli(*command.split()[:1], *SIM, *command.split()[1:], code=int("lifted" in command))
    cli("undo", *SIM)
    assert state(cli) == learned


def test_a_stride_that_has_stopped_working_is_backed_up_and_named(cli):
    cli("learn", "--sprint", "--seed", 1, *SIM)
    learned = state(cli)[0]
    said = cli("tune", "--seed", 1, "--port", f"{SIM[1]}&fault=swapped-servos").stderr
    assert "inchbot doctor" in said and Path(said.split('"')[1]).read_text() == learned


def test_neither_a_few_steps_nor_a_table_world_use_up_the_undo(cli):
    cli("learn", "--seed", 1, *SIM)
    learned = state(cli)
    cli("learn", "--fresh", "--steps", 5, *SIM)
    cli("learn", "--steps", 10, *SIM)
    table = ("--port", f"{SIM[1]}&table={ROOT}/worlds/noisy-5x5.csv")
    for _ in range(2):
        cli("learn", "--fresh", "--steps", 40, *table)
    cli("undo", *SIM)
    assert state(cli) == learned


@pytest.mark.parametrize("renames", range(1, 11))
def test_a_power_cut_in_an_undo_leaves_it_done_or_not(robot, virtual, renames, monkeypatch):
    def found():
        virtual.restart()
        robot.greet()
        return packed(robot.download()), robot.settings.gx_first_us

    run(robot, "learn", 30, steps=30)
    old = found()
    robot.configure({"gx_first_us": 1855, "gx_last_us": 1145})
    new, rename, left = found(), Storage.rename, iter(range(renames))

    def rename_until_cut(*arguments):
        next(left)
        rename(*arguments)

    with monkeypatch.context() as patch, suppress(InchbotError):
        patch.setattr(Storage, "rename", rename_until_cut)
        robot.undo()
    first = found()
    robot.undo()
    assert {first, found()} == {old, new}


def test_a_calibration_that_cannot_be_backed_up_is_not_stored(cli, monkeypatch):
    before = state(cli)
    Path("file").touch()
    monkeypatch.setattr("inchbot.setup.settings.backup_folder", lambda: Path("file/backups"))
    cli.error("calibrate", "--gx-us", 1855, 1145, *SIM)
    assert state(cli) == before


def test_a_shared_settings_file_leaves_name_and_calibration(cli):
    other = ("--port", "sim://?flash=other")
    cli("config", "name=Ada", "gx_first_us=1855", "gx_last_us=1145", "leash_mm=300", *other)
    cli("config", "--export", "class.json", *other)
    before = cli.json("config", *SIM)
    assert cli.json("config", "--import", "class.json", *SIM) == before | {"leash_mm": 300}


def test_a_bad_stored_value_costs_only_itself(cli):
    before = cli.json("config", "name=Ada", "gx_first_us=1200", "pin_gx=2", "pin_gy=0", *SIM)
    stored = Storage("flash").load("settings", json.load) | {"learner": "magic", "colour": 1}
    Storage("flash").save("settings", [json.dumps(stored).encode()])
    assert cli.json("config", *SIM) == before
    assert "stored learner, colour" in cli("config", *SIM).stderr


def test_with_unwritable_flash_a_run_has_its_own_header(cli, monkeypatch):
    cli("learn", "--steps", 200, *SIM)

    def refuse(*_):
        raise OSError(30)

    for method in ("save", "remove"):
        monkeypatch.setattr(Storage, method, refuse)
    log = cli.json("walk", "--seconds", 2, *SIM)["log"]
    assert records(log, "run")[0]["mode"] == "walk" and not records(log, "step")


def test_nothing_is_undone_in_mid_run(robot, sprinted):
    robot.start("walk", 5)
    with pytest.raises(InchbotError, match="busy"):
        robot.undo()
