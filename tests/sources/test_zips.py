import io
import random
import stat
import struct
import tracemalloc
import zipfile
import zlib

import pytest

from lexmill.support import limits
from lexmill.support.errors import InputError
from tests.sources.test_archives import unpacked

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]


def zip_of(*entries, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in entries:
            archive.writestr(name, content, method)
    return buffer.getvalue()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_read_and_checked(method):
    contents = {"empty": b"", "short": b"CAT", "long": random.Random(1).randbytes(9999) * 30}
    packed = zip_of(*contents.items(), method=method)
    assert unpacked("a.zip", packed) == contents
    with pytest.raises(zipfile.BadZipFile, match="CRC"):
        unpacked("a.zip", packed.replace(struct.pack("<L", zlib.crc32(b"CAT")), b"????"))


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_member_is_stopped_before_it_fills_the_memory(method, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", 0)
    monkeypatch.setattr(limits, "ARCHIVE_RATIO", 1)
    packed = zip_of(("bomb", bytes(48 * limits.MIB)), method=method)
    tracemalloc.start()
    with pytest.raises(InputError, match="unpacks to more than"):
        unpacked("a.zip", packed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * limits.MIB


def test_a_method_that_only_some_pythons_know_is_refused_by_all():
    packed = bytearray(zip_of(("a", b"x")))
    packed[packed.index(b"PK\1\2") + 10] = 93  # Zstandard
    with pytest.raises(zipfile.BadZipFile, match="another method"):
        unpacked("a.zip", bytes(packed))


@pytest.mark.parametrize(("made_for", "name"), [(b"?aba.gcg", "Żaba.gcg"), (b"renamed.gcg", "?aba.gcg")])
def test_the_unicode_path_counts_if_it_was_made_for_this_name(made_for, name):
    info, field = (
        zipfile.ZipInfo("?aba.gcg"),
        struct.pack("<BL", 1, zlib.crc32(made_for)) + "Żaba.gcg".encode(),
    )
    info.extra = struct.pack("<HHB", 0x5455, 1, 0) + struct.pack("<HH", 0x7075, len(field)) + field
    assert list(unpacked("a.zip", zip_of((info, b"")))) == [name]


def test_a_link_is_a_copy_of_its_target():
    link = zipfile.ZipInfo("b/lexmill.toml")
    link.external_attr = stat.S_IFLNK << 16
    found = unpacked("a.zip", zip_of((link, "../a/lexmill.toml"), ("a/lexmill.toml", "x")))
    assert found == {"a/lexmill.toml": b"x", "b/lexmill.toml": b"x"}
