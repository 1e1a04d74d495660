"""Timing strides on the robot, which crawls back whenever it nears its leash."""

from collections import namedtuple

from inchbot_firmware.compiler import const
from inchbot_firmware.motion.striding import AtLeash, Strider
from inchbot_firmware.run import EndRun, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator, Sequence

_RUNWAY_MM = const(600)  # with a shorter leash, the robot also uses the room behind its start
_ROOMY_MM = const(300)  # with a shorter leash, a lap cannot be spared for getting up to speed
_PATIENCE = const(3)

# In tenths of a millimetre a second. For six laps, their mean deviation is two standard errors.
Timing = namedtuple("Timing", "speed deviation")


class LapTimer:
    def __init__(self, run: Run, strider: Strider) -> None:
        self._run, self._strider = run, strider
        self.way_back: list[int] = []  # a stride that goes backwards
        self._has_timed = False
        strider.turning_side = 1

    def time_laps(
        self, stride: "Sequence[int]", count: int, warm_up: int
    ) -> "Generator[None, None, Timing]":
        """The speed over whole laps. It is 0 if no lap fits within the leash."""
        run, wheel = self._run, self._run.wheel
        speeds: list[int] = []
        first = turns = 0
        while len(speeds) < count:
            counts = wheel.counts
            try:
                lap = yield from self._strider.lap(stride, first)
            except AtLeash:
                yield from self._turn_round()
                first, warm_up = self._nearest(stride), 1 + (run.settings.leash_mm >= _ROOMY_MM)
                turns += 1
                continue
            first = 0
            if turns >= _PATIENCE:
                if not self._has_timed:
                    raise EndRun("leash")  # with nothing to compare with, no stride could be kept
                return Timing(0, 0)
            if warm_up or lap.rested:
                warm_up = 1 if lap.rested else warm_up - 1
            else:
                speeds.append(wheel.distance(wheel.counts - counts, 10) * 1000 // lap.ms)
                turns = 0
        self._has_timed = True
        mean = sum(speeds) // count
        return Timing(mean, sum(abs(speed - mean) for speed in speeds) // count)

    def _turn_round(self) -> "Iterator[None]":
        yield from self._pull_up()
        if self._run.wheel.counts > 0:
            self._strider.turning_side = -1
            yield from self._crawl_back()
            yield from self._pull_up()
            self._strider.turning_side = 1

    def _pull_up(self) -> "Iterator[None]":
        """A stride may begin with a move outwards, so on the wrong side it gets another try."""
        run, strider = self._run, self._strider
        yield from run.wheel.settle()
        strider.set_off()
        if -strider.turning_side * run.wheel.counts + strider.lunge * 3 // 2 >= run.leash:
            raise EndRun("leash")

    def _crawl_back(self) -> "Iterator[None]":
        run, wheel, stride = self._run, self._run.wheel, self.way_back
        goal = min(0, run.leash - wheel.counts_in(_RUNWAY_MM * 1000))
        # Going further back than there is time to come forward again would be wasted.
        until_ms = (run.t_ms + run.settings.ms) // 2
        first, nearest, idle_laps = self._nearest(stride), run.leash, 0
        while wheel.counts > goal and run.t_ms < until_ms:
            try:
                yield from self._strider.lap(stride, first)
                first = 0
            except AtLeash:
                if wheel.counts < 0:
                    return
                yield from self._pull_up()
                first = self._nearest(stride)
                continue
            idle_laps = 0 if wheel.counts + wheel.jitter < nearest else idle_laps + 1
            nearest = min(nearest, wheel.counts)
            if idle_laps > _PATIENCE:
                raise EndRun("leash")

    def _nearest(self, stride: "Sequence[int]") -> int:
        """The index of the segment that passes nearest to the arm."""
        gx, gy = self._run.arm.gx.position, self._run.arm.gy.position

        def detour(at: int) -> int:
            way = abs(gx - stride[at - 3]) + abs(gx - stride[at]) - abs(stride[at] - stride[at - 3])
            way += abs(gy - stride[at - 2]) + abs(gy - stride[at + 1])
            return way - abs(stride[at + 1] - stride[at - 2])

        return min(range(0, len(stride), 3), key=detour)
