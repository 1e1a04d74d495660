"""Neural fitted Q iteration (Riedmiller, 2005) on continuous joint angles in the fast model.

    fit Q(angles, a) to r + γ max Q(next angles, a'), over a fixed batch of moves, again and again

Fitting the whole network is slow, so between two such fits its last layer alone is fitted many
times by least squares.
"""

import warnings
from array import array

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from inchbot_protocol.grid import DIRECTIONS, Grid
from inchbot_protocol.policy import SCALE, Policy
from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.fast import FastBody
from inchbot_sim.bodies.stepper import Stepper
from inchbot_sim.mdp import Floats, allowed
from inchbot_sim.training.qtable import policy_from_q

GAMMA = 0.99
POSES = 1000  # each of the four moves is tried from each
HIDDEN = (32, 32)
NETWORK_FITS = 8
LAST_LAYER_FITS = 40
_SIM_TO_REAL = 0.1  # how far off a real move may be, in the units that the network is fitted in


def neural_policy(
    grid: Grid, seed: int, build: Build | None = None, surface: str = "desk"
) -> Policy:
    """The grid sets how far a move goes; the network is shown none of its positions."""
    # On matrices this small, threads only wait for each other, and on a busy computer for long.
    with threadpool_limits(limits=1):
        return _fitted_policy(grid, seed, Stepper(FastBody(build or Build(), surface)))


def _fitted_policy(grid: Grid, seed: int, stepper: Stepper) -> Policy:
    stride = 1 / np.array([grid.nx - 1, grid.ny - 1])
    # Some poses lie on the ends of the ranges, where many moves end.
    poses = np.random.default_rng(seed).uniform(-0.1, 1.1, (POSES, 2)).clip(0, 1)
    after = (poses[:, None] + stride * DIRECTIONS).clip(0, 1)
    rewards = _try_moves(stepper, poses, after)
    unit_mm = 3 * float(rewards.std()) or 1.0  # a network fits values near 1 best

    network = MLPRegressor(
        hidden_layer_sizes=HIDDEN,
        activation="tanh",
        solver="lbfgs",
        alpha=1e-3,
        max_iter=100,
        tol=1e-9,
        warm_start=True,
        random_state=seed,
    )
    targets = rewards = rewards / unit_mm
    for _ in range(NETWORK_FITS):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(_inputs(poses), targets)
        here, there = _features(network, poses), _features(network, after)
        least_squares = np.linalg.solve(here.T @ here + 1e-6 * np.eye(here.shape[1]), here.T)
        for _ in range(LAST_LAYER_FITS):
            last_layer = least_squares @ targets
            ahead = (there @ last_layer).max(axis=2)
            # Taking out the mean keeps values small, and half steps damp the gait's rhythm.
            # Neither changes which move is best.
            targets = (targets + rewards + GAMMA * (ahead - ahead.mean())) / 2

    cells = _features(network, stride * [grid.position(state) for state in range(grid.states)])
    policy = policy_from_q(grid, cells @ last_layer * unit_mm)
    # The same features also predict the rewards, from which the robot can go on learning.
    expected = least_squares @ rewards * unit_mm * SCALE
    uncertainty = (
        float(np.std(here @ expected - rewards * unit_mm * SCALE)) + _SIM_TO_REAL * unit_mm * SCALE
    )
    policy.reward, policy.spread = (
        array("i", np.rint(values * allowed(grid)).astype(int).ravel().tolist())
        for values in (cells @ expected, uncertainty)
    )
    return policy


def _try_moves(stepper: Stepper, poses: Floats, after: Floats) -> Floats:
    rewards = []
    for pose, ends in zip(poses.tolist(), after.tolist(), strict=True):
        for end in ends:
            stepper.place(*pose)
            rewards.append(stepper.move(*end))
    return np.reshape(rewards, (-1, 4))


def _inputs(poses: Floats) -> Floats:
    return 4 * poses - 2


def _features(network: MLPRegressor, poses: Floats) -> Floats:
    """What the last hidden layer gives out, and a constant."""
    layer = _inputs(poses)
    for weights, bias in zip(network.coefs_[:-1], network.intercepts_, strict=False):
        layer = np.tanh(layer @ weights + bias)
    return np.concatenate([layer, np.ones_like(layer[..., :1])], axis=-1)
