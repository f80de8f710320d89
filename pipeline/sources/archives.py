"""Reading `.zip`, `.tar.*` and lone compressed files in place. Nothing is unpacked to a path."""

import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple, Self

from pipeline import limits
from pipeline.disk import decompressed
from pipeline.errors import InputError, too_large
from pipeline.text import ARCHIVE_ENDING

DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    lzma.LZMAError,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    OverflowError,
)
"""What the libraries raise on an archive that is broken, encrypted or packed in an unknown way."""

_NAME = re.compile(ARCHIVE_ENDING, re.I)
_LONGEST_READ = 4 * limits.MIB


class Member(NamedTuple):
    """`open` works until the next member is asked for. It is None for links, devices and the like."""

    name: str
    size: int | None  # as the archive claims, if it does
    open: Callable[[], "Metered"] | None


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


def is_archive(name: str) -> bool:
    return _NAME.search(name) is not None


def members(file: IO[bytes], name: str, allowance: Allowance) -> Iterator[Member]:
    """The files of an archive, each under a name of its own. Its format is told from its content."""
    seen: Counter[str] = Counter()
    for member in _members(file, name, allowance):
        allowance.spend(0, members=1)
        parts = member.name.encode(errors="backslashreplace").decode().replace("\\", "/").split("/")
        path = "/".join(part for part in parts if part not in ("", ".", "..")) or "unnamed"
        while seen[path]:
            seen[path] += 1
            path = f"({seen[path]})/{path}"
        seen[path] += 1
        yield member._replace(name=path)


def _members(file: IO[bytes], name: str, allowance: Allowance) -> Iterator[Member]:
    stream = decompressed(file)
    is_tar = _is_tar(stream)
    if not is_tar and stream is file and (name.lower().endswith(".zip") or zipfile.is_zipfile(file)):
        yield from _zip_members(file, allowance)
    elif is_tar or re.search(r"\.t(ar|gz|bz2?|xz)(\.\w+)?$", name, re.I):
        stream.seek(0)
        yield from _tar_members(Metered(stream, allowance))
    elif stream is file:
        raise InputError(None, "archive", "not compressed, though its name says so")
    else:
        yield Member(_NAME.sub("", name.rpartition("/")[2]), None, lambda: Metered(stream, allowance))


def _is_tar(stream: IO[bytes]) -> bool:
    try:
        return bool(tarfile.TarInfo.frombuf(stream.read(tarfile.BLOCKSIZE), "utf-8", "replace"))
    except tarfile.HeaderError:
        return False
    finally:
        stream.seek(0)


def _zip_members(file: IO[bytes], allowance: Allowance) -> Iterator[Member]:
    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            if not info.filename.endswith(("/", "\\")):

                def open_member(info: zipfile.ZipInfo = info) -> Metered:
                    return Metered(archive.open(info), allowance)

                is_link = stat.S_ISLNK(info.external_attr >> 16)
                yield Member(_zip_name(info), info.file_size, None if is_link else open_member)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 names without setting the flag that says so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


class _CheckedHeader(tarfile.TarInfo):
    """By itself, `tarfile` takes a header that is broken or cut off for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if str(error) == "end of file header":
                raise
            raise tarfile.ReadError(f"it is damaged or cut short ({error})") from None


def _tar_members(stream: Metered) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedHeader) as archive:  # type: ignore[call-overload]
        while info := archive.next():
            archive.members.clear()  # or it would remember them all
            if not info.isdir():

                def open_member(info: tarfile.TarInfo = info) -> Metered:
                    return Metered(archive.extractfile(info) or io.BytesIO(), None)

                yield Member(
                    info.name, info.size, open_member if info.isreg() and not info.issparse() else None
                )
    while stream.read():  # the checksum comes last
        pass
