import math
import random
from array import array
from collections import Counter

import numpy as np
import pytest

from inchbot_firmware.learners.base import at_once
from inchbot_firmware.learners.exploration import Explorer
from inchbot_firmware.learners.qlearning import QLearner
from inchbot_firmware.learners.textbook import discounted
from inchbot_firmware.learners.valueiteration import Ravensburg, TunedValueIteration
from inchbot_firmware.rng import Rng
from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import MAX_VISITS, Q_LIMIT, REWARD_LIMIT, SCALE, Policy
from inchbot_protocol.settings import Settings
from inchbot_sim.mdp import allowed
from inchbot_sim.solvers import best_cycle, cycle_mean, value_iteration
from inchbot_sim.tables import RewardTable, read_table
from inchbot_sim.training.qtable import policy_from_q
from support import ROOT

TEXTBOOK = read_table(ROOT / "worlds/textbook-3x3.csv")
KINDS = [QLearner, Ravensburg, TunedValueIteration]


def make(kind, policy, seed=0, **changes):
    return kind(policy, Settings(changes), Rng(seed))


def teach(learner, state, action, reward):
    at_once(learner.learn(state, action, reward))


def run(learner, rewards_mm, steps):
    policy = learner.policy
    state = policy.start
    for _ in range(steps):
        action = learner.choose(state)
        assert policy.grid.after(state, action) >= 0
        teach(learner, state, action, round(rewards_mm[policy.grid.slot(state, action)] * SCALE))
        state = policy.grid.after(state, action)
    return policy


def error_um(policy, table, gamma):
    errors = np.reshape(policy.q, (-1, 4)) - value_iteration(table, gamma).q * SCALE
    return np.abs(errors[allowed(table.grid)]).max()


def random_table(grid, seed):
    draw = random.Random(seed).randint
    return RewardTable(grid, [draw(-9000, 7000) / SCALE * (after >= 0) for after in grid.target])


@pytest.mark.parametrize("table", [TEXTBOOK, random_table(Grid(4, 2), 1)])
@pytest.mark.parametrize(("gamma", "alpha"), [(900, 1000), (900, 250), (500, 100), (980, 1000)])
def test_q_learning_converges_to_the_exact_values(table, gamma, alpha):
    learner = make(QLearner, Policy(table.grid), gamma=gamma, alpha=alpha, epsilon=1000)
    policy = run(learner, table.reward, 25_000 if gamma > 900 or alpha < 1000 else 5000)
    assert error_um(policy, table, gamma / 1000) <= 0.5 / (1 - gamma / 1000) + 1e-6


