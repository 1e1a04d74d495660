"""The robot's electronics. To add a wheel sensor, subclass `Encoder` and list it here."""

from inchbot_firmware.registry import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from inchbot_firmware.drivers.encoder import Encoder

ENCODERS: "Mapping[str, type[Encoder]]" = registry(
    __name__, {"as5600": "as5600:AS5600", "quadrature": "quadrature:Quadrature"}
)
