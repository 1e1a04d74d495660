"""The pictures of the Replay view. Each function takes a position and the timeline up to it."""

from inchbot.dashboard.messages.posts import Frame, GridView, frame_of
from inchbot.dashboard.replay.log_index import LogIndex, Move
from inchbot.dashboard.timeline import Timeline
from inchbot.runlog.records import slot_of, state_after
from inchbot_protocol.settings import LEARNING_MODES
from inchbot_sim.bodies.kinematics import commanded_pose

_LONGEST_MOVE_MS = 400  # a longer wait between two steps was a pause


def grid_at(index: LogIndex, position: int, timeline: Timeline) -> GridView:
    log, gait = index.log, timeline.gait()
    if log.policy and (position == index.last or log.header["mode"] not in LEARNING_MODES):
        view = GridView.of_q(log.grid, log.policy.q, gait)
    elif recomputed := index.q_near(position):
        kept, q = recomputed
        when = "" if kept == position else f" for step {kept}"
        view = GridView.of_q(log.grid, q, gait, f", recomputed{when}")
    else:
        why = "Q is being recomputed" if index.is_relearning else "the log has no Q here"
        tries = [now - then for now, then in zip(timeline.visits, index.prior.visits, strict=True)]
        means = [mm / n if n else None for mm, n in zip(timeline.earned_mm, tries, strict=True)]
        view = GridView.of(log.grid, f"Mean rewards in mm ({why})", means, gait)
        view.actions = []  # rewards alone imply no policy
    view.visits = timeline.visits
    return view


def frame_at(index: LogIndex, position: int, timeline: Timeline, t_ms: float) -> Frame:
    """The arm on its way through the move that follows this position."""
    move = index.moves[position] if position < index.last else None
    begins, ends = index.times_ms[position], index.times_ms[min(position + 1, index.last)]
    if move and move["type"] == "step":
        begins = max(begins, ends - _LONGEST_MOVE_MS)
    done = min(1, max(0, (t_ms - begins) / (ends - begins))) if ends > begins else 0

    path = _states_of(move, timeline, bool(index.log.header["settings"].get("backward")))
    legs = len(path) - 1
    leg = min(int(done * legs), legs - 1)
    grid, share = timeline.grid, done * legs - leg
    start, end = grid.position(path[leg]), grid.position(path[leg + 1])
    joints = [
        (start[axis] + (end[axis] - start[axis]) * share) / (count - 1)
        for axis, count in enumerate((grid.nx, grid.ny))
    ]
    x_mm = timeline.summary.x_mm
    if move:
        x_mm += done * (move.get("x_mm", x_mm) - x_mm)
    return frame_of(commanded_pose(x_mm, *joints), joints, t_ms)


def _states_of(move: Move | None, timeline: Timeline, backward: bool) -> list[int]:
    """The states that the arm passes through, which are at least two."""
    grid = timeline.grid
    if move and move["type"] == "step":
        slot = slot_of(grid, move)
        return [grid.state_of(slot), state_after(grid, move)]
    if timeline.last_step:
        return [state_after(grid, timeline.last_step)] * 2
    cycle = timeline.gait()[:: -1 if backward else 1]
    return [cycle[-1], *cycle] if cycle else [grid.centre] * 2
