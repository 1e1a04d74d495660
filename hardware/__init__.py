"""The parts to build, and the commands behind every figure about them.

Imports run one way: generators and drawing use cad and electronics, which do not use each other.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
DOC_IMAGES = FOLDER.parent / "docs" / "img"
