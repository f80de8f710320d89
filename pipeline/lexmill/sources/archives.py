"""Reading `.zip`, `.tar.*` and lone compressed files in place. Nothing is unpacked to a path."""

import functools
import io
import itertools
import lzma
import re
import struct
import tarfile
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import IO, Self

from lexmill.sources.members import Allowance, Member, Metered, link_target, member_path
from lexmill.sources.zips import zip_members
from lexmill.support.disk import decompressed
from lexmill.support.errors import InputError
from lexmill.support.text import ARCHIVE_ENDING

DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    lzma.LZMAError,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    OverflowError,
)
"""What the libraries raise on an archive that is broken, encrypted or packed in an unknown way."""

_NAME = re.compile(ARCHIVE_ENDING, re.I)
_FOLDER_NAME = re.compile(ARCHIVE_ENDING.replace("$", "/"), re.I)
_LINK_HOPS = 8


def is_archive(name: str) -> bool:
    return _NAME.search(name) is not None


def members(file: IO[bytes], name: str, allowance: Allowance) -> Iterator[Member]:
    """The files of an archive, each under a name of its own. Its format is told from its content."""
    names = _Names()
    places: dict[str, int] = {}  # of the last member of each name
    links: dict[int, tuple[Member, int | None]] = {}
    for place, member in enumerate(_members(file, name, allowance)):
        allowance.spend(0, members=1)
        unique = member._replace(name=names.take(member.name))
        if member.target is None:
            yield unique
        else:
            links[place] = unique, places.get(member.target)
        places[member.name] = place
    if links:
        file.seek(0)
        # The first reading was metered, so only the copies count now.
        yield from _linked(_by_target(links, places), _members(file, name, None), allowance)


class _Names:
    """An archive inside an archive is a folder too, so it cannot share its name with one."""

    def __init__(self) -> None:
        self._tries: Counter[str] = Counter()
        self._files: set[str] = set()
        self._folders: set[str] = set()  # those named like archives

    def take(self, path: str) -> str:
        while True:
            self._tries[path] += 1
            folders = {path[: found.end() - 1] for found in _FOLDER_NAME.finditer(path)}
            if path not in self._files and path not in self._folders and self._files.isdisjoint(folders):
                self._files.add(path)
                self._folders |= folders
                return path
            path = f"({max(2, self._tries[path])})/{path}"


def _by_target(
    links: dict[int, tuple[Member, int | None]], places: dict[str, int]
) -> dict[int | None, list[Member]]:
    """Links by the place of the member that they lead to. Only a symbolic link can name a later one."""
    grouped = defaultdict(list)
    for start, (link, _) in links.items():
        place: int | None = start
        for _ in range(_LINK_HOPS):
            if place in links:
                step, earlier = links[place]
                place = places.get(step.target or "") if earlier is None else earlier
        grouped[place].append(link)
    return grouped


def _linked(
    links: dict[int | None, list[Member]], again: Iterator[Member], allowance: Allowance
) -> Iterator[Member]:
    for place, target in enumerate(again):
        if target.open and place in links:
            content = functools.cache(lambda opened=target.open: opened().read_all())

            def open_copy(content: Callable[[], bytes] = content) -> Metered:
                return Metered(io.BytesIO(content()), allowance)

            yield from (Member(link.name, target.size, open_copy) for link in links.pop(place))
    yield from itertools.chain(*links.values())  # to a folder, or to nothing


def _members(file: IO[bytes], name: str, allowance: Allowance | None) -> Iterator[Member]:
    stream = decompressed(file)
    is_tar = _is_tar(stream)
    if not is_tar and stream is file and (name.lower().endswith(".zip") or zipfile.is_zipfile(file)):
        yield from zip_members(file, allowance)
    elif is_tar or re.search(r"\.t(ar|gz|bz2?|xz)(\.\w+)?$", name, re.I):
        stream.seek(0)
        yield from _tar_members(Metered(stream, allowance))
    elif stream is file:
        raise InputError(None, "archive", "not compressed, though its name says so")
    else:
        yield Member(
            _NAME.sub("", name.rpartition("/")[2]) or "unnamed", None, lambda: Metered(stream, allowance)
        )


def _is_tar(stream: IO[bytes]) -> bool:
    try:
        return bool(tarfile.TarInfo.frombuf(stream.read(tarfile.BLOCKSIZE), "utf-8", "replace"))
    except tarfile.HeaderError:
        return False
    finally:
        stream.seek(0)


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
    with tarfile.open(fileobj=stream, mode="r|", encoding="utf-8", tarinfo=_CheckedHeader) as archive:  # type: ignore[call-overload]
        while info := archive.next():
            archive.members.clear()  # or it would remember them all
            name = member_path(info.name)
            if info.islnk():
                yield Member(name, None, None, member_path(info.linkname))
            elif info.issym():
                yield Member(name, None, None, link_target(info.name, info.linkname))
            elif not info.isdir():

                def open_member(info: tarfile.TarInfo = info) -> Metered:
                    return Metered(archive.extractfile(info) or io.BytesIO(), None)

                yield Member(name, info.size, open_member if info.isreg() and not info.issparse() else None)
    while stream.read():  # the checksum comes last
        pass
