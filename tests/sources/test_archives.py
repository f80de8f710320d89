import gzip
import io
import random
import stat
import struct
import tarfile
import tracemalloc
import zipfile
import zlib

import pytest

from lexmill.sources.archives import UnpackAllowance, read_members
from lexmill.support import limits
from lexmill.support.errors import InputError


def unpacked(name, data):
    found = read_members(io.BytesIO(data), name, UnpackAllowance(len(data)))
    return {member.name: member.open and member.open().read_all() for member in found}


@pytest.mark.parametrize("first", ["PK league/g.gcg", "BZ-open.gcg"])
@pytest.mark.parametrize("dialect", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("name", ["a.tar", "misnamed.gz"])
def test_a_tar_archive_may_start_with_any_name(first, dialect, name):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=dialect) as archive:
        archive.addfile(tarfile.TarInfo(first))
    assert unpacked(name, buffer.getvalue()) == {first: b""}


def test_mustard_does_not_make_a_text_a_tar_archive():
    text = b" " * 256 + b"mustard" + b" " * 600
    assert unpacked("words.txt.gz", gzip.compress(text)) == {"words.txt": text}


@pytest.mark.parametrize("names", [[], ["g.gcg"]])
def test_a_zip_file_is_known_by_its_content(names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, "")
    assert list(unpacked("misnamed.tar", buffer.getvalue())) == names


def tar_of(*entries):
    """Each is a name and its content, or a name, a kind of link and its target."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", encoding="utf-8") as archive:
        for name, *rest in entries:
            info, content = tarfile.TarInfo(name), rest[0] if len(rest) == 1 else b""
            if len(rest) == 2:
                info.type, info.linkname = rest
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def test_a_link_in_a_tar_archive_is_a_copy_of_its_target():
    hard, soft = tarfile.LNKTYPE, tarfile.SYMTYPE
    packed = tar_of(
        ("./a/x", b"old"),
        ("b/hard", hard, "./a/x"),
        ("a/x", b"new"),
        ("b/chain", soft, "ahead"),
        ("b/ahead", soft, "../y"),
        ("y", b"last"),
        *[(name, soft, to) for name, to in {"out": "../y", "root": "/y", "loop": "loop", "dir": "a"}.items()],
    )
    assert unpacked("a.tgz", packed) == {
        "a/x": b"old",
        "b/hard": b"old",
        "(2)/a/x": b"new",
        **dict.fromkeys(["y", "b/ahead", "b/chain"], b"last"),
        **dict.fromkeys(["out", "root", "loop", "dir"]),
    }


def test_links_count_towards_what_an_archive_unpacks_to(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", limits.MIB)
    links = [(f"{n}", tarfile.LNKTYPE, "x") for n in range(5)]
    assert len(unpacked("a.tgz", tar_of(("x", bytes(400_000)), links[0]))) == 2
    with pytest.raises(InputError, match="unpacks to more than"):
        unpacked("a.tgz", tar_of(("x", bytes(400_000)), *links))


def test_no_two_members_share_a_name_even_inside_a_nested_archive():
    names = ["caf\udce9", "caf\udce8", "caf/xe9", "b.zip", "b.zip/g", "c.zip/g", "c.zip"]
    assert list(unpacked("a.tgz", tar_of(*((name, b"") for name in names)))) == [
        *(r"caf\xe9", r"caf\xe8", "caf/xe9"),
        *("b.zip", "(2)/b.zip/g", "c.zip/g", "(2)/c.zip"),
    ]
    assert list(unpacked(r"caf\xe9.gcg.gz", gzip.compress(b""))) == [r"caf\xe9.gcg"]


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
