"""What the page can ask of a robot."""

import random
from collections import deque
from collections.abc import Callable
from typing import Any

from inchbot.client import Robot
from inchbot.dashboard.desk import Board
from inchbot.dashboard.orders import TABLE_WORLD
from inchbot.dashboard.recording import Recording
from inchbot.dashboard.watch import Watch
from inchbot.dashboard.wording import learner_class, settings_used
from inchbot.policy_file import keep_backup
from inchbot.recorder import new_log
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.grid import ACTIONS
from inchbot_protocol.policy import SCALE, Policy
from inchbot_protocol.settings import MAX_SEED, SCHEMA

_LEARNERS_CHOICE = -1
_MOST_WAITING_MOVES = 8


class Live(Watch):
    def __init__(
        self, board: Board, robot: Robot, port: str | None, seconds: float, leash_mm: int | None
    ) -> None:
        super().__init__(board, robot, port)
        self._seconds = seconds
        leash_mm = robot.settings.leash_mm if leash_mm is None else leash_mm
        self._leashed, self._leash_mm = bool(leash_mm), leash_mm or SCHEMA["leash_mm"][0]
        self._learning = {name: robot.settings[name] for name in ("learner", *ADJUSTABLE)}
        self._moves: deque[int] = deque()
        self._stop_owed = False
        board.post("live.robot", self.describe())

    def handler(self, order: str) -> Callable[..., None] | None:
        if not self.world:
            return None if order in ("surface", "defect", "leash") else super().handler(order)
        desks = (self, self.world, self.world.sweeper)
        return next(filter(None, (getattr(desk, f"on_{order}", None) for desk in desks)), None)

    def submit(self, order: str, arguments: dict[str, Any]) -> None:
        if order == "stop":
            self.cancel_orders()
        super().submit(order, arguments)

    def obey(self, order: str, arguments: dict[str, Any]) -> None:
        self._stop_owed |= order == "stop"
        if not self.lost:
            self.board.tell("")
            if order == "stop":
                self.robot.link.request("stop")  # catching up can take seconds on a slow cable
            self.follow()
            super().obey(order, arguments)
        elif order == "stop":
            self.board.tell("The robot will be stopped as soon as it answers.", problem=True)
        else:
            raise InchbotError("The robot is not connected. Check its cable.")

    def steer(self) -> None:
        if self._stop_owed:
            self.on_stop()
        if self._moves and (status := self.robot.status()).get("waiting"):
            self.robot.tell("step", self._moves.popleft())
            self.status = status | {"waiting": False}

    def work(self) -> None:
        if self.lost or not self.status.get("paused"):
            self._moves.clear()  # a move is made when it is asked for, or never
        super().work()

    def stop(self) -> None:
        self._moves.clear()
        super().stop()

    def begin(self, recording: Recording) -> None:
        super().begin(recording)
        header = recording.feed.header
        if header["mode"] == "learn":
            self._learning = {name: header["settings"][name] for name in self._learning}
        if self.world:
            self.world.mark_start()

    def describe(self) -> dict[str, Any]:
        learner = self._learning["learner"]
        shares = {name: self._learning[name] for name in settings_used(learner)}
        own = {"alpha": "1/n", "epsilon": "auto"}
        if shares:
            own["gamma"] = f"{learner_class(learner).GAMMA / 1000:g}"
        return super().describe() | {
            "learner": learner,
            "settings": {
                name: {
                    "value": None if value == SCHEMA[name][1] else value / 1000,
                    "own": own[name],
                }
                for name, value in shares.items()
            },
            "leashed": self._leashed,
        }

    def _start(self, mode: str, **options: Any) -> None:
        self.stop()
        options["leash_mm"] = self._leash_mm if self._leashed else 0
        with new_log(None, mode) as log:
            self.robot.start(mode, self._seconds, **options)
            self.begin(Recording(self.robot, log, self.policy))

    def _start_learning(self, paused: bool) -> None:
        seed = random.randint(0, MAX_SEED)
        self._start("learn", paused=paused, explain=True, seed=seed, **self._learning)

    def _is_learning(self) -> bool:
        return self.status["mode"] == "learn" and not self.status["ending"]

    def _learn(self, paused: bool) -> None:
        if self._is_learning():
            self.robot.tell("pause", paused)
            self.status["paused"] = paused
        else:
            self._start_learning(paused)

    def _queue_move(self, action: int) -> None:
        self._learn(paused=True)
        if len(self._moves) < _MOST_WAITING_MOVES:
            self._moves.append(action)

    def on_start(self) -> None:
        self._learn(paused=False)

    def on_pause(self) -> None:
        self._moves.clear()
        if self.status["mode"] != "idle":
            self.robot.tell("pause", True)

    def on_step(self) -> None:
        self._queue_move(_LEARNERS_CHOICE)

    def on_drive(self, action: str) -> None:
        self._queue_move(ACTIONS.index(action))

    def on_walk(self) -> None:
        self._start("walk")

    def on_stop(self) -> None:
        self.stop()
        self._stop_owed = False

    def on_reset(self) -> None:
        self.stop()
        backup = keep_backup(self.robot.download())
        self.robot.upload(Policy(self.robot.grid))
        self.recall()
        undo = f' To go back: inchbot upload "{backup}"' if backup else ""
        self.board.tell(f"The robot has forgotten everything.{undo}")

    def on_reward(self, mm: float) -> None:
        if not self._is_learning():
            raise InchbotError("Feedback needs a learning run. Press Learn or Step first.")
        self.robot.tell("reward", round(mm * SCALE))
        step = self.status["step"] + 1
        self.board.tell(f"{mm:+g} mm by hand for step {step}.".replace("-", "−"))

    def on_learner(self, learner: str) -> None:
        self._learning["learner"] = learner
        self._restart_learning()

    def on_leash(self, on: bool) -> None:
        self._leashed = on
        self._restart_learning()

    def _restart_learning(self) -> None:
        """A run keeps its learner and its leash, so a new one takes over what was learned."""
        if not self._is_learning():
            return
        # Nobody asked a real robot to go a whole leash further.
        moves_the_leash = self._leashed and not self.world
        self._start_learning(self.status["paused"] or moves_the_leash)
        if moves_the_leash:
            self.board.tell("Paused, because the leash now counts from here. Press Learn to go on.")

    def on_set(self, name: str, value: float | None) -> None:
        _, own, most = SCHEMA[name]
        thousandths = own if value is None else round(value * 1000)
        if thousandths > most:
            raise InchbotError(f"Give {name} as a number from 0 to {most / 1000:g}.")
        if self._is_learning():
            self.robot.tell("set", name, thousandths)
        self._learning[name] = thousandths

    def on_surface(self, surface: str) -> None:
        assert self.world
        if TABLE_WORLD in (surface, self.world.surface):
            self.stop()
            self.world.move_to(surface)
            self.robot.greet()
            self.recall()
        else:
            self.world.change(surface, self.world.defect)
            self._note(surface)

    def on_defect(self, defect: str) -> None:
        assert self.world
        self.world.change(self.world.surface, defect)
        self._note("repaired" if defect == "none" else defect)

    def _note(self, change: str) -> None:
        if self.recording and self.status["mode"] != "idle":
            when = {name: self.status[name] for name in ("step", "t_ms")}
            self.recording.note({"type": "world"} | when | {"change": change})
