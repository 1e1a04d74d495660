"""Draws the picture in docs/learner.md: python tests/firmware/learner_picture.py FILE"""

import sys

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from inchbot_protocol.grid import DIRECTIONS, Grid
from inchbot_sim.training.reference import Constants, ReferenceLearner

GRID, SEED, STEPS = Grid(5, 5), 2, (3, 6, 24)
COLOURS = ScalarMappable(Normalize(-10, 10), colormaps["coolwarm_r"])


def reward(slot):
    """The foot holds in the two lowest rows, where a move to the left pulls the robot 10 mm."""
    return (-10, 10, 0, 0)[slot % 4] * (slot < 8 * GRID.nx)


def draw(axes, learner, state):
    loop = [GRID.position(corner) for corner in (*learner.gait, *learner.gait[:2])]
    axes.plot(
        *zip(*loop, strict=True), color="#ffe9a0", linewidth=24, solid_capstyle="round", zorder=0
    )
    for slot in GRID.moves():
        tried, way = learner.visits[slot] > 0, np.array(DIRECTIONS[slot % 4])
        tail = GRID.position(slot // 4) + 0.2 * way + 0.09 * way[::-1] * (1, -1)
        width = 0.07 if tried else 0.02
        colour = COLOURS.to_rgba(learner.mean[slot] if tried else learner.estimate[slot])
        style = {"facecolor": colour, "edgecolor": "black" if tried else colour, "linewidth": 0.7}
        axes.arrow(
            *tail, *0.43 * way, width=width, head_width=0.1 + width, head_length=0.17, **style
        )
    axes.plot(*GRID.position(state), "ko")
    axes.set(aspect=1, xlabel="gx", xticks=range(5), yticks=range(5), frame_on=False)
    axes.set(xlim=(-0.4, 4.4), ylim=(-0.4, 4.4))


def main(path):
    figure = Figure(figsize=(11, 3.8), layout="constrained")
    panels = dict(zip(STEPS, figure.subplots(1, len(STEPS), sharey=True), strict=True))
    learner, state = ReferenceLearner(GRID, Constants(), SEED), GRID.centre
    for step in range(1, STEPS[-1] + 1):
        slot = GRID.slot(state, learner.choose(state))
        learner.observe(slot, reward(slot))
        state = GRID.target[slot]
        if step in panels:
            draw(panels[step], learner, state)
            panels[step].set_title(f"After {step} steps")
    panels[STEPS[0]].set_ylabel("gy")
    figure.colorbar(COLOURS, ax=list(panels.values()), label="reward, mm", shrink=0.8)
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    main(sys.argv[1])
