"""What a robot can be asked to do. To add a mode, write a subclass of `Run` and list it here."""

from inchbot_firmware.modes.learn import Learn
from inchbot_firmware.modes.manual import Manual, Service
from inchbot_firmware.modes.tune import Tune
from inchbot_firmware.modes.walk import Walk
from inchbot_firmware.run import Run

MODES: dict[str, type[Run]] = {
    "learn": Learn,
    "manual": Manual,
    "service": Service,
    "tune": Tune,
    "walk": Walk,
}
