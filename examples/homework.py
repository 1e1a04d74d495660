"""Starter files and a self-check for the course. Run: python examples/homework.py --help"""

import re
from pathlib import Path

import click

from inchbot.learner_file import read_learner
from inchbot_firmware.learners.own.learner import load
from inchbot_firmware.learners.own.world import Random, World
from inchbot_firmware.platform import place_of
from inchbot_firmware.rng import Rng
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import ACTIONS, Grid
from inchbot_protocol.view import View

HERE = Path(__file__).parent
EXERCISE = re.compile(r"( +)(# Exercise: .*\n)(?:.+\n)+")
NAMES = click.Choice(
    sorted(p.stem for p in HERE.glob("*.py") if "\n        # Exercise" in p.read_text("utf-8"))
)
GRID = Grid(4, 3)


@click.group()
def main():
    """Get a learner with its update left out, and check what you put there."""


@main.command()
@click.argument("name", type=NAMES)
def start(name):
    """Write my_NAME.py."""
    path = Path(f"my_{name}.py")
    if path.exists():
        raise click.ClickException(f"{path} exists. Edit it, or rename it to start again.")
    gap = r'\1\2\1raise NotImplementedError("write the update in place of this line")\n'
    path.write_text(EXERCISE.sub(gap, (HERE / f"{name}.py").read_text("utf-8")), "utf-8")
    print(f"Wrote {path}. Complete its exercise, and then check it.")


def values_after_each_step(path, parameters):
    """The same walk for every learner. Only the bottom row earns anything."""
    walk, world, state = Rng(1), World(View(GRID), Random(Rng(2))), 0
    learner = load(read_learner(path).code(parameters), world, {})
    for _ in range(200):
        action = world.actions(state)[walk.below(len(world.actions(state)))]
        after, reward = GRID.after(state, action), (-2.0, 3.0, 0.0, 0.0)[action] * (state < GRID.nx)
        learner.learn(state, action, reward, after)
        step = f"{ACTIONS[action]} from {GRID.position(state)}, which earned {reward:g}"
        yield step, [list(learner.values(each)) for each in range(GRID.states)]
        state = after


@main.command()
@click.argument("name", type=NAMES)
def check(name):
    """Give my_NAME.py and the model answer the same steps, and compare their values."""
    mine, answer = Path(f"my_{name}.py"), HERE / f"{name}.py"
    if not mine.exists():
        raise click.ClickException(
            f"There is no {mine} here. Run the command `start {name}` first."
        )
    parameters = read_learner(answer).defaults | {"alpha": 0.3, "gamma": 0.8}
    steps = zip(*(values_after_each_step(path, parameters) for path in (mine, answer)), strict=True)
    try:
        for number, ((step, yours), (_, right)) in enumerate(steps, 1):
            for slot in GRID.moves():
                state, action = GRID.state_of(slot), GRID.action_of(slot)
                if not abs(yours[state][action] - right[state][action]) < 1e-6:
                    raise InchbotError(
                        f"Not yet. With alpha 0.3 and gamma 0.8, step {number} was {step}. The "
                        f"value of {ACTIONS[action]} in {GRID.position(state)} should then be "
                        f"{right[state][action]:.4g}, and yours is {yours[state][action]:.4g}."
                    )
    except Exception as error:
        place = place_of(error, mine.name)
        cause = f"{place}: {type(error).__name__}: {error}" if place else str(error)
        raise click.ClickException(cause) from None
    print("Right: your values are those of the model answer, after each of 200 steps.")


if __name__ == "__main__":
    main()
