"""Seeded reward tables of crawlers that are not ours, for judging learners."""

import math
import random
from collections.abc import Callable
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.solvers import best_cycle
from inchbot_sim.tables import RewardTable

Field = NDArray[np.float64]  # one value per move, indexed [gy, gx, action]
Maker = Callable[[Grid, random.Random], tuple[Field, float]]  # rewards, and noise over their size

SCALES_MM = (0.5, 500.0)  # the range of a table's largest reward
LEAST_SPEED = 0.04  # of the largest reward; a body whose best gait is slower cannot crawl
_SUBSTEPS = 8


def make_table(family: str, seed: int, grid: Grid | None = None) -> RewardTable:
    """One world of a family, at a random scale and with each joint mirrored at random."""
    if family not in FAMILIES:
        raise InchbotError(f"There is no family {family!r}. Choose from {', '.join(FAMILIES)}.")
    grid = grid or Grid(5, 5)
    rng = random.Random(f"{family} {seed}")
    on_grid = np.array(grid.target).reshape(grid.ny, grid.nx, 4) >= 0
    while True:
        field, noise = FAMILIES[family](grid, rng)
        if rng.random() < 0.5:
            field = field[:, ::-1][:, :, [1, 0, 2, 3]]
        if rng.random() < 0.5:
            field = field[::-1][:, :, [0, 1, 3, 2]]
        size = np.abs(field[on_grid]).max()
        if size == 0:
            continue
        scale = SCALES_MM[0] * (SCALES_MM[1] / SCALES_MM[0]) ** rng.random()
        reward = field * on_grid * scale / size
        # Half of the noise is everywhere, and half grows with the move's own reward.
        sd = noise * (np.abs(reward) + _rms(reward)) / 2 * on_grid
        table = RewardTable(grid, reward.round(4).ravel().tolist(), sd.round(4).ravel().tolist())
        if best_cycle(table)[1] >= LEAST_SPEED * scale:
            return table


def flawed_log(table: RewardTable, seed: int) -> tuple[RewardTable, list[list[float]]]:
    """A few readings of each slot, as a rough robot would log them, and the table of their means.

    The encoder is coarse and may count the wrong way, the foot slips, and some moves rock the body.
    """
    rng, top = random.Random(f"log {seed}"), max(map(abs, table.reward))
    noise, wrong_way = rng.choice((0.05, 0.2, 0.4)), rng.choice((0, 0.06, 0.1))
    slipping, rocking = rng.choice((0, 0, 0.2, 0.5)), rng.choice((0, 0.1, 0.3))
    count = top * rng.choice((0.1, 0.1, 0.33, 0.5, 1))

    def reading(mm: float, rocks: bool) -> float:
        mm *= rng.gauss(1, noise) * (rng.random() >= slipping)
        mm *= -1 if rng.random() < wrong_way else 1
        mm -= 0.4 * top * (rocks and rng.random() < 0.5)
        mm += top * rng.uniform(-2, 2) * (rng.random() < 0.01)
        return count * math.floor(mm / count + rng.random())

    log = [[0.0] for _ in range(table.grid.slots)]
    for slot in table.grid.moves():
        rocks = rng.random() < rocking
        log[slot] = [reading(table.reward[slot], rocks) for _ in range(rng.randint(4, 20))]
    return RewardTable(table.grid, [fmean(readings) for readings in log]), log


def _arm(grid: Grid, rng: random.Random) -> Field:
    """A two-link arm of any shape, which pulls the body while its foot is below the floor."""
    shoulder, elbow = rng.uniform(-10, 50), rng.uniform(-125, -55)
    lift, stroke, forearm = rng.uniform(20, 70), rng.uniform(30, 110), rng.uniform(0.6, 1.6)
    gy = np.radians(shoulder + lift * np.linspace(-0.5, 0.5, (grid.ny - 1) * _SUBSTEPS + 1))
    gx = np.radians(elbow + stroke * np.linspace(-0.5, 0.5, (grid.nx - 1) * _SUBSTEPS + 1))
    foot = np.exp(1j * gy)[:, None] * (1 + forearm * np.exp(1j * gx))
    depth = (np.quantile(foot.imag, rng.uniform(0.15, 0.75)) - foot.imag) / np.ptp(foot.imag)
    grip = np.clip(depth / rng.choice((1e-6, 0.05, 0.15, 0.3)), 0, 1)
    grip *= 1 - rng.choice((0, 0, 0.8)) * np.clip(depth, 0, 1)  # a raised body may slide
    reach = foot.real + rng.uniform(0, 0.4) * np.ptp(foot.imag) * np.clip(depth, 0, 1)
    forwards, backwards = rng.choice(((1, 1), (1, 1), (0.8, 1), (1, 0.8), (1, 0.6)))

    field = np.zeros((grid.ny, grid.nx, 4))
    for view, x, held in ((field[:, :, :2], reach, grip), (_up_down(field), reach.T, grip.T)):
        x, held = x[::_SUBSTEPS], held[::_SUBSTEPS]
        pull = -np.diff(x) * (held[:, 1:] + held[:, :-1]) / 2
        pull = pull.reshape(len(x), -1, _SUBSTEPS).sum(axis=2)
        view[:, :-1, 0], view[:, 1:, 1] = pull, -pull
    return field * np.where(field > 0, forwards, backwards)


