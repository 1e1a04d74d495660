import ast
import importlib
import random
import sys
import types
from array import array
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, median

import numpy as np
import pytest

from inchbot_firmware.learners.fast import constants
from inchbot_firmware.learners.fast.learner import FastLearner
from inchbot_firmware.learners.fast.planner import Plan
from inchbot_firmware.learners.fast.reward_model import ZERO
from inchbot_firmware.rng import Rng
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import DOWN, LEFT, RIGHT, UP, Grid
from inchbot_protocol.policy import Policy, clamp_reward
from inchbot_protocol.settings import Settings
from inchbot_sim.families import FAMILIES, UNFAMILIAR, flawed_log, make_table
from inchbot_sim.solvers import best_cycle, cycle_mean
from inchbot_sim.tables import RewardTable, read_table
from inchbot_sim.training.policies import policy_for, taught_policy
from inchbot_sim.training.reference import Constants, ReferenceLearner
from support import TEXTBOOK, random_policy


def crawler(rows=(0, 1), mm=10.0, pull=LEFT):
    """The foot holds in these rows of a 5x5 grid."""
    grid = Grid(5, 5)
    reward = [0.0] * grid.slots
    for slot, target in enumerate(grid.target):
        if target >= 0 and slot % 4 in (LEFT, RIGHT) and slot // 20 in rows:
            reward[slot] = mm if slot % 4 == pull else -mm
    return RewardTable(grid, reward)


class Run:
    def __init__(self, table, seed=0, policy=None, kind=FastLearner, log=None):
        self.table, self.log, self.rng = table, log, random.Random(seed)
        self.policy = policy or Policy(table.grid)
        self.learner = kind(self.policy, Settings(), Rng(seed))
        self.mm = 0
        self.think()

    def think(self):
        while self.learner.think():
            pass

    def step(self, off_mm=0):
        state = self.policy.start
        action = self.learner.choose(state)
        slot = self.table.grid.slot(state, action)
        self.policy.start = self.table.grid.target[slot]
        assert self.policy.start >= 0
        self.mm += self.table.reward[slot]
        mm = self.rng.gauss(self.table.reward[slot], self.table.sd[slot] + 0.03) + off_mm
        reading = clamp_reward(round(1000 * (self.rng.choice(self.log[slot]) if self.log else mm)))
        self.learner.observe(state, action, reading)
        self.think()
        return slot, reading

    def qualities(self, steps):
        best = best_cycle(self.table)[1]
        for _ in range(steps):
            self.step()
            yield cycle_mean(self.table, self.policy.gait()) / best

    def steps_to_gait(self, most=300, good=0.9):
        held = 0
        for step, quality in enumerate(self.qualities(most + 20), 1):
            held = held + 1 if quality >= good else 0
            if held > 20:
                return step - 20
        return float("inf")


def settled(table):
    run = Run(table)
    assert list(run.qualities(120))[-1] == 1
    return run


@pytest.mark.parametrize("sides", [(2, 2), (5, 5), (3, 9), (16, 16)])
def test_the_planner_finds_the_exact_best_cycle_from_any_earlier_plan(sides):
    grid, rng = Grid(*sides), random.Random(1)
    plan, policy = Plan(grid), Policy(grid)
    for top in (3, 1000, ZERO - 1) * 2:
        table = RewardTable(grid, [rng.randint(-top, top) for _ in range(grid.slots)])
        plan.reward = array("H", [ZERO + reward for reward in table.reward])
        while plan.work():
            pass
        plan.write_q(policy.q, 0)
        policy.start = rng.randrange(grid.states)
        assert best_cycle(table)[1] - 1 < cycle_mean(table, policy.gait())


def test_both_implementations_have_the_same_constants():
    integers = {name.lower(): value for name, value in vars(constants).items() if name.isupper()}
    assert integers == {name: round(4096 * value) for name, value in asdict(Constants()).items()}


