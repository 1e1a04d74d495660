"""Finding attached robots."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from serial.tools import list_ports

from inchbot.transport.link import Link
from inchbot.transport.serial_port import close_port, open_port
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.settings import Settings

# Raspberry Pi, Espressif, the usual USB-serial bridges, and makers of compatible boards.
BOARD_VENDORS = (0x2E8A, 0x303A, 0x10C4, 0x1A86, 0x0403, 0x239A, 0x1B4F, 0x16D0)
_PATIENCE_SECONDS = 2.0  # lets a board that resets on opening start up


@dataclass(frozen=True)
class Found:
    port: str
    name: str = ""
    board: str = ""
    problem: str = ""  # why no robot answered


def candidate_ports() -> list[str]:
    """Ports that may have a board behind them. Other devices are never written to."""
    return sorted(info.device for info in list_ports.comports() if info.vid in BOARD_VENDORS)


def identify(port: str) -> Found:
    try:
        link = Link(open_port(port), _PATIENCE_SECONDS)
        try:
            link.greet()
            about = link.about()
        finally:
            close_port(link.port)
    except InchbotError as error:
        return Found(port, problem=str(error))
    return Found(port, Settings(about["settings"]).name, about["board"])


def scan() -> list[Found]:
    with ThreadPoolExecutor(32) as pool:
        return list(pool.map(identify, candidate_ports()))


def find_port(name: str | None = None) -> str:
    """The port of the one attached robot, or of the one with this name."""
    found = scan()
    robots = [each for each in found if not each.problem]
    matches = [each for each in robots if not name or each.name.casefold() == name.casefold()]
    if len(matches) == 1:
        return matches[0].port
    listing = ", ".join(f"{each.name} on {each.port}" for each in robots)
    if matches:
        raise InchbotError(f"Several robots are attached: {listing}. Choose one with --port.")
    if robots:
        raise InchbotError(f"No robot is called '{name}'. Attached: {listing}.")
    missing = f"There is no port or robot called '{name}'." if name else "No robot found."
    advice = " ".join(each.problem for each in found) or (
        "Plug one in with a USB data cable, or try the virtual robot with --port sim://"
    )
    raise InchbotError(f"{missing} {advice}")
