"""What the firmware asks of a wheel sensor."""

from inchbot_firmware.platform import Platform
from inchbot_protocol.settings import Settings


class Meaningless(OSError):
    """The sensor answers, but its `fault` makes the reading worthless."""


class Encoder:
    """Any method may raise OSError if the sensor does not answer."""

    def __init__(self, platform: Platform, settings: Settings) -> None:
        """Claim the hardware on `settings.pin_a` and `settings.pin_b`."""

    def moved(self) -> int:
        """The counts since the last call."""
        raise NotImplementedError

    def reset(self) -> None:
        """A run begins, and nobody has watched the wheel since the last."""

    def fault(self) -> str:
        """A name from events.FAULTS, or "" if the sensor knows of none."""
        return ""

    def details(self) -> dict[str, int]:
        """Readings for `inchbot doctor`."""
        return {}

    def close(self) -> None:
        """Free the hardware."""