@pytest.mark.parametrize(
    ("family", "sides"),
    [("kinematic", (5, 5)), ("rough", (3, 6)), ("smooth", (7, 4)), ("random", (2, 2))],
)
def test_the_integers_follow_the_reference_through_a_wild_reading_and_a_change(family, sides):
    grid = Grid(*sides)
    moves, table = grid.moves(), make_table(family, 3, grid)
    size = max(map(abs, table.reward))
    table = RewardTable(grid, [20 * mm / size for mm in table.reward])
    run, reference = Run(table), ReferenceLearner(grid, Constants())
    learner, model, compared = run.learner, run.learner.model, 0
    for step in range(240):
        if step == 180:
            run.table = RewardTable(grid, [-mm for mm in table.reward])
        reference.gait = run.policy.gait()  # of two that tie, each may hold another
        reference.observe(*run.step(40 * (step == 30)))
        assert learner.changes_noticed == reference.changes_noticed
        assert list(run.policy.visits) == list(reference.visits)
        # The estimate votes between a move's first two readings, so means inherit its rounding.
        rounding = max(0.08 * reference.scale, 0.005 * max(abs(reference.mean)))
        assert np.allclose(run.policy.reward, reference.mean, atol=rounding)

        tables = (
            model.estimate,
            model.uncertainty,
            learner.optimistic.reward,
            learner.pessimistic.reward,
        )
        ours = (np.array(tables) - [[ZERO], [0], [ZERO], [ZERO]]) * 2.0**model.shift / 256
        exact = np.array(
            [reference.estimate, reference.uncertainty, reference.upper, reference.lower]
        )
        assert np.allclose(ours[:2, moves], exact[:2, moves], atol=rounding)
        margin = abs(abs(reference.mean - reference.estimate) - reference.uncertainty)
        if any((reference.visits == 1) & (margin < rounding / 10)):
            continue  # rounding decides whether that reading is odd
        compared += 1
        exact = exact.clip(max=(ZERO - 1) * 2.0**model.shift / 256)  # the most that a plan holds
        assert np.allclose(ours[2:, moves], exact[2:, moves], atol=rounding)
        for plan, bound in ((learner.optimistic, exact[2]), (learner.pessimistic, exact[3])):
            bounds = RewardTable(grid, bound.tolist())
            cycle = grid.cycle_from(run.policy.start, plan.action.__getitem__)
            assert cycle_mean(bounds, cycle) > best_cycle(bounds)[1] - rounding / 4
    assert compared > 150
    assert learner.changes_noticed == 1


def test_the_first_move_varies_with_the_seed():
    assert {Run(crawler(), seed).step()[0] % 4 for seed in range(20)} == {0, 1, 2, 3}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_is_repeatable_varied_and_can_crawl(family):
    tables = [make_table(family, seed, Grid(4, 3)) for seed in (1, 1, 2)]
    assert tables[0].reward == tables[1].reward != tables[2].reward
    assert best_cycle(tables[0])[1] > 0


def test_an_unknown_family_is_refused():
    with pytest.raises(InchbotError, match="kinematic"):
        make_table("snake", 0)


def test_unfamiliar_tables_are_learned_in_few_steps():
    steps = [
        Run(make_table(UNFAMILIAR[seed % 4], seed), seed).steps_to_gait() for seed in range(40)
    ]
    assert median(steps) <= 35
    assert sum(count <= 150 for count in steps) >= 38


@pytest.mark.parametrize("mm", [0.4, 10, 900])
@pytest.mark.parametrize(("rows", "pull"), [((0,), LEFT), ((3, 4), RIGHT)])
def test_scale_and_mirroring_do_not_matter(mm, rows, pull):
    assert Run(crawler(rows, mm, pull)).steps_to_gait() <= 60


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_the_very_best_gait_where_there_is_no_structure(seed):
    assert Run(make_table("random", seed), seed).steps_to_gait(2000, good=0.999) <= 2000


@pytest.mark.parametrize("sides", [(2, 2), (2, 16), (16, 2), (9, 9)])
def test_it_learns_on_other_grids(sides):
    assert Run(make_table("textbook", 1, Grid(*sides))).steps_to_gait() <= 150


def test_any_one_raised_move_of_the_textbook_table_is_found():
    for slot in Grid(3, 3).moves():
        table = read_table(TEXTBOOK)
        table.reward[slot] = 5
        assert Run(table, slot).steps_to_gait() <= 150


@pytest.mark.parametrize(("at", "off_mm"), [(0, -20), (0, 20), (5, -20), (10, 20)])
def test_one_bad_reading_costs_less_than_a_lap(at, off_mm):
    def steps(seed, off_mm):
        run = Run(crawler(), seed)
        for step in range(at + 1):
            run.step(off_mm * (step == at))
        return at + 1 + run.steps_to_gait()

    clean, upset = (median(steps(seed, off) for seed in range(21)) for off in (0, off_mm))
    assert upset - clean < len(best_cycle(crawler())[0])


def test_the_readings_of_rough_robots_give_good_gaits_and_few_alarms():
    final, alarmed = [], 0
    for seed in range(40):
        table, log = flawed_log(read_table(TEXTBOOK), seed)
        run = Run(table, seed, log=log)
        final.append(list(run.qualities(300))[-1])
        alarmed += run.learner.changes_noticed > 0
    assert fmean(final) >= 0.85
    assert alarmed <= 2


def test_once_sure_it_mostly_walks():
    run = settled(crawler())
    before = run.mm
    assert min(run.qualities(200)) == 1
    assert (run.mm - before) / 200 > 0.85 * best_cycle(run.table)[1]
    assert run.learner.changes_noticed == 0


