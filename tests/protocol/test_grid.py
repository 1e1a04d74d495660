import pytest

from inchbot_protocol.grid import DOWN, LEFT, RIGHT, UP, Grid


@pytest.mark.parametrize("grid", [Grid(2, 2), Grid(3, 5), Grid(16, 16)], ids=str)
def test_every_move_has_its_own_slot_and_a_reverse_that_undoes_it(grid):
    assert len(grid.moves()) == 2 * (grid.nx - 1) * grid.ny + 2 * grid.nx * (grid.ny - 1)
    for slot in grid.moves():
        state, action = grid.state_of(slot), grid.action_of(slot)
        assert grid.slot(state, action) == slot
        assert grid.toward(state, grid.after(state, action)) == action
        assert grid.target[grid.reverse(slot)] == state


def test_a_policy_ends_in_the_same_cycle_from_every_state():
    grid, actions = Grid(3, 2), [RIGHT, RIGHT, UP, RIGHT, DOWN, LEFT]
    for state in range(grid.states):
        assert grid.cycle_from(state, actions.__getitem__) == [1, 2, 5, 4]
    assert [grid.action_of(slot) for slot in grid.slots_round([1, 2, 5, 4])] == [
        RIGHT,
        UP,
        LEFT,
        DOWN,
    ]
