"""Timing laps on the robot, which crawls back whenever it nears its leash."""

from inchbot_firmware.compiler import const
from inchbot_firmware.motion.stall import probe
from inchbot_firmware.motion.striding import AtLeash, Strider
from inchbot_firmware.run import EndRun, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

# The body answers a pulse late, and coasts on. So a lap is timed from this long after its start to
# this long after the next lap's, or its last stroke would be credited to that one.
_LAG_MS = const(90)
_RUNWAY_MM = const(500)  # with a shorter leash, the robot also uses the room behind its start
_PATIENCE = const(3)
_HOMING_MS = const(1200)  # to stop, set off backwards, and stop again
_BACK_UM_S = const(60_000)  # a guess, until it has crawled back


class LapTimer:
    """Adds each whole lap's stride to `timed`, with its speed in 0.1 mm/s."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.timed: list[tuple[list[int], int]] = []
        self.strider = Strider(run)
        self.strider.turning_side = 1
        self.ways_back: list[list[int]] = []  # each is given up for the next if it gains no ground
        self._timing: tuple[list[int], int, int, int] | None = None  # stride, counts, ms, rests
        self.persists = False  # even if laps that fit within the leash are rare
        self.ends_at_home = False
        self._back_rate = run.wheel.counts_in(_BACK_UM_S) + 1  # in counts a second
        self._has_timed = False
        self.turn_ms = 0  # how long the last turn at the leash took
        self._turns = 0  # since a lap was last timed

    def go_to_start(self, stride: list[int]) -> "Iterator[None]":
        self._timing = None
        yield from self.strider.go_to_start(stride)

    def lap(self, stride: list[int]) -> "Iterator[None]":
        """Play one lap. It is timed during the next, unless the robot rests or turns before."""
        if self.strider.is_stuck():
            yield from probe(self._run)
            self.strider.patience_ms *= 4  # the wheel works, so those strides wave in the air
            yield from self.go_to_start(stride)
        mark_at = self._run.t_ms + min(_LAG_MS, sum(stride[2::3]) // 3)
        marked = False
        try:
            for _ in self.strider.lap(stride):
                if not marked and self._run.t_ms >= mark_at:
                    marked = True
                    self._mark(stride)
                yield
        except AtLeash:
            self._timing, self._turns = None, self._turns + 1
            if self._turns > 2 * _PATIENCE and not (self.persists and self._has_timed):
                raise EndRun("leash")  # no whole lap fits
            yield from self._turn_round()
            try:
                yield from self.strider.lap(stride, self._nearest(stride))
            except AtLeash:
                yield from self._pull_up()

    def ms_left(self, further: int = 0) -> int:
        """For laps, once it is this many counts further out."""
        run = self._run
        left_ms = run.settings.ms - run.t_ms
        if self.ends_at_home:
            left_ms -= _HOMING_MS + abs(run.wheel.counts + further) * 1000 // self._back_rate
        return left_ms

    def go_home(self) -> "Iterator[None]":
        run, near = self._run, self.strider.longest_lap // 2
        yield from self._pull_up()
        if run.wheel.counts > near:
            yield from self._crawl_back(near, run.settings.ms)
        try:
            while run.wheel.counts < -near and run.policy.stride and not self.strider.is_stuck():
                yield from self.strider.lap(run.policy.stride)
        except AtLeash:
            pass

    def _mark(self, stride: list[int]) -> None:
        run, rests = self._run, self.strider.rests
        before, self._timing = self._timing, (stride, run.wheel.counts, run.t_ms, rests)
        if before and before[3] == rests:
            self._turns, self._has_timed = 0, True
            tenths = run.wheel.distance(run.wheel.counts - before[1], 10)
            self.timed.append((before[0], tenths * 1000 // (run.t_ms - before[2])))

    def _turn_round(self) -> "Iterator[None]":
        run = self._run
        began_ms = run.t_ms
        yield from self._pull_up()
        if run.wheel.counts > 0:
            goal = min(0, run.leash - run.wheel.counts_in(_RUNWAY_MM * 1000))
            # Going further back than there is time to come forward again would be wasted.
            yield from self._crawl_back(goal, (run.t_ms + run.settings.ms) // 2)
        self.turn_ms = run.t_ms - began_ms

    def _pull_up(self) -> "Iterator[None]":
        """A stride may begin with a move outwards, so on the wrong side it gets another try."""
        run, strider = self._run, self.strider
        yield from run.wheel.settle()
        strider.set_off()
        if -strider.turning_side * run.wheel.counts + strider.lunge * 3 // 2 >= run.leash:
            raise EndRun("leash")

    def _crawl_back(self, goal: int, until_ms: int) -> "Iterator[None]":
        run, wheel, ways = self._run, self._run.wheel, self.ways_back
        began_at, began_ms, self.strider.turning_side = wheel.counts, run.t_ms, -1
        first, nearest, idle_laps = self._nearest(ways[0]), run.leash, 0
        while wheel.counts > goal and run.t_ms < until_ms:
            try:
                yield from self.strider.lap(ways[0], first)
                first = 0
                idle_laps = 0 if wheel.counts + wheel.jitter < nearest else idle_laps + 1
                nearest = min(nearest, wheel.counts)
            except AtLeash:
                if wheel.counts < 0:
                    break
                yield from self._pull_up()
                first, idle_laps = self._nearest(ways[0]), idle_laps + 1
            run.doubt = "no-motion" if idle_laps > 1 and not self.strider.rocked else ""
            if idle_laps > (1 if len(ways) > 1 else _PATIENCE):
                ways.pop(0)
                if not ways:
                    yield from probe(run, -1)
                    raise EndRun("leash")
                first, idle_laps = self._nearest(ways[0]), 0
        run.doubt = ""
        if wheel.counts < began_at // 2:
            self._back_rate = (began_at - wheel.counts) * 1000 // (run.t_ms - began_ms) + 1
        yield from self._pull_up()
        self.strider.turning_side = 1

    def _nearest(self, stride: "Sequence[int]") -> int:
        """The index of the segment that passes nearest to the arm."""
        gx, gy = self._run.arm.gx.position, self._run.arm.gy.position

        def detour(at: int) -> int:
            way = abs(gx - stride[at - 3]) + abs(gx - stride[at]) - abs(stride[at] - stride[at - 3])
            way += abs(gy - stride[at - 2]) + abs(gy - stride[at + 1])
            return way - abs(stride[at + 1] - stride[at - 2])

        return min(range(0, len(stride), 3), key=detour)
