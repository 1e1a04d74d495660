from dataclasses import replace

from inchbot_sim.training import tuner
from inchbot_sim.training.reference import Constants


def test_a_learner_that_keeps_its_first_gait_costs_more():
    shipped = Constants()
    assert tuner.cost(shipped, range(2)) < tuner.cost(replace(shipped, hysteresis=50), range(2))


def test_the_search_closes_in_on_the_least_cost(monkeypatch, capsys):
    monkeypatch.setattr(tuner, "cost", lambda constants, seeds: abs(constants.clip - 20))
    tuner.main(["--generations", "40", "--jobs", "1"])
    lines = dict(line.split(" = ") for line in capsys.readouterr().out.splitlines() if "=" in line)
    assert 19 < int(lines["CLIP"].split()[0]) / 4096 < 21
