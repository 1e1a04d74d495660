"""Choosing the stride that `walk` plays. Only a stride that has been timed over laps is stored.

Speeds are in tenths of a millimetre a second.
"""

from array import array

from inchbot_firmware.compiler import const
from inchbot_firmware.motion.homing import backward_gait
from inchbot_firmware.motion.lap_timer import LapTimer
from inchbot_firmware.motion.stall import probe
from inchbot_firmware.motion.striding import CLEAR_UM
from inchbot_firmware.run import Run
from inchbot_firmware.search.openings import SHAPES, opening, ranked_loops, reverse
from inchbot_protocol import events
from inchbot_protocol.policy import MAX_WAYPOINTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from inchbot_firmware.search.openings import Loop

PROOF_LAPS = const(3)
_LEAST_GAIN = const(10)
_GAIT_SLOWDOWNS = (1, 4, 8)  # times the servos' least time; 3 would pass for an untimed gait


class Race:
    """Plays strides one after another, and stores any that is surely faster than the stored one."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.timer = LapTimer(run)
        self.stored_speed = 0
        self._bar = 0  # what a stride has to beat

    def run(self, current: list[int], laps: int) -> "Generator[None, None, list[list[int]]]":
        """Time the stride to beat, if there is one, and then openings until one clearly crawls.

        Returns the openings of the best loop: the fastest so far, and then its other shapes.
        """
        run, timer, policy = self._run, self.timer, self._run.policy
        loops = yield from ranked_loops(policy)
        way_back = timer.strider.grid_stride((yield from backward_gait(policy)))
        best, most = (loops[0], SHAPES[0]), 0
        timer.ways_back = self._ways_back(loops[0]) + [way_back]
        yield from timer.go_to_start(current or opening(run.arm, *best))
        gained_um = 0
        if current:
            speeds = yield from self._time(current, PROOF_LAPS + 1)
            if policy.stride and _median(speeds) < speeds[-1] // 2 + _LEAST_GAIN:
                yield from probe(run)  # a wall or a hand is no reason to give it up
                yield from timer.go_to_start(current)
                speeds = yield from self._time(current, PROOF_LAPS + 1)
            self.stored_speed = speeds[-2]  # its first lap is from rest, and a hand may spoil more
            self._bar = max(0, speeds[-1] + abs(self.stored_speed) // 50) + _LEAST_GAIN
            self.note(self.stored_speed)
            gained_um = self.stored_speed * sum(current[2::3]) // 10
        # About the most that a stroke can gain. The longer it has looked, the less it asks for.
        stroke_um = max(policy.reward) * (max(run.grid.nx, run.grid.ny) - 1)
        entries = [best] + [(loop, SHAPES[1]) for loop in loops]
        for tried, entry in enumerate(entries):
            stride = opening(run.arm, *entry)
            speed = yield from self.challenge(stride, laps, untried=True)
            mirrored = (reverse(entry[0]), SHAPES[1])
            if -speed * sum(stride[2::3]) // 10 > CLEAR_UM and mirrored in entries[tried + 1 :]:
                entries.remove(mirrored)  # what goes backwards is worth trying the other way round
                entries.insert(tried + 1, mirrored)
            if speed > most:
                best, most = entry, speed
                gained_um = max(gained_um, speed * sum(stride[2::3]) // 10)
                timer.ways_back = self._ways_back(entry[0]) + [way_back]
            clear = gained_um > max(CLEAR_UM, 2 * stroke_um // (4 + tried))
            if clear:
                break
        if not (clear and policy.stride):  # no rectangle suits this body, but its own gait may
            for slowdown in _GAIT_SLOWDOWNS:
                gait = policy.gait()[:MAX_WAYPOINTS]
                yield from self.challenge(timer.strider.grid_stride(gait, slowdown), laps, True)
        shapes = [best[1]] + [shape for shape in SHAPES if shape != best[1]]
        openings = []
        for shape in shapes:
            openings.append(opening(run.arm, best[0], shape))
            yield
        return openings

    def _ways_back(self, loop: "Loop") -> list[list[int]]:
        return [opening(self._run.arm, reverse(loop), shape) for shape in SHAPES[:2]]

    def challenge(
        self, stride: list[int], laps: int, untried: bool = False
    ) -> "Generator[None, None, int]":
        """Time a stride afresh, store it if it wins, and return its speed."""
        speed = _median((yield from self._time(stride, laps, untried)))
        if speed > self._bar:
            self.stored_speed = self._bar = speed
            self._run.policy.stride = array("H", stride)
        self.note(speed)
        return speed

    def note(self, speed: int) -> None:
        self._run.record(events.Trial(speed, self.stored_speed, self._run.x_tenths()))

    def _time(
        self, stride: list[int], laps: int, untried: bool = False
    ) -> "Generator[None, None, list[int]]":
        """The speeds of its laps, in rising order. An untried one has two to go forwards in."""
        timed = self.timer.timed
        speeds: list[int] = []
        # Two laps that disagree get a third: one may be misread, or owe much to the lap before.
        while len(speeds) < laps or (len(speeds) == 2 and 3 * min(speeds) < 2 * max(speeds)):
            count = len(timed)
            yield from self.timer.lap(stride)
            speeds += [speed for played, speed in timed[count:] if played is stride]
            if untried and len(speeds) > 1 and max(speeds) < _LEAST_GAIN:
                break
        return sorted(speeds)


def _median(speeds: list[int]) -> int:
    return (speeds[len(speeds) // 2] + speeds[(len(speeds) - 1) // 2]) // 2
