"""A file inside an archive, and the meter that keeps it from unpacking to more than it should."""

import posixpath
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from lexmill.support import limits
from lexmill.support.errors import InputError, too_large
from lexmill.support.text import source_name

_LONGEST_READ = 4 * limits.MIB


class Member(NamedTuple):
    """`open` works until the next member is asked for. It is None for links, devices and the like."""

    name: str
    size: int | None  # as the archive claims, if it does
    open: Callable[[], "Metered"] | None
    target: str | None = None  # of a link


class Allowance:
    """What an archive, with all archives inside it, may still unpack to."""

    def __init__(self, packed_bytes: int) -> None:
        self.bytes = limits.ARCHIVE_ALLOWANCE + limits.ARCHIVE_RATIO * packed_bytes
        self.members = limits.ARCHIVE_MEMBERS

    def spend(self, size: int, members: int = 0) -> None:
        self.bytes, self.members = self.bytes - size, self.members - members
        if self.bytes < 0:
            raise InputError(None, "too-large", f"unpacks to more than {limits.ARCHIVE_RATIO} times its size")
        if self.members < 0:
            raise InputError(None, "too-large", f"holds more than {limits.ARCHIVE_MEMBERS:,} files")


class Metered:
    """A stream whose reads are charged to an allowance, if it has one."""

    def __init__(self, stream: IO[bytes], allowance: Allowance | None) -> None:
        self._stream, self._allowance = stream, allowance

    def read(self, size: int = _LONGEST_READ) -> bytes:
        data = self._stream.read(min(size, _LONGEST_READ))
        if self._allowance:
            self._allowance.spend(len(data))
        return data

    def chunks(self) -> Iterator[bytes]:
        size = 0
        while chunk := self.read():
            size += len(chunk)
            if size > limits.FILE_BYTES:
                raise too_large()
            yield chunk

    def read_all(self) -> bytes:
        return b"".join(self.chunks())


def member_path(name: str) -> str:
    """What no folder could hold is dropped: an empty step, `.` and `..`."""
    steps = name.encode(errors="surrogateescape").replace(b"\\", b"/").split(b"/")
    return "/".join(source_name(step) for step in steps if step not in (b"", b".", b"..")) or "unnamed"


def link_target(name: str, written: str) -> str | None:
    """The member that a symbolic link names, unless it leads out of the archive."""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(name), written))
    return None if written.startswith("/") or target.split("/")[0] == ".." else member_path(target)