def _kinematic(grid: Grid, rng: random.Random) -> tuple[Field, float]:
    return _roughened(_arm(grid, rng), rng, rng.choice((0, 0.05, 0.1))), rng.choice((0, 0, 0.05))


def _rough(grid: Grid, rng: random.Random) -> tuple[Field, float]:
    """As measured on a real robot: lifting may earn as much as stroking, and little cancels."""
    field = _arm(grid, rng)
    field[:, :, 2:] *= rng.uniform(1, 2)
    return _roughened(field, rng, rng.uniform(0.15, 0.7)), rng.choice((0, 0, 0.1, 0.25))


def _smooth(grid: Grid, rng: random.Random) -> tuple[Field, float]:
    """No body at all: random waves, unrelated between the joints."""
    gy, gx = np.mgrid[0 : 1 : grid.ny * 1j, 0 : 1 : grid.nx * 1j]
    busy, uneven = rng.uniform(2, 5), rng.uniform(0, 0.4)

    def waves() -> Field:
        phases = [rng.gauss(0, busy) * gx + rng.gauss(0, busy) * gy for _ in range(6)]
        return np.sum([np.cos(phase + rng.uniform(0, 7)) for phase in phases], axis=0)  # type: ignore[no-any-return]

    field = np.zeros((grid.ny, grid.nx, 4))
    for view, turn in ((field[:, :, :2], np.asarray), (_up_down(field), np.transpose)):
        odd, even = turn(waves())[:, 1:], uneven * turn(waves())[:, 1:]
        view[:, :-1, 0], view[:, 1:, 1] = even + odd, even - odd
    return _roughened(field, rng, rng.uniform(0, 0.2)), rng.choice((0, 0.1))


def _textbook(grid: Grid, rng: random.Random) -> tuple[Field, float]:
    """The lowest rows pull by one unit a move, and nothing else earns anything."""
    field = np.zeros((grid.ny, grid.nx, 4))
    field[: rng.randint(1, grid.ny // 2), :, :2] = (-1, 1)
    return field, rng.choice((0, 0.1, 0.2))


def _random(grid: Grid, rng: random.Random) -> tuple[Field, float]:
    return _noise((grid.ny, grid.nx, 4), rng), 0


def _roughened(field: Field, rng: random.Random, roughness: float) -> Field:
    """Each move gets an error of its own, mostly where the foot is on the ground."""
    size = _rms(field)
    everywhere = rng.choice((0.05, 0.3, 0.7))
    local = everywhere * size + (1 - everywhere) * np.minimum(np.abs(field) + size, 9 * abs(field))
    return field + roughness * 0.7 * local * _noise(field.shape, rng)


def _up_down(field: Field) -> Field:
    """A view in which up and down are laid out as right and left are."""
    return field[:, :, 2:].transpose(1, 0, 2)


def _noise(shape: tuple[int, ...], rng: random.Random) -> Field:
    return np.reshape([rng.gauss(0, 1) for _ in range(int(np.prod(shape)))], shape)


def _rms(field: Field) -> float:
    return float(np.sqrt(np.mean(field**2)))


FAMILIES: dict[str, Maker] = {
    "kinematic": _kinematic,
    "rough": _rough,
    "smooth": _smooth,
    "textbook": _textbook,
    "random": _random,
}
UNFAMILIAR = ("kinematic", "rough", "smooth", "textbook")  # those with structure to find
