"""Every format ever released still opens, whole. Samples are only ever added, never changed."""

import shutil
from pathlib import Path

from inchbot.policy_file import read_policy_file
from inchbot.runlog import read_log
from support import SAMPLES, packed, records


def test_policy_file_1():
    policy = read_policy_file(SAMPLES / "policy-1.json")
    assert (str(policy.grid), policy.start, policy.gait()) == ("3x2", 2, [0, 3, 4, 5, 2, 1])
    assert (policy.q[0], policy.reward[5], policy.visits[2]) == (-11065, 15248, 2)
    assert list(policy.stride[:6]) == [1000, 0, 148, 500, 0, 92]


def test_run_log_1():
    log = read_log(SAMPLES / "run-1.jsonl")
    assert (log.header["robot"]["name"], str(log.grid), log.header["seed"]) == ("sample", "3x2", 1)
    assert (len(log.of_type("step")), log.of_type("step")[-1]["reward_mm"]) == (12, 15.125)
    assert log.policy.q[0] == -2621


def test_settings_file_1(cli):
    settings = cli.json("config", "--import", SAMPLES / "settings-1.json", "--port", "sim://")
    assert (settings["name"], settings["grid"], settings["gamma"]) == ("sample", "3x2", 0.8)


def test_flash_1(cli):
    shutil.copytree(SAMPLES / "flash-1", "flash")
    port = ("--port", "sim://?flash=flash")
    assert cli.json("config", *port)["name"] == "sample"
    cli("download", "--forgotten", "old.json", *port)
    expected = read_policy_file(SAMPLES / "policy-1.json")
    assert packed(read_policy_file(Path("old.json"))) == packed(expected)
    cli("download", "now.json", *port)
    assert sum(read_policy_file(Path("now.json")).visits) == 12
    log = cli.json("log", *port)["log"]
    assert [step["step"] for step in records(log, "step")] == list(range(1, 13))
    assert all(abs(step["reward_mm"]) < 30 for step in records(log, "step"))
