from itertools import islice

import numpy as np
import pytest

from inchbot.policy_file import write_policy_file
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.enumeration import count_policies, enumerate_policies
from inchbot_sim.mdp import Mdp, allowed, epsilon_greedy
from inchbot_sim.solvers import best_cycle, cycle_mean, sweeps, value_iteration
from inchbot_sim.tables import RewardTable, read_table, write_table
from inchbot_sim.training.qtable import policy_from_q
from support import TEXTBOOK, every_cycle

TEXTBOOK_VALUES = [[2.660, 3.394, 4.055], [2.956, 3.285, 3.649], [2.660, 2.956, 3.285]]


def random_table(nx, ny, seed, whole=False):
    grid = Grid(nx, ny)
    rewards = np.random.default_rng(seed).normal(0, 1, grid.slots) * allowed(grid).ravel()
    return RewardTable(grid, (rewards.round() if whole else rewards).tolist())


def random_mdp(nx, ny, seed):
    """Even seeds have moves that fail; with odd ones a move can end anywhere."""
    random, table = np.random.default_rng(seed), random_table(nx, ny, seed)
    mdp = Mdp.of(table, random.uniform(0, 0.8, table.grid.slots))
    anywhere = random.dirichlet([0.2] * (nx * ny), (nx * ny, 4))
    return Mdp(mdp.grid, anywhere, mdp.reward) if seed % 2 else mdp


def one_step(mdp, v, gamma, state):
    return {
        action: mdp.reward[state, action] + gamma * sum(mdp.transition[state, action] * v)
        for action in range(4)
        if mdp.grid.after(state, action) >= 0
    }


@pytest.mark.parametrize("gamma", [0, 0.5, 0.9, 0.999])
@pytest.mark.parametrize("seed", range(6))
def test_values_satisfy_the_bellman_equations(seed, gamma):
    mdp = random_mdp(2 + seed, 7 - seed, seed)
    best = value_iteration(mdp, gamma)
    policy = np.random.default_rng(seed).random((mdp.grid.states, 4)) * allowed(mdp.grid)
    policy /= policy.sum(axis=1, keepdims=True)
    other = mdp.evaluate(policy, gamma)
    for state in range(mdp.grid.states):
        assert best.v[state] == pytest.approx(max(one_step(mdp, best.v, gamma, state).values()))
        q = one_step(mdp, other.v, gamma, state)
        assert other.v[state] == pytest.approx(sum(policy[state, a] * q[a] for a in q))
        assert {a: other.advantage[state, a] + other.v[state] for a in q} == pytest.approx(q)


