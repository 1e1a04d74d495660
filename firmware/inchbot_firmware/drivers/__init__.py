"""The robot's electronics. To add a wheel sensor, subclass `Encoder` and list it here."""

from inchbot_firmware.drivers.as5600 import AS5600
from inchbot_firmware.drivers.encoder import Encoder
from inchbot_firmware.drivers.quadrature import Quadrature

ENCODERS: dict[str, type[Encoder]] = {"as5600": AS5600, "quadrature": Quadrature}
