"""Files in flash that are whole or absent, wherever power fails.

Each is `INCH`, a format byte, the CRC-32 of its contents, and the contents. It is written under
another name and then renamed.
"""

import os
import struct
from binascii import crc32

from inchbot_firmware.compiler import const
from inchbot_protocol.errors import InchbotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import BinaryIO, TypeVar

    from _typeshed import ReadableBuffer

    T = TypeVar("T")

_MAGIC = b"INCH\x01"
_HEADER_SIZE = len(_MAGIC) + 4
_SAVING = "saving"
_UPLOAD = "upload"
_NO_SUCH_FILE = const(2)
_replace = getattr(os, "replace", os.rename)  # MicroPython's rename replaces; Windows' does not


class Storage:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._upload: BinaryIO | None = None
        try:
            os.mkdir(folder)
        except OSError:
            pass  # it exists, or the first save will say what is wrong

    def _path(self, name: str) -> str:
        return self._folder + "/" + name

    def names(self) -> list[str]:
        try:
            return os.listdir(self._folder)
        except OSError:
            return []

    def save(self, name: str, parts: "Sequence[ReadableBuffer]") -> None:
        checksum = 0
        for part in parts:
            checksum = crc32(part, checksum)
        try:
            with open(self._path(_SAVING), "wb") as file:
                file.write(_MAGIC + struct.pack("<I", checksum))
                for part in parts:
                    file.write(part)
        except OSError:
            self.remove(_SAVING)
            raise
        self.rename(_SAVING, name)

    def copy(self, name: str, new: str) -> None:
        """The copy of a file that is absent is empty, and an empty file counts as absent."""
        with open(self._path(_SAVING), "wb") as copy:
            if self.has(name):
                with open(self._path(name), "rb") as file:
                    while block := file.read(512):
                        copy.write(block)
        self.rename(_SAVING, new)

    def has(self, name: str) -> bool:
        return name in self.names() and os.stat(self._path(name))[6] > 0

    def load(self, name: str, parse: "Callable[[BinaryIO], T]") -> "T":
        """Check the file, then let `parse` read its contents."""
        with open(self._path(name), "rb") as file:
            header = file.read(_HEADER_SIZE)
            checksum = 0
            while block := file.read(256):
                checksum = crc32(block, checksum)
            if header != _MAGIC + struct.pack("<I", checksum):
                raise InchbotError("The data is damaged, or from a newer inchbot. Send it again.")
            file.seek(_HEADER_SIZE)
            return parse(file)

    def read(self, name: str, offset: int, count: int) -> bytes:
        """Part of a file. Reading from the start checks all of it."""
        if offset == 0:
            return self.load(name, lambda file: file.read(count))
        with open(self._path(name), "rb") as file:
            file.seek(_HEADER_SIZE + offset)
            return file.read(count)

    def rename(self, old: str, new: str) -> None:
        _replace(self._path(old), self._path(new))

    def remove(self, name: str) -> None:
        try:
            os.remove(self._path(name))
        except OSError as error:
            if error.errno != _NO_SUCH_FILE:
                raise

    def begin_upload(self, checksum: int) -> None:
        self.close_upload()
        self._upload = open(self._path(_UPLOAD), "wb")  # noqa: SIM115
        self._upload.write(_MAGIC + struct.pack("<I", checksum))

    def continue_upload(self, data: bytes) -> None:
        if self._upload is None:
            raise InchbotError("No upload is under way. Start it again.")
        self._upload.write(data)

    def close_upload(self) -> None:
        upload, self._upload = self._upload, None
        if upload:
            upload.close()

    def finish_upload(self, parse: "Callable[[BinaryIO], T]", name: str = "") -> "T":
        """What `parse` makes of the upload. Only if it accepts does the file get its name."""
        self.close_upload()
        try:
            result = self.load(_UPLOAD, parse)
            if name:
                self.rename(_UPLOAD, name)
            return result
        finally:
            self.remove(_UPLOAD)
