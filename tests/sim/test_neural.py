import numpy as np
import pytest

from inchbot_protocol.grid import Grid
from inchbot_protocol.policy import SCALE
from inchbot_sim.bench.worlds import PhysicsWorld
from inchbot_sim.bodies.build import Build
from inchbot_sim.training.neural import neural_policy


@pytest.mark.parametrize("grid", [Grid(5, 5), Grid(12, 7)], ids=str)
def test_the_uploaded_policy_reaches_90_percent(grid, robot):
    robot.configure({"nx": grid.nx, "ny": grid.ny})
    robot.upload(neural_policy(grid, seed=0))
    policy, world = robot.download(), PhysicsWorld("fast", Build(), "desk", grid)
    assert world.quality(tuple(policy.gait())) >= 0.9
    assert np.std(np.divide(policy.reward, SCALE) - world.table.reward) < 1
