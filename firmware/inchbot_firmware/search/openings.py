"""The strides to try first. Each goes round a rectangle with its corners cut.

An opening takes its time over one side, the stroke, and hurries round the other three. A *loop*
says which side that is: the stroke's action, and at which end the other joint is meanwhile. Only
the learned rewards say which of the eight loops is likely to crawl.
"""

from inchbot_firmware.compiler import const
from inchbot_firmware.drivers.arm import Arm
from inchbot_firmware.drivers.servo import FULL_RANGE
from inchbot_protocol.grid import RIGHT, UP, joint_of, opposite
from inchbot_protocol.policy import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    Loop = tuple[int, int]

# The stroke's time, in tenths of the servo's least; then how far the other joint is from its end
# during the stroke and on the way back. The first is the usual shape, and the others span the rest.
SHAPES = (
    (27, 0, 600),
    (27, 0, 950),
    (23, 0, 600),
    (27, 0, 440),
    (33, 0, 750),
    (27, 170, 650),
    (13, 0, 380),
)
_CORNER = const(5)
_ARC = const(5)
_SLOTS_A_TICK = const(32)


def ranked_loops(policy: Policy) -> "Generator[None, None, list[Loop]]":
    """Likeliest first: the stroke should earn much at its own end, and little at the other."""
    grid = policy.grid
    # For each joint moving up its range, in each half of the grid.
    totals, counts = [0] * 4, [0] * 4
    for slot in range(grid.slots):
        if policy.visits[slot] or policy.reward[slot]:
            action = grid.action_of(slot)
            joint = joint_of(action)
            across = grid.position(grid.state_of(slot))[1 - joint]
            side = 2 * across - (grid.nx if joint else grid.ny) + 1
            if side:
                half = 2 * joint + (side > 0)
                totals[half] += policy.reward[slot] * (1 if action in (RIGHT, UP) else -1)
                counts[half] += 1
        if slot % _SLOTS_A_TICK == _SLOTS_A_TICK - 1:
            yield

    def promise(loop: "Loop") -> int:
        stroke, end = loop
        own = 2 * joint_of(stroke) + (end > 0)
        here, there = (totals[half] // max(1, counts[half]) for half in (own, own ^ 1))
        return (2 * here - there) * (1 if stroke in (RIGHT, UP) else -1)

    loops = [(stroke, end) for stroke in range(4) for end in (0, FULL_RANGE)]
    # MicroPython's sort is not stable, so ties are settled by the loop itself.
    return sorted(loops, key=lambda loop: (-promise(loop), loop))


def reverse(loop: "Loop") -> "Loop":
    return opposite(loop[0]), loop[1]


def opening(arm: Arm, loop: "Loop", shape: tuple[int, int, int]) -> list[int]:
    (stroke, end), (slowdown, out, back) = loop, shape
    middle = FULL_RANGE // 2
    # The body sets off from rest, so the stroke's first half is the slower.
    path = (
        (0, out + (back - out) // _CORNER, 10),
        (middle, out, slowdown * 6 // 5),
        (FULL_RANGE, out, slowdown * 4 // 5),
        (middle, back, 10),
        (0, back - (back - out) // _ARC, 10),
    )
    stride: list[int] = []
    for along, across, tenths in path:
        along, across = along if stroke in (RIGHT, UP) else FULL_RANGE - along, abs(end - across)
        stride += [across, along, tenths] if joint_of(stroke) else [along, across, tenths]
    for at in range(0, len(stride), 3):
        stride[at + 2] = max(1, arm.least_ms(stride, at) * stride[at + 2] // 10)
    return stride