@pytest.mark.parametrize("kind", [Ravensburg, TunedValueIteration])
@pytest.mark.parametrize("grid", [Grid(3, 2), Grid(16, 9)])
def test_value_iteration_converges_to_the_exact_values(kind, grid):
    table, policy = random_table(grid, 2), Policy(grid)
    policy.reward = array("i", [round(mm * SCALE) for mm in table.reward])
    run(make(kind, policy, gamma=900), table.reward, 150 // kind.SWEEPS)
    assert error_um(policy, table, 0.9) <= 5


def test_ravensburg_stores_the_last_reward_and_sweeps_once():
    learner = make(Ravensburg, Policy(Grid(3, 2)))
    teach(learner, 2, 1, 1000)
    assert learner.explorer.epsilon(0) == 75
    assert (learner.policy.q[1 * 4], learner.policy.q[0]) == (900, 0)
    teach(learner, 2, 1, 2000)
    assert (learner.policy.reward[9], learner.policy.visits[9]) == (2000, 2)


def test_alpha_0_averages_without_a_dead_band():
    learner = make(QLearner, Policy(Grid(2, 2)), gamma=0, alpha=0)
    for reward in [0] * 2000 + [-400] * 2000:  # each step is far below one unit
        teach(learner, 0, 0, reward)
    assert learner.policy.q[0] == pytest.approx(-200, abs=40)
    assert learner.policy.reward[0] == pytest.approx(-200, abs=40)


def test_discounting_rounds_to_nearest_on_both_sides():
    for value in [*range(-2000, 2000, 5), Q_LIMIT]:
        assert discounted(value, 900) == -discounted(-value, 900)
        assert abs(discounted(value, 900) * 10 - value * 9) <= 5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sign", [1, -1])
def test_values_and_visits_saturate(kind, sign):
    policy = Policy(Grid(2, 2))
    policy.visits = array("H", [MAX_VISITS] * 16)
    run(make(kind, policy, gamma=999, epsilon=1000), [sign * REWARD_LIMIT / SCALE] * 16, 5000)
    policy.check()
    assert policy.q[0] == sign * Q_LIMIT


@pytest.mark.parametrize("kind", KINDS)
def test_a_bare_q_table_is_not_forgotten(kind):
    policy = policy_from_q(TEXTBOOK.grid, value_iteration(TEXTBOOK, 0.9).q)
    run(make(kind, policy, gamma=900, epsilon=0), TEXTBOOK.reward, 30)
    assert error_um(policy, TEXTBOOK, 0.9) <= 10


def test_value_iteration_resumes_from_q_learning():
    policy = run(make(QLearner, Policy(TEXTBOOK.grid)), TEXTBOOK.reward, 300)
    assert sum(policy.visits) == 300
    run(make(TunedValueIteration, policy), TEXTBOOK.reward, 20)
    assert policy.gait() == best_cycle(TEXTBOOK)[0]


@pytest.mark.parametrize("explore", ["greedy", "softmax", "vdbe"])
@pytest.mark.parametrize("kind", [QLearner, TunedValueIteration])
def test_each_exploration_finds_the_gait(kind, explore):
    policy = run(make(kind, Policy(TEXTBOOK.grid), explore=explore), TEXTBOOK.reward, 900)
    assert policy.gait() == best_cycle(TEXTBOOK)[0]


def test_settings_take_effect_between_steps():
    learner = make(QLearner, Policy(Grid(2, 2)))
    teach(learner, 1, 1, 1000)
    learner.settings.gamma, learner.settings.alpha, learner.settings.epsilon = 500, 200, 0
    teach(learner, 0, 0, 0)
    assert learner.policy.q[0] == 100
    assert {learner.choose(0) for _ in range(50)} == {0}


@pytest.mark.parametrize(
    ("explore", "epsilon", "weights"),
    [
        ("greedy", 400, [0.4, 0.4, 0.1, 0.1]),
        ("softmax", 500, [1, 1, math.exp(-1), math.exp(-2)]),
        ("softmax", 0, [1, 1, 0, 0]),
    ],
)
def test_moves_are_drawn_with_the_stated_chances(explore, epsilon, weights):
    policy = Policy(Grid(3, 3))
    policy.q[16:20] = array("i", [2000, 2000, 1000, 0])
    policy.reward[0] = -2000
    learner = make(QLearner, policy, explore=explore, epsilon=epsilon)
    counts = Counter(learner.choose(4) for _ in range(6000))
    shares = [counts[action] / 6000 for action in range(4)]
    assert shares == pytest.approx(np.divide(weights, sum(weights)), abs=0.02)


def test_vdbe_explores_again_where_values_change():
    learner = make(QLearner, Policy(Grid(2, 2)), explore="vdbe", gamma=0)
    for _ in range(20):
        teach(learner, 0, 0, 5000)
    assert learner.explorer.epsilon(0) < 5
    assert learner.explorer.epsilon(1) == 1000
    teach(learner, 0, 0, 4500)
    assert learner.explorer.epsilon(0) == pytest.approx(500 * math.tanh(0.5), abs=8)


def test_epsilon_follows_its_schedule_across_runs():
    policy, settings = Policy(Grid(5, 5)), Settings()
    for steps, epsilon in [(0, 0), (40, 300), (80, 600), (160, 350), (9000, 100)]:
        policy.visits[0] = steps
        explorer = Explorer(policy, settings, Rng(0), ((0, 0), (10, 600), (30, 100)))
        assert explorer.epsilon(0) == epsilon


def test_the_gait_is_the_best_greedy_cycle_wherever_the_arm_is():
    grid, elsewhere = Grid(5, 4), 0
    for seed in range(20):
        policy = run(make(QLearner, Policy(grid), seed), random_table(grid, seed).reward, 60)
        table = RewardTable(grid, list(policy.reward))
        cycles = [grid.cycle_from(state, policy.best_action) for state in range(grid.states)]
        means = [cycle_mean(table, cycle) for cycle in cycles]
        assert cycle_mean(table, policy.gait()) > max(means) - 1
        elsewhere += min(means) < max(means) - 1
    assert elsewhere
