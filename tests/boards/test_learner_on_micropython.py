import pytest

from boards.interpreter import run_script
from boards.on_board import rough_life


@pytest.mark.parametrize("life", [(5, 5, 300), (16, 16, 20)])
def test_the_learner_allocates_nothing_and_agrees_with_cpython(micropython, capsys, life):
    rough_life.main(*life)
    expected = capsys.readouterr().out
    assert run_script("rough_life.py", *life) == expected
    if life[0] == 5:
        assert expected.startswith("1 8 ")  # it noticed the change, and dropped the prior
