"""Rebuild everything that follows from dimensions.toml and the firmware's pins."""

import sys

from msgspec import DecodeError

from hardware import FOLDER

try:
    from hardware.generators import firmware_geometry

    firmware_geometry.write()  # first, since it needs no CAD tools

    from hardware.cad import printed
    from hardware.drawing import (
        assembly_steps,
        illustrations,
        part_sheets,
        schematics,
        soldering_plan,
    )
    from hardware.generators import page_tables
except DecodeError as error:
    sys.exit(f"Correct dimensions.toml and run this again: {error}")
except ModuleNotFoundError as error:
    sys.exit(f'{error.name} is missing. Install the CAD tools with: pip install -e ".[cad]"')

printed.write(FOLDER / "stl")
for pictures in (schematics, soldering_plan, part_sheets, illustrations, assembly_steps):
    print(f"Drawing {pictures.__name__}", file=sys.stderr)
    pictures.write(FOLDER / "pictures")
page_tables.write()
