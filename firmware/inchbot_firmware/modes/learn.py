"""The learning loop: choose a move, make it, measure it, learn from it."""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.learners import LEARNERS
from inchbot_firmware.learners.base import Learner
from inchbot_firmware.modes.stepping import Stepping, whole_number
from inchbot_firmware.motion.homing import Homing
from inchbot_firmware.motion.keeping import GaitKeeper
from inchbot_firmware.motion.stall import StallWatch
from inchbot_firmware.persistence.memory import Memory
from inchbot_firmware.platform import TICK_MS
from inchbot_firmware.rng import Rng
from inchbot_firmware.run import EndRun
from inchbot_protocol import events
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.policy import REWARD_LIMIT, clamp_reward
from inchbot_protocol.settings import LEARNING, SCHEMA, RunSettings, check_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

_STEADY_STEPS = const(40)  # after this many with the same gait, it is worth timing
_HEADER_MS = const(150)  # the first ticks are busy with a host that fetches the run's header
_RACE_MS = const(9000)  # left at the end of a run to time a gait that has not been timed
_HOLD_MS = const(1000)
_COAST_TICKS = 250 // TICK_MS  # after a move, the reference robot never rolls on for this long


class Learn(Stepping):
    overridable = ("leash_mm",) + LEARNING
    learns = True

    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        super().__init__(parts, memory, settings)
        self.learner = self._make_learner()
        self._dice = Rng(settings.seed ^ 1) if settings.fail else None
        self._homing = Homing(self)
        self._stall = StallWatch(self)
        self.gait: list[int] = []
        self.steady = 0  # steps for which that gait has stood
        self._keeper = GaitKeeper(self)
        self._first_gait = self.policy.gait()
        self._timed_gait: list[int] = []
        # A run of so many steps makes nothing else, and on a stand or in a table laps show nothing.
        self._times_laps = bool(settings.stall_stop) and not settings.steps
        self._times_laps &= settings.learner == SCHEMA["learner"].default
        self._changes = 0
        self._feedback = 0
        self._usual_coast_ticks = _COAST_TICKS

    def _make_learner(self) -> Learner:
        memory, settings, rng = self._memory, self.settings, Rng(self.settings.seed)
        code, memory.learner_code = memory.learner_code, None
        if not settings.own:
            if settings.see != "all" or settings.memory:
                raise InchbotError("Only a learner from a file can have part of its state hidden.")
            return LEARNERS[settings.learner](self.policy, settings, rng)
        if not code:
            raise InchbotError("The robot has no learner of yours. Send it before each run.")
        from inchbot_firmware.learners.own.learner import OwnLearner
        from inchbot_firmware.learners.own.meter import Meter

        settings.learner, settings.parameters = code["file"], code["parameters"]
        return OwnLearner(self.policy, settings, rng, code, Meter(memory.platform, self._attend))

    def _attend(self, computing_ms: int) -> None:
        """The user's own learner cannot be made to yield, so it calls this instead."""
        if computing_ms > _HOLD_MS:
            self.arm.relax()
        self._memory.platform.serve()
        if self.stopping:
            raise InchbotError("Stopped.")

    def act(self) -> "Iterator[None]":
        if not self.policy.is_blank():
            self._note_gait()
        yield from self._move_while_thinking(self.state)
        self.mark = self.wheel.counts
        while True:
            yield from self.rest()
            yield from self.order or self._take_step(-1)
            self.order = None
            self.check_steps()
            laps_are_due = not self.paused and self.laps_are_due()
            if not self.paused and self._stall.suspects(laps_are_due):
                yield from self._between_steps(self._stall.check())
            elif laps_are_due:
                yield from self._between_steps(self.play_laps())

    def laps_are_due(self) -> bool:
        ms = self.settings.ms
        ending = self.t_ms > max(ms - _RACE_MS if self._timed_gait else 0, ms // 2)
        untimed = self._times_laps and self.gait != self._timed_gait
        return untimed and (ending or self.steady >= _STEADY_STEPS)

    def play_laps(self) -> "Iterator[None]":
        """Single steps only propose a gait. What `walk` plays is decided by walking."""
        # Loaded only now, with the robot at rest, so that learning starts sooner.
        from inchbot_firmware.motion.racing import PROOF_LAPS, Race

        self._timed_gait = []
        try:
            yield from Race(self).run(list(self.policy.stride), PROOF_LAPS)
        except EndRun as end:
            if end.args[0] != "leash":  # single steps need less room
                raise
        self._timed_gait = self.gait

    def _between_steps(self, motion: "Iterator[None]") -> "Iterator[None]":
        for _ in motion:
            if self.order:
                break  # it was paused, and a person is stepping it
            yield
        yield from self.go_to_state(self.state)
        self.mark = self.wheel.counts
        self._homing.moved_unseen()

    def _move_while_thinking(self, state: int) -> "Generator[None, None, int]":
        """Returns how many ticks the body coasted."""
        motion = self.go_to_state(state)
        try:
            while True:
                next(motion)
                if self.t_ms > _HEADER_MS:
                    self.learner.think()
                yield
        except StopIteration as arrived:
            coasted: int = arrived.value
        yield from self.learner.finish_thinking()
        return coasted

    def _take_step(self, action: int) -> "Iterator[None]":
        state, steered_by = self.state, events.BY_PERSON
        if action < 0:
            yield from self._homing.prepare()
            action, steered_by = self._homing.steer(state), events.BY_LEASH
        if action < 0:
            action, steered_by = self.learner.choose(state), events.BY_LEARNER
            yield from self.learner.finish_thinking()
        began_at, after = self.mark, self.grid.after(state, action)
        failed = after < 0  # a learner that cannot see the edge of the grid may bump into it
        if self._dice and steered_by != events.BY_LEASH:
            failed |= self._dice.below(1000) < self.settings.fail
        coasted = yield from self._move_while_thinking(state if failed else after)

        reward, feedback, self._feedback = self.take_reward(), self._feedback, 0
        self.step += 1
        x_tenths, pushed = self.x_tenths(), self._was_pushed(coasted)
        mishap = events.FAILED if failed else events.PUSHED * pushed
        self.record(events.Step(state, action, reward, x_tenths, steered_by, feedback, mishap))
        slot, moved = self.grid.slot(state, action), self.mark - began_at
        if not failed and self._stall.note_step(slot, moved) and self.gait:
            self._keeper.note_new_ground(self.gait)
        earned = None if pushed else reward + feedback
        update = yield from self.learner.learn(state, action, earned, failed)

        if self.settings.explain:
            self.record(update)
        self._note_gait()

    def _was_pushed(self, coast_ticks: int) -> bool:
        """Whether the wheel turned on for longer than this robot coasts.

        The limit follows what is seen, so that a heavier robot is believed after a step or two.
        """
        limit = self._usual_coast_ticks
        self._usual_coast_ticks = max(_COAST_TICKS, limit - 1, min(coast_ticks, limit) * 3 // 2)
        return coast_ticks > limit

    def _note_gait(self) -> None:
        if self.learner.changes_noticed > self._changes:
            self._changes = self.learner.changes_noticed
            self._timed_gait = []
            self.record(events.Change())
        gait = self.policy.gait()
        self.steady += 1
        if gait != self.gait:
            self.steady = 0
            self.gait = gait
            self.record(events.Gait(gait))

    def wind_down(self) -> "Iterator[None]":
        yield from self.learner.finish_thinking()
        if self.step:
            self._note_gait()

    def save(self, ending: str = "") -> None:
        if ending in ("no-motion", "blocked") or (ending and self._stall.seems_jammed()):
            self._memory.recall_table()  # a wheel that cannot turn has taught it nonsense
        if not self._memory.in_table:
            self._keeper.update_stride()
        elif self.policy.gait() != self._first_gait:
            self.policy.stride = self.policy.stride[:0]
        super().save(ending)

    def on_step(self, action: int = -1) -> None:
        """One step while paused: the given move, or else the learner's."""
        self.accept(self._take_step(action if action == -1 else self.check_action(action)))

    def on_reward(self, micrometres: int) -> None:
        """Add to the reward of the move under way, or of the next one."""
        total = self._feedback + whole_number(micrometres, -REWARD_LIMIT, REWARD_LIMIT)
        self._feedback = clamp_reward(total)

    def on_set(self, name: str, value: int) -> None:
        if name not in events.ADJUSTABLE:
            raise InchbotError("Only gamma, alpha and epsilon can change in a run. Stop it first.")
        check_values({name: value})
        setattr(self.settings, name, value)
        self.record(events.Set(events.ADJUSTABLE.index(name), value))
