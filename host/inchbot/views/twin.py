"""A robot beside its twin, on the motions that the fit never saw."""

import numpy as np
from matplotlib.figure import Figure

from inchbot.views.plots import COLOURS, png
from inchbot_firmware.platform import TICK_MS
from inchbot_sim.twin.fitting import Twin


def plot_twin(twin: Twin) -> bytes:
    figure = Figure((10, 4), layout="constrained")
    axes, began = figure.subplots(), 0.0
    for motion, predicted in zip(twin.held_out, twin.predicted, strict=True):
        seconds = began + np.array(motion.ticks) * TICK_MS / 1000
        axes.plot(seconds, motion.x_mm, color=COLOURS[0])
        axes.plot(seconds, predicted, "--", color=COLOURS[1])
        began = seconds[-1] + 0.2
    axes.legend(["robot", "twin"])
    axes.set_title(f"Motions held out of the fit, each from zero: the gap is {twin.gap:.0%}")
    axes.set(xlabel="time, s", ylabel="distance, mm")
    return png(figure)