@pytest.mark.parametrize(("pushed", "alarms"), [((), 0), ((50, 51, 52, 53), 1)])
def test_wild_readings_and_a_push_leave_it_with_the_best_gait(pushed, alarms):
    """A push that lasts for two readings of a move is believed, and its end is then a change."""
    run = settled(crawler())
    for step in range(200):
        run.step(40 if step in pushed else (-35, 30)[step % 2] * (step % 19 == 0))
    assert cycle_mean(run.table, run.policy.gait()) == best_cycle(run.table)[1]
    assert run.learner.changes_noticed <= alarms


@pytest.mark.parametrize("rows", [(0,), (0, 1, 2), (4,)])
def test_it_notices_a_changed_world_and_recovers(rows):
    run = settled(crawler())
    run.table = crawler(rows)
    assert run.steps_to_gait() <= 60
    assert run.learner.changes_noticed == 1


def test_it_resumes_from_the_policy_alone():
    policy = settled(crawler()).policy
    gait = policy.gait()
    run = Run(crawler(), 1, policy)
    assert policy.gait() == gait
    assert min(run.qualities(40)) == 1


def test_a_right_prior_is_walked_at_once():
    run = Run(crawler(), policy=policy_for(crawler()))
    assert min(run.qualities(30)) == 1
    assert run.mm > 0.7 * 30 * best_cycle(run.table)[1]


@pytest.mark.parametrize(
    ("taught", "most"),
    [
        (crawler(pull=RIGHT), 10),
        (crawler(rows=(3, 4)), 20),
        (crawler(rows=(0,)), 40),
        (crawler(rows=(0,), mm=500), 50),
        (make_table("random", 1), 50),
    ],
)
def test_a_wrong_prior_is_corrected(taught, most):
    assert Run(crawler(), policy=policy_for(taught)).steps_to_gait() <= most


def test_a_given_gait_is_walked_first_and_never_swapped_for_a_worse_one():
    table = crawler()
    loop = [DOWN, LEFT, LEFT, UP, RIGHT, RIGHT]
    run = Run(table, policy=taught_policy(table.grid, 12, loop))
    given = cycle_mean(table, run.policy.gait()) / best_cycle(table)[1]
    qualities = list(run.qualities(len(loop)))
    assert run.mm == 20
    qualities += run.qualities(80)
    assert min(qualities) == given
    assert qualities[-1] == 1


class Checked(ast.NodeTransformer):
    """Wraps all arithmetic in a check: 32 bits in viper, MicroPython's 31 elsewhere."""

    bits = 30

    def visit_FunctionDef(self, node):
        self.bits = 31 if node.decorator_list else 30
        node.body = [self.visit(statement) for statement in node.body]
        return node

    def visit_AnnAssign(self, node):
        return node

    def visit_BinOp(self, node):
        arguments = [self.generic_visit(node), ast.Constant(self.bits)]
        return ast.Call(ast.Name("_fits", ast.Load()), arguments, [])

    def visit_AugAssign(self, node):
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        return ast.Assign([node.target], self.visit(ast.BinOp(old, node.op, node.value)))


def fits(value, bits):
    if type(value) is float or (type(value) is int and value >> bits not in (0, -1)):
        raise OverflowError(value)
    return value


@pytest.fixture
def checked_learner(monkeypatch):
    for name in ("planner", "reward_model", "readings", "prior", "learner"):
        original = importlib.import_module(f"inchbot_firmware.learners.fast.{name}")
        tree = Checked().visit(ast.parse(Path(original.__file__).read_text(encoding="utf-8")))
        module = types.ModuleType(original.__name__)
        module._fits = fits
        exec(compile(ast.fix_missing_locations(tree), original.__file__, "exec"), vars(module))
        monkeypatch.setitem(sys.modules, original.__name__, module)
    return module.FastLearner


@pytest.mark.parametrize("sides", [(2, 2), (4, 3)])
def test_nothing_overflows_on_extreme_readings(checked_learner, sides):
    grid, rng = Grid(*sides), random.Random(0)
    for policy in (Policy(grid), random_policy(0, *sides)):
        run = Run(RewardTable(grid, [0.0] * grid.slots), policy=policy, kind=checked_learner)
        for step in range(180):
            run.step(rng.choice([(0,), (1000, -1000), (1000,), (0, 0.2, -1000)][step // 15 % 4]))
        policy.check()


def test_nothing_overflows_with_every_sum_at_its_largest(checked_learner):
    grid = Grid(16, 16)
    policy = Policy(grid)
    run = Run(RewardTable(grid, [0.0] * grid.slots), policy=policy, kind=checked_learner)
    for slot in range(grid.slots):  # wholly smooth, and as large as its unit allows
        policy.reward[slot], policy.visits[slot] = (1 - slot % 2 * 2) * 1_000_000, 2
    run.step(-1000)
    assert max(run.learner.model.mean) > ZERO + 7800
    policy.check()
