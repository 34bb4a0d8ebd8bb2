"""Reading gzip, with a bound on what it may unpack to."""

import gzip
import io
import zlib
from typing import Any

from durak_api.audit.report import UnreadableRecord

# A record packs to about a quarter, since its hashes do not pack. gzip can reach a thousandth.
MOST_EXPANSION = 100
_ALWAYS_ALLOWED = 2**20
_GZIP, _ZIP, _TAR, _TAR_AT = b"\x1f\x8b", b"PK\x03\x04", b"ustar", 257


def decompressed(file: "io.BufferedReader[Any]") -> "io.BufferedReader[Any]":
    """The file itself, or its content if it is gzip. Its first bytes decide, not its name."""
    if file.peek(len(_GZIP)).startswith(_GZIP):
        file = io.BufferedReader(_Decompressing(file))
    start = file.peek(_TAR_AT + len(_TAR))
    if start.startswith(_ZIP) or (start.startswith(_TAR, _TAR_AT) and b"\0" in start[:_TAR_AT]):
        raise UnreadableRecord("This is a zip or tar file: unpack it, and give the folder.")
    return file


class _Counting(io.RawIOBase):
    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file, self.count = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._file.readinto1(buffer)  # one read, so that what precedes a fault is not lost
        self.count += size
        return size


class _Decompressing(_Counting):
    def __init__(self, file: io.BufferedIOBase) -> None:
        self._packed = _Counting(file)
        super().__init__(gzip.GzipFile(fileobj=self._packed, mode="rb"))

    def readinto(self, buffer: Any) -> int:
        try:
            size = super().readinto(buffer)
        except EOFError:
            raise UnreadableRecord("This gzip file is cut off.") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise UnreadableRecord(f"This gzip file is damaged: {error}.") from None
        if self.count > _ALWAYS_ALLOWED + MOST_EXPANSION * self._packed.count:
            raise UnreadableRecord(
                f"This gzip file unpacks to more than {MOST_EXPANSION} times its size, which no "
                "record does. If you trust it, unpack it yourself."
            )
        return size
