import runpy
import sys
from unittest.mock import Mock

import pytest

from boards.emulator import Pico, filesystem, robot_files
from boards.interpreter import ON_BOARD


@pytest.mark.chip
def test_the_textbook_learners_keep_to_small_integers(pico_image, monkeypatch, capsys):
    """On a 32-bit chip a larger integer would allocate, or wrap in viper."""
    script, files = ON_BOARD / "saturate_textbook.py", robot_files()
    del files["main.py"]
    pico = Pico(stored=filesystem(files))
    pico.advance(200)
    on_chip = pico.run_python(script.read_text())
    monkeypatch.setitem(sys.modules, "micropython", Mock())
    runpy.run_path(str(script))
    assert on_chip.splitlines() == capsys.readouterr().out.splitlines()
