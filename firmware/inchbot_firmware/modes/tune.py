"""Speeds the gait up by policy gradient, from the encoder alone.

The policy is a stride's waypoints, each with the time that it is given beyond the servos' least.
A trial nudges all of them by ±σ at random, and the policy then moves along

    θ += η ε (speed - baseline) / (usual size of that difference)

which is REINFORCE with exploration in the parameters (Sehnke and others, 2010).
"""

from array import array

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.parts import Parts
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_firmware.motion.homing import backward_gait
from inchbot_firmware.motion.lap_timer import LapTimer, Timing
from inchbot_firmware.motion.striding import Strider
from inchbot_firmware.persistence.memory import Memory
from inchbot_firmware.rng import Rng
from inchbot_firmware.run import Run
from inchbot_protocol import events
from inchbot_protocol.settings import RunSettings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator, Sequence


_MOST_WAYPOINTS = const(12)  # more could not be tuned in a minute, nor updated within a tick
_MOST_SPARE_MS = const(2000)
_FIRST_SLOWDOWN = const(20)  # in tenths, like WALK_SLOWDOWN
_MOST_SLOWDOWN = const(60)
_SIGMA_GX = const(40)
_SIGMA_GY = const(60)
_SIGMAS_A_LAP = const(36)  # the σ of a waypoint's time is the lap's time over this
_RATE = const(25)  # η, in hundredths
_PACE_LAPS = const(3)
_TRIAL_LAPS = const(2)
_PROOF_LAPS = const(6)
_TRIALS_A_PROOF = const(24)
_LAST_MS = const(6000)  # so near the end, proofs come sooner
_LAST_TRIALS_A_PROOF = const(3)
_LEAST_GAIN = const(10)  # 1 mm/s


