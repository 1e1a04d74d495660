"""Howard's policy iteration: the cycle of moves with the best mean reward, and the way to it."""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr8, ptr16, ptr32
from inchbot_protocol.grid import LEFT, RIGHT, Grid

# Rewards are 0 to 65535 and a path has at most 256 moves, so a value is within 2**24 of this.
_VALUE_ZERO = const(1 << 25)
_OFF_GRID = const(0x8000)  # the sign bit of Grid.target's -1
_Q_RANGE = const(1 << 26)
_MOST_ROUNDS = const(64)  # a bound on the time, far above what is needed


class Plan:
    """One move per state. Planning starts from the last plan, which is seldom far off.

    Adding a constant to all rewards changes no plan, so they can be stored without a sign.
    """

    def __init__(self, grid: Grid) -> None:
        self.states = grid.states
        self.target = grid.target
        self.reward = array("H", bytes(2 * grid.slots))
        self.action = bytearray(
            RIGHT if grid.after(s, RIGHT) >= 0 else LEFT for s in range(grid.states)
        )
        self.gain = array("H", bytes(2 * grid.states))  # mean reward of the cycle ahead
        self.value = array("i", bytes(4 * grid.states))  # reward beyond that on the way there
        self.gait = bytearray(grid.states)  # see `mark_gait`
        self._path = bytearray(grid.states)
        self._mark = array("H", self.gain)
        self._rounds = 0

    def work(self) -> bool:
        """One round of policy iteration. False once the plan is the best for `reward`."""
        self._evaluate(self.states)
        # Sweeping in turn from either end carries news across the grid sooner.
        more = self._rounds < _MOST_ROUNDS and self._improve(self._rounds & 1) > 0
        self._rounds = self._rounds + 1 if more else 0
        return more

    @micropython.viper
    def _evaluate(self, states: int):  # type: ignore[no-untyped-def]
        """Solve value(s) = reward(s, a) - gain + value(s') along the plan's moves."""
        target, reward = ptr16(self.target), ptr16(self.reward)
        action, path, mark = ptr8(self.action), ptr8(self._path), ptr16(self._mark)
        gain, value = ptr16(self.gain), ptr32(self.value)
        for state in range(states):
            mark[state] = 0
        for first in range(states):
            state = first
            length = 0
            while mark[state] == 0:
                mark[state] = first + 1
                path[length] = state
                length += 1
                state = target[state * 4 + action[state]]
            anchor = -1
            if mark[state] == first + 1:  # the walk met itself: a cycle not seen before
                anchor = state
                total = 0
                moves = 0
                while moves == 0 or state != anchor:
                    slot = state * 4 + action[state]
                    total += reward[slot]
                    moves += 1
                    state = target[slot]
                # Rounded up, so that one more lap never looks like an improvement.
                gain[anchor] = (total + moves - 1) // moves
                value[anchor] = _VALUE_ZERO
            while length:
                length -= 1
                state = path[length]
                if state != anchor:
                    slot = state * 4 + action[state]
                    ahead = target[slot]
                    gain[state] = gain[ahead]
                    value[state] = reward[slot] - gain[ahead] + value[ahead]

    @micropython.viper
    def _improve(self, backwards: int) -> int:
        """Switch to moves that reach a better cycle, or the same by a better way. Counts them."""
        target, reward, action = ptr16(self.target), ptr16(self.reward), ptr8(self.action)
        gain, value = ptr16(self.gain), ptr32(self.value)
        states = int(self.states)
        switched = 0
        for index in range(states):
            state = states - 1 - index if backwards else index
            best_gain = gain[state]
            best_value = value[state]
            slot = state * 4
            for move in range(4):
                ahead = target[slot + move]
                if (ahead & _OFF_GRID) == 0 and gain[ahead] >= best_gain:
                    worth = reward[slot + move] - gain[ahead] + value[ahead]
                    if worth > best_value or gain[ahead] > best_gain:
                        gain[state] = best_gain = gain[ahead]
                        value[state] = best_value = worth
                        action[state] = move
                        switched += 1
        return switched

    @micropython.viper
    def mark_gait(self, state: int, table) -> int:  # type: ignore[no-untyped-def]
        """Put the moves of the cycle ahead of `state` in `gait`, and 4 elsewhere.

        Returns how many of them have no visits in the table.
        """
        target, action, gait = ptr16(self.target), ptr8(self.action), ptr8(self.gait)
        visits = ptr16(table)
        for other in range(int(self.states)):
            gait[other] = 4
            state = target[state * 4 + action[state]]
        untried = 0
        while gait[state] == 4:
            gait[state] = action[state]
            slot = state * 4 + action[state]
            if visits[slot] == 0:
                untried += 1
            state = target[slot]
        return untried

    @micropython.viper
    def write_q(self, table, shift: int):  # type: ignore[no-untyped-def]
        """Q(s, a) = reward - gain + value(s'), times 2**shift, with the plan's move on top."""
        target, reward, action = ptr16(self.target), ptr16(self.reward), ptr8(self.action)
        gain, value, q = ptr16(self.gain), ptr32(self.value), ptr32(table)
        up = shift if shift > 0 else 0
        down = up - shift
        limit = _Q_RANGE >> up
        for state in range(int(self.states)):
            best = value[state] - _VALUE_ZERO
            level = limit if best > limit else 0 - limit if best < 0 - limit else best
            level = (level << up) >> down
            for move in range(4):
                slot = state * 4 + move
                ahead = target[slot]
                if move == action[state]:
                    q[slot] = level
                elif (ahead & _OFF_GRID) == 0:
                    loss = value[state] - (reward[slot] - gain[state] + value[ahead])
                    loss = limit if loss > limit else 0 if loss < 0 else loss
                    q[slot] = level - ((loss << up) >> down) - 1
