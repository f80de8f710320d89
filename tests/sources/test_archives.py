import gzip
import io
import tarfile
import zipfile

import pytest

from lexmill.sources.archives import members
from lexmill.sources.members import Allowance
from lexmill.support import limits
from lexmill.support.errors import InputError


def unpacked(name, data):
    found = members(io.BytesIO(data), name, Allowance(len(data)))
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
