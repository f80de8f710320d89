"""The members of a zip file, read alike by every version of Python."""

import bz2
import copy
import functools
import lzma
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from lexmill.sources.members import Allowance, Member, Metered, link_target, member_path

# From PKWARE's APPNOTE.TXT.
_UTF_8_FLAG, _UNICODE_PATH = 0x800, 0x7075
_LONGEST_PATH = 4096


def zip_members(file: IO[bytes], allowance: Allowance | None) -> Iterator[Member]:
    def open_member(info: zipfile.ZipInfo) -> Metered:
        return Metered(_opened(archive, info), allowance)

    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            name = _name(info)
            if stat.S_ISLNK(info.external_attr >> 16):
                written = open_member(info).read(_LONGEST_PATH).decode(errors="surrogateescape")
                yield Member(member_path(name), None, None, link_target(name, written))
            elif not name.endswith(("/", "\\")):
                yield Member(member_path(name), info.file_size, functools.partial(open_member, info))


def _name(info: zipfile.ZipInfo) -> str:
    """Only some versions of `zipfile` read the Unicode path, so its own `filename` is not used."""
    written = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF_8_FLAG else "cp437")
    field = _extra_field(info.extra, _UNICODE_PATH)
    is_current = field[:5] == struct.pack("<BL", 1, zlib.crc32(written))  # else it was renamed since
    try:
        # Many programs write UTF-8 without setting the flag that says so.
        name = (field[5:] if is_current and field[5:] else written).decode()
    except UnicodeError:
        name = info.orig_filename
    return name.partition("\0")[0]


def _extra_field(extra: bytes, wanted: int) -> bytes:
    at = 0
    while at + 4 <= len(extra):
        tag, size = struct.unpack_from("<HH", extra, at)
        if tag == wanted:
            return extra[at + 4 : at + 4 + size]
        at += 4 + size
    return b""


def _opened(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    """Of any method but deflate, `zipfile` unpacks all that it has read, however little is asked for."""
    if info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return archive.open(info)
    if info.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        raise zipfile.BadZipFile("it is packed by another method than deflate, bzip2 or LZMA")
    as_packed = _as_stored(info, info.compress_size)
    del as_packed.CRC  # which is that of the content, and is checked there
    packed = archive.open(as_packed)
    content: Any = bz2.BZ2File(packed) if info.compress_type == zipfile.ZIP_BZIP2 else _lzma(packed, info)
    return zipfile.ZipExtFile(content, "r", _as_stored(info, info.file_size))  # type: ignore[return-value]


def _as_stored(info: zipfile.ZipInfo, size: int) -> zipfile.ZipInfo:
    stored = copy.copy(info)
    stored.compress_type, stored.compress_size, stored.file_size = zipfile.ZIP_STORED, size, size
    return stored


def _lzma(packed: IO[bytes], info: zipfile.ZipInfo) -> lzma.LZMAFile:
    bits, window = struct.unpack("<4xBL", packed.read(9))
    window = min(window, max(info.file_size, 4096))
    options = {"lc": bits % 9, "lp": bits // 9 % 5, "pb": bits // 45, "dict_size": window}
    return lzma.LZMAFile(packed, format=lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA1, **options}])
