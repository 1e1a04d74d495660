"""`inchbot flash` with real mpremote, MicroPython and littlefs, and stand-in bootloaders."""

import os
import zipfile
from pathlib import Path

import pytest

from boards.bootloaders import Drive, Esptool, make_bin, make_uf2, program
from boards.interpreter import add_files
from inchbot.client import connect
from inchbot.flashing import esp, flasher, remote, uf2
from inchbot.flashing.bundle import MAIN, compile_firmware

PICO = "Raspberry Pi Pico with RP2040"
ESP32 = "Generic ESP32 module with ESP32"
HANGS = b"while True: __import__('time').sleep_ms(10)"  # on a stand-in, deaf to Ctrl-C
SWALLOWS_CTRL_C = b"""
import sys
for _ in range(4):
    try:
        while True:
            sys.stdin.buffer.readinto(bytearray(1))
    except KeyboardInterrupt:
        pass
"""


@pytest.fixture(autouse=True)
def quick_and_offline(monkeypatch):
    monkeypatch.setattr(flasher, "POLL_SECONDS", 0.1)
    monkeypatch.setattr(remote, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(remote, "_TRIES", 12)
    monkeypatch.setattr(uf2, "mount_points", list)
    monkeypatch.setattr("urllib.request.urlopen", None)


def image_file(data, name="image"):
    Path(name).write_bytes(data)
    return "--image", name


def backed_up(result):
    files = {}
    for path in result["boards"][0]["backups"]:
        with zipfile.ZipFile(path) as archive:
            files |= {name: archive.read(name) for name in archive.namelist()}
    return files


def firmware():
    return compile_firmware("x64") | {"main.py": MAIN}


def test_a_used_board_keeps_its_files_and_its_program_is_backed_up(cli, stand_in):
    theirs = {"main.py": SWALLOWS_CTRL_C, "lib/inchbot_firmware/arm.py": b"edited" * 999}
    kept = {"notes/it's é.txt": b"\x00\x04keep"}
    stale = {"lib/inchbot_firmware/gone.mpy": b"M"}
    board = stand_in(files=theirs | kept | stale).power_on()
    result = cli.json("flash", "--port", board.port)
    assert backed_up(result) == theirs
    assert board.files() == firmware() | kept

    with connect(board.port) as robot:
        robot.configure({"name": "Ada"})
    again = cli.json("flash", "--port", board.port)["boards"][0]
    assert (again["name"], again["files_written"], again["backups"]) == ("Ada", 0, [])


def test_an_interrupted_flash_leaves_no_half_program_and_is_mended(cli, stand_in, monkeypatch):
    board = stand_in(files={"main.py": MAIN, "inchbot/keep": b"learned"}).power_on()
    run = remote._run

    def pull_the_cable(port, lines, then=""):
        return run(port, [*lines[:30], "1/0"] if then else lines, then)

    with monkeypatch.context() as patch:
        patch.setattr(remote, "_run", pull_the_cable)
        assert "run `inchbot flash` again" in cli.error("flash", "--port", board.port)
    board.power_off()
    assert "main.py" not in board.files()
    add_files(board.flash, {"lib/inchbot_firmware/arm.mpy": b"cut short"})

    result = cli.json("flash", "--port", board.power_on().port)
    assert 0 < result["boards"][0]["files_written"] < len(firmware())
    assert board.files() == firmware() | {"inchbot/keep": b"learned"}


def test_a_full_board_is_told_so_and_left_as_it_was(cli, stand_in):
    board = stand_in(files={"main.py": b"mine = 1"}, blocks=40).power_on()
    assert "kB of flash free and needs" in cli.error("flash", "--port", board.port)
    assert board.files() == {"main.py": b"mine = 1"}


def test_an_unknown_chip_gets_a_message(cli, stand_in):
    board = stand_in(files={})
    board.board = "ESP32C6 module with ESP32-C6"
    assert "does not know the chip" in cli.error("flash", "--port", board.power_on().port)


@pytest.mark.parametrize("name, chip", [("Pico", "RP2040"), ("Pico2", "RP2350")])
def test_a_blank_pico_gets_micropython_through_its_drive(cli, stand_in, monkeypatch, name, chip):
    machine = f"Raspberry Pi {name} with {chip}"
    drive = Drive(stand_in(board=machine, files={}), monkeypatch)
    drive.appear()
    assert f"--board {name.lower()} or --board {name.lower()}-w" in cli.error("flash")
    result = cli.json("flash", *image_file(make_uf2(machine, chip)))
    assert result["boards"][0]["port"] == drive.board.port
    assert drive.installed == [program(machine)]


def test_an_old_micropython_is_replaced_and_lost_files_are_put_back(cli, stand_in, monkeypatch):
    kept = {"inchbot/keep": b"learned", "data.csv": b"1,2" * 2000}
    board = stand_in(files=kept | {"main.py": b"mine = 1"})
    board.version = (1, 19, 1)
    Drive(board.power_on(), monkeypatch, formats=True)
    result = cli.json("flash", "--yes", *image_file(make_uf2(PICO)))
    assert backed_up(result) == kept | {"main.py": b"mine = 1"}
    assert board.files() == firmware() | kept


def test_a_pico_whose_program_hangs_is_rescued_with_its_files(cli, stand_in, monkeypatch):
    board = stand_in(files={"boot.py": HANGS, "inchbot/keep": b"learned"}).power_on()
    drive = Drive(board, monkeypatch)
    assert "BOOTSEL" in cli.error("flash", "--port", board.port)
    drive.appear()
    result = cli.json("flash", "--rescue", *image_file(make_uf2(PICO)))
    assert backed_up(result)["boot.py"] == HANGS
    assert drive.installed[-1] == program(PICO)
    assert board.files() == firmware() | {"inchbot/keep": b"learned"}


@pytest.mark.parametrize(
    "name, vendor, offset, restart",
    [
        ("ESP32", 0x10C4, "0x1000", "hard-reset"),
        ("ESP32-S3", 0x303A, "0x0", "watchdog-reset"),
        ("ESP32-C3", 0x303A, "0x0", "watchdog-reset"),
    ],
)
def test_a_foreign_esp32_is_read_before_it_is_erased(
    cli, stand_in, monkeypatch, name, vendor, offset, restart
):
    machine = f"Generic module with {name}"
    board = stand_in(board=machine, files={})
    board.flash.write_bytes(bytes(board.flash.stat().st_size))
    esptool = Esptool(board, monkeypatch, name, vendor)
    image = image_file(make_bin(machine, name.lower().replace("-", "")))
    result = cli.json("flash", "--port", board.port, *image)
    assert backed_up(result)["flash.bin"].startswith(b"old program")
    assert esptool.commands[-1][5:-1] == [restart, "write-flash", "--erase-all", offset]
    assert board.files() == firmware()


def test_an_esp32_whose_program_hangs_is_rescued_unaided(cli, stand_in, monkeypatch):
    board = stand_in(board=ESP32, files={"main.py": HANGS, "inchbot/keep": b"learned"})
    esptool = Esptool(board.power_on(), monkeypatch)
    result = cli.json("flash", "--port", board.port, *image_file(make_bin(ESP32)))
    assert backed_up(result)["main.py"] == HANGS
    assert program(ESP32) in esptool.installed[-1]
    assert board.files() == firmware() | {"inchbot/keep": b"learned"}


def test_an_old_s3_is_followed_to_its_bootloader_s_port_and_not_erased(cli, stand_in, monkeypatch):
    machine = "Generic ESP32S3 module with ESP32S3"
    board = stand_in(board=machine, files={"inchbot/keep": b"learned"})
    board.version = (1, 25, 0)
    esptool = Esptool(board.power_on(), monkeypatch, "ESP32-S3", 0x303A)
    board.on_bootloader = lambda: setattr(esptool.usb, "device", "the bootloader's port")
    cli("flash", "--port", board.port, *image_file(make_bin(machine, "esp32s3")))
    (command,) = esptool.commands
    assert command[1] == "the bootloader's port" and "--erase-all" not in command
    assert board.files() == firmware() | {"inchbot/keep": b"learned"}


@pytest.mark.parametrize(
    "call", [esp.detect_chip, esp.read_flash, lambda at: esp.write_image(at, "ESP32", b"1", 1, 1)]
)
def test_real_esptool_accepts_our_arguments(tmp_path, call):
    with pytest.raises(flasher.InchbotError, match=r"(?i)no such file|could not open|busy or"):
        call(str(tmp_path / "port"))


def test_all_flashes_robots_and_leaves_a_stranger_alone(cli, stand_in, monkeypatch):
    robot, stranger = stand_in().power_on(), stand_in(files={})
    monkeypatch.setattr(
        "inchbot.transport.discovery.candidate_ports", lambda: [stranger.port, robot.port]
    )
    assert "Several boards" in cli.error("flash")
    first, second = cli.json("flash", "--all", code=1)["boards"]
    assert "left alone" in first["problem"] and second["ok"]
    assert b"\x03" not in os.read(stranger.far_end, 100_000)


def test_no_board_and_the_virtual_robot_get_a_message(cli):
    assert "BOOTSEL" in cli.error("flash")
    assert "needs no flashing" in cli.error("flash", "--port", "sim://")
