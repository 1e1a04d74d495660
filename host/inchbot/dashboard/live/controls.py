"""What the page can ask of a robot."""

import random
from collections import deque
from collections.abc import Callable

from inchbot.client import Robot
from inchbot.dashboard.live.display import Display
from inchbot.dashboard.live.session import Session
from inchbot.dashboard.live.sim_controls import SimControls
from inchbot.dashboard.messages import orders
from inchbot.dashboard.messages.outbox import Outbox
from inchbot.dashboard.messages.posts import RunOptions, Setting
from inchbot.dashboard.worker import Worker
from inchbot.policy_file import back_up_and_say
from inchbot.transport.link import LinkError
from inchbot_firmware.learners import LEARNERS
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.events import ADJUSTABLE
from inchbot_protocol.grid import ACTIONS
from inchbot_protocol.policy import SCALE, Policy
from inchbot_protocol.settings import MAX_SEED, SCHEMA, Settings
from inchbot_sim.protocol_sim import Serial

_LEARNERS_CHOICE = -1
_MOST_WAITING_MOVES = 8


class Controls(Worker):
    """The only thread that touches the robot."""

    def __init__(
        self, outbox: Outbox, robot: Robot, port: str | None, seconds: float, leash_mm: int | None
    ) -> None:
        super().__init__(outbox)
        self.session = Session(outbox, robot, port)
        self._robot, self._seconds = robot, seconds
        self._display = Display(outbox, self.session)
        cable = robot.link.port
        self._sim = SimControls(outbox, self.session, cable) if isinstance(cable, Serial) else None
        leash_mm = robot.settings.leash_mm if leash_mm is None else leash_mm
        self._leashed, self._leash_mm = bool(leash_mm), leash_mm or Settings().leash_mm
        self._moves: deque[int] = deque()
        self._stop_owed = False
        self._adopt(robot.settings)
        self._post_options()

    def _adopt(self, settings: Settings) -> None:
        self._learner = settings.learner
        self._thousandths: dict[str, int] = {name: getattr(settings, name) for name in ADJUSTABLE}

    def takes(self, order: orders.Order) -> bool:
        needs_sim = isinstance(order, orders.SimOrder)
        return bool(self._sim) if needs_sim else isinstance(order, orders.RobotOrder)

    def submit(self, order: orders.Order) -> None:
        if isinstance(order, orders.Stop):
            self._orders.clear()
        super().submit(order)

    def attempt(self, job: Callable[[], None]) -> None:
        def recovering_job() -> None:
            with self.session.recovering():
                job()

        super().attempt(recovering_job)

    def work(self) -> None:
        session = self.session
        if session.lost or not session.status.get("paused"):
            self._moves.clear()  # a move is made when it is asked for, or never
        session.reconnect()
        if not session.lost:
            self._send_waiting_orders()
            if self._sim:
                self._sim.advance()
            self._follow()
            self._display.post(self._sim.true_frame() if self._sim else None)
        session.post_state()
        self._post_options()

    def close(self) -> None:
        self.attempt(lambda: self.session.reconnect(at_once=True))
        if not self.session.lost:
            self.session.stop()
        elif self.session.status["mode"] != "idle":
            raise LinkError(
                "The robot could not be reached to stop it. Hold its button, or switch it off. "
                "Fetch the rest of its run with `inchbot log`."
            )
        if self._sim:
            self._sim.editor.save_edits()

    def obey(self, order: orders.Order) -> None:
        stopping = isinstance(order, orders.Stop)
        self._stop_owed |= stopping
        if not self.session.lost:
            self.outbox.tell("")
            if stopping:
                self._robot.link.request("stop")  # catching up can take seconds on a slow cable
            self._follow()
            self._carry_out(order)
        elif stopping:
            self.outbox.tell("The robot will be stopped as soon as it answers.", problem=True)
        else:
            raise InchbotError("The robot is not connected. Check its cable.")

    def _carry_out(self, order: orders.Order) -> None:
        match order:
            case orders.Learn():
                self._learn(paused=False)
            case orders.Pause():
                self._moves.clear()
                if self.session.status["mode"] != "idle":
                    self._robot.tell("pause", True)
            case orders.Step():
                self._queue_move(_LEARNERS_CHOICE)
            case orders.Drive(action):
                self._queue_move(ACTIONS.index(action))
            case orders.Walk():
                self._start("walk")
            case orders.Stop():
                self._stop()
            case orders.Reset():
                self._reset()
            case orders.Undo():
                self.session.stop()
                restored = self._robot.undo()
                self.session.start_over()
                self.outbox.tell(
                    f"The earlier {restored} is back. Press Undo again to reverse this."
                )
            case orders.Reward(mm):
                self._reward(mm)
            case orders.Set(setting, value):
                self._set(setting, value)
            case orders.Learner(learner):
                self._learner = learner
                self._restart_learning()
            case orders.Leash(on):
                self._leashed = on
                self._restart_learning()
            case _ if self._sim:
                self._sim.obey(order)

    def _follow(self) -> None:
        if joined := self.session.follow():
            if joined.header["mode"] == "learn" and joined.feed.settings.learner in LEARNERS:
                self._adopt(joined.feed.settings)
            if self._sim:
                self._sim.mark_start()

    def _send_waiting_orders(self) -> None:
        if self._stop_owed:
            self._stop()
        if self._moves and (status := self._robot.status()).get("waiting"):
            self._robot.tell("step", self._moves.popleft())
            self.session.status = status | {"waiting": False}

    def _start(self, mode: str, **options: int | str) -> None:
        self._moves.clear()
        leash_mm = self._leash_mm if self._leashed else 0
        self.session.start(mode, self._seconds, leash_mm=leash_mm, **options)
        if self._sim:
            self._sim.mark_start()

    def _stop(self) -> None:
        self.session.stop()
        self._stop_owed = False

    def _is_learning(self) -> bool:
        return self.session.status["mode"] == "learn" and not self.session.status["ending"]

    def _learn(self, paused: bool) -> None:
        if self._is_learning():
            self._robot.tell("pause", paused)
            self.session.status["paused"] = paused
        else:
            self._start_learning(paused)

    def _start_learning(self, paused: bool) -> None:
        options = {"seed": random.randint(0, MAX_SEED), **self._thousandths}
        self._start("learn", learner=self._learner, paused=paused, explain=True, **options)

    def _restart_learning(self) -> None:
        """A run keeps its learner and its leash, so a new one takes over what was learned."""
        if not self._is_learning():
            return
        # Nobody asked a real robot to go a whole leash further.
        moves_the_leash = self._leashed and not self._sim
        self._start_learning(self.session.status["paused"] or moves_the_leash)
        if moves_the_leash:
            self.outbox.tell(
                "Paused, because the leash now counts from here. Press Learn to go on."
            )

    def _queue_move(self, action: int) -> None:
        self._learn(paused=True)
        if len(self._moves) < _MOST_WAITING_MOVES:
            self._moves.append(action)

    def _reset(self) -> None:
        self.session.stop()
        back_up_and_say(self._robot.download())
        self._robot.upload(Policy(self._robot.grid))
        self.session.start_over()
        self.outbox.tell("The robot has forgotten everything. Undo brings it back.")

    def _reward(self, mm: float) -> None:
        if not self._is_learning():
            raise InchbotError("Feedback needs a learning run. Press Learn or Step first.")
        self._robot.tell("reward", round(mm * SCALE))
        step = self.session.status["step"] + 1
        self.outbox.tell(f"{mm:+g} mm by hand for step {step}.".replace("-", "−"))

    def _set(self, name: str, value: float | None) -> None:
        rule = SCHEMA[name]  # its least value leaves the choice to the learner
        thousandths = rule.least if value is None else round(value * 1000)
        if thousandths > rule.most:
            raise InchbotError(f"Give {name} as a number from 0 to {rule.most / 1000:g}.")
        if self._is_learning():
            self._robot.tell("set", name, thousandths)
        self._thousandths[name] = thousandths

    def _post_options(self) -> None:
        kind = LEARNERS[self._learner]
        gamma = f"{kind.GAMMA / 1000:g}" if hasattr(kind, "GAMMA") else "auto"
        placeholders = {"gamma": gamma, "alpha": "1/n", "epsilon": "auto"}
        settings = {
            name: Setting(None if value == SCHEMA[name].least else value / 1000, placeholders[name])
            for name, value in self._thousandths.items()
            if name in kind.SETTINGS
        }
        self.outbox.post("live.options", RunOptions(self._learner, settings, self._leashed))