class Tune(Run):
    learns = True

    def __init__(self, parts: Parts, memory: Memory, settings: RunSettings) -> None:
        super().__init__(parts, memory, settings)
        self._strider = Strider(self)
        self._timer = LapTimer(self, self._strider)
        self._rng = Rng(settings.seed)
        self._gait = self.policy.gait()
        self._best = 0  # the speed of what `walk` would play
        self._bar = 0  # what a stride must surely beat to replace that

    def act(self) -> "Iterator[None]":
        strider, stored = self._strider, list(self.policy.stride)
        stride = stored or strider.grid_stride(self._gait)
        self.record(events.Gait(self._gait))
        way_back = yield from backward_gait(self.policy)
        self._timer.way_back = strider.grid_stride(way_back)
        yield from strider.go_to_start(stride)
        timing = yield from self._timer.time_laps(stride, _PROOF_LAPS, 1)
        self._best = timing.speed
        self._bar = max(0, timing.speed + timing.deviation + abs(timing.speed) // 50) + _LEAST_GAIN
        self._note(timing)

        slowdown = yield from self._find_pace()
        self._timer.way_back = strider.grid_stride(way_back, max(slowdown, _FIRST_SLOWDOWN))
        stride = self._opening(slowdown)
        timing = yield from self._prove(stride)
        if self._best > timing.speed and 0 < len(stored) <= 3 * _MOST_WAYPOINTS:
            stride = stored
        yield from self._follow_gradient(stride)

    def _find_pace(self) -> "Generator[None, None, int]":
        """Hurry the opening for as long as that pays; if it never does, slow it likewise."""
        best, most = _FIRST_SLOWDOWN, None
        for percent in (87, 120):
            slowdown = best if most is None else best * percent // 100
            # Most of the run is kept for proving the result and for the gradient.
            while 10 <= slowdown <= _MOST_SLOWDOWN and self.t_ms < self.settings.ms // 3:
                timing = yield from self._timer.time_laps(self._opening(slowdown), _PACE_LAPS, 1)
                self._note(timing)
                if most is not None and timing.speed <= most:
                    break
                best, most = slowdown, timing.speed
                slowdown = slowdown * percent // 100
            if best != _FIRST_SLOWDOWN:
                break
        return best

    def _note(self, timing: Timing) -> None:
        self.record(events.Trial(timing.speed, self._best, self.x_tenths()))

    def _prove(self, stride: "Sequence[int]") -> "Generator[None, None, Timing]":
        """Time a stride afresh and at length, so that no lucky trial decides what is kept."""
        timing = yield from self._timer.time_laps(stride, _PROOF_LAPS, 1)
        lower_bound = timing.speed - timing.deviation
        if timing.speed > self._best and lower_bound > self._bar:
            self._best, self._bar = timing.speed, lower_bound
            self.policy.stride = array("H", stride)
        self._note(timing)
        return timing

    def _opening(self, slowdown: int) -> list[int]:
        """The gait's corners, hurrying where it earns nothing and easing into its best stroke."""
        gait, grid = self._gait, self.grid
        steps, slots = self._strider.grid_stride(gait, slowdown), grid.slots_round(gait)
        sides: list[list[int]] = []  # reward, and the waypoint at its end
        earned = ms = 0
        # The gait is listed from its lowest state, which is always a corner.
        for index in list(range(1, len(gait))) + [0]:
            earned += self.policy.reward[slots[index - 1]]
            ms += steps[3 * index + 2]
            if grid.action_of(slots[index - 1]) != grid.action_of(slots[index]):
                sides.append([earned, steps[3 * index], steps[3 * index + 1], ms])
                earned = ms = 0
        sides = sides[:: 1 + len(sides) // (_MOST_WAYPOINTS - 1)]
        stroke = sides.index(max(sides))
        sides = sides[stroke - 1 :] + sides[: stroke - 1]  # a lap begins as the body is slowest
        enough = sides[1][0] // 8
        stride: list[int] = []
        for index, (earned, gx, gy, ms) in enumerate(sides):
            if index == 1:
                stride += [(gx + stride[0]) // 2, (gy + stride[1]) // 2, ms * 5 // 8]
                ms = ms * 9 // 20
            idle = max(earned, sides[(index + 1) % len(sides)][0]) < enough
            stride += [gx, gy, 0 if idle else ms]
        for at in range(0, len(stride), 3):
            stride[at + 2] = max(1, stride[at + 2], self._strider.least_ms(stride, at))
        return stride

    def _follow_gradient(self, stride: list[int]) -> "Iterator[None]":
        theta = self._with_times(stride, -1)
        sigma = (_SIGMA_GX, _SIGMA_GY, max(2, sum(stride[2::3]) // _SIGMAS_A_LAP))
        baseline, usual, trials = self._best, abs(self._best) // 10 + _LEAST_GAIN, 0
        while True:
            size = 100 - 50 * (self.t_ms // 10) // (self.settings.ms // 10)
            signs = [self._rng.below(1 << 15) for _ in sigma]
            trial = _nudged(theta, sigma, signs, size)
            timing = yield from self._timer.time_laps(self._with_times(trial, 1), _TRIAL_LAPS, 0)
            self._note(timing)
            advantage = timing.speed - baseline
            baseline += advantage // 4
            usual = max(1, usual + (abs(advantage) - usual) // 10)
            step = max(-2 * usual, min(2 * usual, advantage)) * _RATE // usual
            theta = _nudged(theta, sigma, signs, step * size // 100)
            trials += 1
            ending = self.settings.ms - self.t_ms < _LAST_MS
            if trials >= (_LAST_TRIALS_A_PROOF if ending else _TRIALS_A_PROOF):
                trials = 0
                yield from self._prove(self._with_times(theta, 1))

    def _with_times(self, values: list[int], sign: int) -> list[int]:
        """Adds the servos' least times to a policy (1), or takes them from a stride (-1)."""
        result = values[:]
        for at in range(0, len(values), 3):
            result[at + 2] = max(1, values[at + 2] + sign * self._strider.least_ms(values, at))
        return result


def _nudged(theta: list[int], sigma: "Sequence[int]", signs: list[int], percent: int) -> list[int]:
    """Each waypoint takes one bit of `signs` for each of its three values."""
    result = theta[:]
    for part, most in enumerate((FULL_RANGE, FULL_RANGE, _MOST_SPARE_MS)):
        step, bits = (sigma[part] * percent + 50) // 100, signs[part]
        for at in range(part, len(theta), 3):
            result[at] = max(0, min(most, theta[at] + (step if bits & 1 else -step)))
            bits >>= 1
    return result