@pytest.mark.parametrize("side", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_solvers_agree_with_enumeration(side, seed):
    mdp = random_mdp(side, side, seed)
    policies, values = enumerate_policies(mdp, 0.9)
    best = value_iteration(mdp, 0.9)
    assert len(np.unique(policies, axis=0)) == count_policies(mdp.grid)
    assert values.max(axis=0) == pytest.approx(best.v)
    assert policies[0].tolist() == best.best_actions()
    assert next(islice(sweeps(mdp, 0.9), 300, None)).v == pytest.approx(best.v)


def test_policy_counts():
    counts = [count_policies(Grid(side, side)) for side in (2, 3, 4, 5)]
    assert counts == [16, 5184, 26_873_856, 2_229_025_112_064]


@pytest.mark.parametrize("seed", range(40))
def test_no_cycle_beats_the_best(seed):
    table = random_table(2 + seed % 3, 3, seed, whole=seed % 2)  # whole rewards make ties
    for slot in table.grid.moves():
        if seed % 4 < 2:  # no wiggle pays, so the best cycle is long
            table.reward[table.grid.reverse(slot)] = -table.reward[slot]
    cycles = list(every_cycle(table.grid))
    cycle, mean = best_cycle(table)
    assert tuple(cycle) in cycles
    assert mean == pytest.approx(max(cycle_mean(table, other) for other in cycles))


@pytest.mark.parametrize("whole", [False, True])
def test_near_gamma_1_values_approach_the_best_mean(whole):
    table = random_table(16, 16, 0, whole)
    values = value_iteration(table, 0.999999)
    assert values.v * 1e-6 == pytest.approx(best_cycle(table)[1], abs=1e-3)
    assert values.q.max(axis=1) == pytest.approx(values.v, abs=1e-6)


@pytest.mark.parametrize("states", [[], [0], [0, 4], [2, 3], [0, 1, 4], [9, 10]])
def test_only_a_cycle_has_a_mean(states):
    with pytest.raises(InchbotError, match="no cycle"):
        cycle_mean(read_table(TEXTBOOK), states)


def test_epsilon_is_shared_among_the_moves_on_the_grid():
    policy = epsilon_greedy(Grid(2, 2), [0, 2, 3, 1], 0.2)
    assert policy[0] == pytest.approx([0.9, 0, 0.1, 0])


def test_solve_gives_the_textbook_values(cli):
    result = cli.json("solve", TEXTBOOK, "--gamma", 0.9)
    assert np.round(result["values"], 3).tolist() == TEXTBOOK_VALUES
    assert result["best_cycle"] == [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0], [1, 0]]
    assert result["best_mm_per_step"] == pytest.approx(1 / 3)
    assert result["advantage"][0][0] == [
        pytest.approx(-0.605, abs=1e-3),
        None,
        pytest.approx(0),
        None,
    ]


def test_solve_shows_sweeps_moves_and_policies(cli):
    text = cli("solve", TEXTBOOK, "--sweeps", 2, "--q", "--enumerate", 1).stdout
    assert "gy 0  0.000  1.000  1.900" in text
    assert " 2  0 left         4.055       0.000" in text
    assert "3.211  rrd/rrd/ull" in text
    assert "one of 5,184" in text


def test_failing_moves_act_like_a_lower_discount(cli):
    """Waiting for a move to succeed discounts it by (1 - p) γ / (1 - p γ)."""
    failing = cli.json("solve", TEXTBOOK, "--fail", 0.5)
    sure = cli.json("solve", TEXTBOOK, "--gamma", 0.45 / 0.55)
    assert np.array(failing["values"]) == pytest.approx(np.array(sure["values"]) * 0.5 / 0.55)
    assert failing["best_mm_per_step"] == pytest.approx(1 / 6)


def test_solve_evaluates_a_given_policy(cli, tmp_path):
    wiggle = cli.json("solve", TEXTBOOK, "--policy", "DDD/ddd/→ll")
    assert wiggle["values"][0][1] == pytest.approx(1 / 1.9)
    assert (wiggle["cycle"], wiggle["mm_per_step"]) == ([[0, 0], [1, 0]], 0)
    table = read_table(TEXTBOOK)
    write_policy_file(policy_from_q(table.grid, value_iteration(table, 0.9).q), tmp_path / "p.json")
    values = cli.json("solve", TEXTBOOK, "--policy", "p.json")["values"]
    assert np.round(values, 3).tolist() == TEXTBOOK_VALUES
    exploring = cli.json("solve", TEXTBOOK, "--policy", "p.json", "--epsilon", 0.2)["values"]
    assert np.all(np.less(exploring, values))


def test_solve_refuses_what_it_cannot_do(cli):
    write_table(random_table(4, 4, 0), "big.csv")
    assert "26,873,856 policies" in cli.error("solve", "big.csv", "--enumerate", 1)
    assert "3 rows of 3 letters" in cli.error("solve", TEXTBOOK, "--policy", "rxd/rrd/ull")
    assert "moves right from (2, 2)" in cli.error("solve", TEXTBOOK, "--policy", "rrr/rrd/ull")
    assert "--gamma" in cli.error("solve", TEXTBOOK, "--gamma", 1, code=2)
    assert "absent.csv" in cli.error("solve", "absent.csv")
