"""What a robot can be asked to do. To add a mode, write a subclass of `Run` and list it here."""

from inchbot_firmware.registry import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from inchbot_firmware.run import Run

MODES: "Mapping[str, type[Run]]" = registry(
    __name__,
    {
        "experiment": "experiment:Experiment",
        "learn": "learn:Learn",
        "manual": "manual:Manual",
        "service": "manual:Service",
        "sprint": "sprint:Sprint",
        "tune": "tune:Tune",
        "walk": "walk:Walk",
    },
)
