"""The circuit as data: its pins, its layout on the perfboard, and its voltages and currents."""
