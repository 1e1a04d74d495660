import errno
from types import SimpleNamespace

import pytest
import serial

from inchbot.client import connect
from inchbot.transport import discovery, serial_port
from inchbot_protocol.errors import InchbotError


class AutoResetBoard:
    """An ESP32's usual circuit: it is held in reset while DTR is off and RTS is on."""

    def __init__(self, raises_rts_first):
        self.__dict__.update(dtr=True, rts=True, is_open=False, resets=0, quirk=raises_rts_first)

    def __setattr__(self, name, value):
        self.__dict__[name] = value
        self.__dict__["resets"] += self.is_open and self.rts and not self.dtr

    def open(self):
        self.resets += self.quirk and self.rts
        self.is_open = True

    def close(self):
        self.dtr = False  # as the operating system does


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_opening_and_closing_never_resets_an_esp32(monkeypatch, system):
    board = AutoResetBoard(raises_rts_first=system == "win32")
    bridge = SimpleNamespace(device="COM3", vid=0x10C4)
    monkeypatch.setattr(serial_port, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(serial, "serial_for_url", lambda *_, **__: board)
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [bridge])
    port = serial_port.open_port("COM3")
    assert port.dtr  # a Pico says nothing without it
    serial_port.close_port(port)
    assert board.resets == 0


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (serial.SerialException(errno.EACCES, "denied"), "dialout"),
        (OSError(errno.EPROTO, "Protocol error"), "Cannot open COM3"),
        (serial.SerialException(errno.EBUSY, "busy"), "is busy"),
        (serial.SerialException("could not open port: PermissionError(13, 'denied')"), "is busy"),
        (serial.SerialException("could not open port: FileNotFoundError(2, 'no')"), "no port"),
    ],
)
def test_doctor_explains_a_port_that_does_not_open(cli, monkeypatch, error, advice):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    (check,) = cli.json("doctor", "--port", "COM3", code=1)["checks"]
    assert advice in check["advice"]


@pytest.fixture
def classroom(cli, monkeypatch):
    ports = ["sim://?flash=a", "sim://?flash=b&fault=low-battery"]
    for port, name in zip(ports, ("Ada", "Bob"), strict=True):
        cli("config", f"name={name}", "--port", port)
    attached = [SimpleNamespace(device=port, vid=0x2E8A) for port in ports]
    attached.append(SimpleNamespace(device="/dev/modem", vid=0x1199))
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: attached)
    return attached


def test_robots_are_told_apart_by_name(cli, classroom):
    assert [port["name"] for port in cli.json("ports")["ports"]] == ["Ada", "Bob"]
    assert cli.json("config", "--port", "bob")["name"] == "Bob"
    assert "Several robots" in cli.error("learn")
    with pytest.raises(InchbotError, match="No robot is called 'Cy'"):
        connect("Cy")
    del classroom[1]
    assert discovery.find_port() == "sim://?flash=a"


def test_doctor_checks_a_classroom(cli, classroom):
    rows = [row for row in cli("doctor", "--all", code=1).stdout.splitlines() if "sim://" in row]
    assert [row.split()[0] for row in rows] == ["pass", "FAIL"]
