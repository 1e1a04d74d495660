"""Makes a stride faster while the robot keeps walking. Every lap is a trial of the optimiser."""

from array import array

from inchbot_firmware.compiler import const
from inchbot_firmware.motion.racing import PROOF_LAPS, Race
from inchbot_firmware.rng import Rng
from inchbot_firmware.run import Run
from inchbot_firmware.search.optimiser import Optimiser
from inchbot_firmware.search.surrogate import SIZE
from inchbot_protocol.policy import MAX_WAYPOINT_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_OPENING_LAPS = const(2)
_FIRST_STEP = const(95)  # in thousandths of a joint's range
_LAST_STEP = const(50)
_TIME_RANGE = const(45)  # a spare time of 1000 is this many hundredths of the first lap
_FIRST_PROOF = const(12)  # after this many trials, and then after twice as many each time
_LATEST_PROOF = const(64)
_COASTING_LAPS = const(4)  # of room, for one more trial, a lead-in and coasting to a stop
_TURNING_MS = const(5000)  # a guess, until it has turned at the leash
_LEAST_SPEED = const(100)


class Tuner:
    def __init__(self, run: Run) -> None:
        self._run, self._race = run, Race(run)
        self.timer = self._race.timer
        self.timer.persists = True
        self._timed = self.timer.timed
        self._spare_ms = 0  # what a spare time of 1000 stands for

    def tune(self, current: list[int]) -> "Iterator[None]":
        """Goes on until the run ends. `current` is the stride to beat, if there is one."""
        run, race = self._run, self._race
        opening, *untried = yield from race.run(current, _OPENING_LAPS)
        start = list(run.policy.stride) if len(run.policy.stride) == SIZE else opening
        self._spare_ms = sum(start[2::3]) * _TIME_RANGE // 100 + 1
        usual = max(_LEAST_SPEED, race.stored_speed)
        optimiser = Optimiser(self._point(start), usual, Rng(run.settings.seed))
        yield
        began_ms, trials, proof_after = run.t_ms, 0, _FIRST_PROOF
        noted = len(self._timed)  # the race has logged these laps
        while True:
            done = (run.t_ms - began_ms) // ((run.settings.ms - began_ms) // 100 + 1)
            optimiser.step_size = _FIRST_STEP + (_LAST_STEP - _FIRST_STEP) * done // 100
            stride = self._stride(optimiser.best)
            if trials >= proof_after or (trials and self._is_last_chance(stride)):
                for _ in race.challenge(stride, PROOF_LAPS):
                    optimiser.think()
                    yield
                trials, proof_after = 0, min(2 * proof_after, _LATEST_PROOF)
                noted = len(self._timed)
                continue
            trials += 1
            stride = untried.pop(0) if untried else self._stride(optimiser.propose())
            for _ in self.timer.lap(stride):
                if self._timed:
                    played, speed = self._timed.pop(0)
                    if len(played) == SIZE:
                        optimiser.observe(self._point(played), speed)
                    noted -= 1
                    if noted < 0:
                        race.note(speed)
                else:
                    optimiser.think()
                yield

    def _is_last_chance(self, stride: list[int]) -> bool:
        """Whether a proof would no longer fit into the run after one more trial."""
        run, timer, lap = self._run, self.timer, self.timer.strider.longest_lap
        needed_ms = (PROOF_LAPS + 2) * sum(stride[2::3])
        if run.leash and run.leash - run.wheel.counts < (PROOF_LAPS + _COASTING_LAPS) * lap:
            needed_ms += needed_ms // 2 + (timer.turn_ms or _TURNING_MS)
        return timer.ms_left((PROOF_LAPS + 2) * lap) < needed_ms

    def _point(self, stride: list[int]) -> "array[int]":
        point = array("H", stride)
        for at in range(0, SIZE, 3):
            spare_ms = stride[at + 2] - self._run.arm.least_ms(stride, at)
            point[at + 2] = max(0, min(2000, spare_ms * 1000 // self._spare_ms))
        return point

    def _stride(self, point: "array[int]") -> list[int]:
        stride = list(point)
        for at in range(0, SIZE, 3):
            ms = self._run.arm.least_ms(stride, at) + point[at + 2] * self._spare_ms // 1000
            stride[at + 2] = max(1, min(MAX_WAYPOINT_MS, ms))
        return stride
