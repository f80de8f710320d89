import gzip
import io
import random
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexmill.sources import archives, inventory
from lexmill.sources.listings import fetch_members, list_archive
from lexmill.support import limits
from tests.helpers import GAME, POSITION

pytestmark = pytest.mark.usefixtures("short_logs_accepted")

MEMBERS = {"inner/g.gcg": GAME, "p.cgp": POSITION, "__MACOSX/._p.cgp": "x"}


def packed(name, members):
    buffer = io.BytesIO()
    members = {path: data if isinstance(data, bytes) else data.encode() for path, data in members.items()}
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, data in members.items():
                archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    else:
        with tarfile.open(fileobj=buffer, mode="w:" + name.partition(".tar")[2].strip(".")) as archive:
            for path, data in members.items():
                info = tarfile.TarInfo(f"./{path}")
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["a.zip", "A.ZIP", "a.tar", "a.tar.gz", "a.tar.xz", "a.tar.bz2"])
def test_members_are_read_in_place_and_incrementally(name, archive):
    archive.write({name: packed(name, MEMBERS)}).run()
    assert archive.rows("games", "source", "event") == [(f"{name}/inner/g.gcg", "inner")]
    assert archive.rows("files", "status") == ["ok", "skipped", "ok", "ok"]
    archive.write({name: packed(name, {"inner/g.gcg": GAME, "new.gcg": GAME})}).run()
    assert archive.solved == [f"{name}/new.gcg"]
    assert archive.tables() == archive.clean_tables()
    assert [path.name for path in archive.inputs.iterdir()] == [name]


def test_an_unchanged_archive_is_not_opened(archive, monkeypatch):
    monkeypatch.setattr(inventory, "_SETTLE_NS", -(10**12))
    archive.write(
        {"a.zip": packed("a.zip", MEMBERS | {"lexmill.toml": 'event = "Inside"', "x.zip": "broken"})}
    ).run()
    monkeypatch.setattr(zipfile, "ZipFile", None)
    assert archive.run().record["outcome"] == "unchanged"
    assert archive.rows("games", "event") == ["Inside"]


def test_lone_compressed_files_and_nested_archives(archive):
    nested = packed("a.zip", {"b.tar.gz": packed("b.tar.gz", {"g.gcg": GAME})})
    archive.write({"club/g.gcg.gz": gzip.compress(GAME.encode()), "a.zip": nested}).run()
    assert archive.rows("games", "source", "event") == [
        ("a.zip/b.tar.gz/g.gcg", "b"),
        ("club/g.gcg.gz/g.gcg", "club"),
    ]


def test_names_that_climb_out_stay_text_and_none_is_lost(archive):
    archive.write({"a.zip": packed("a.zip", {"../../g.gcg": GAME, "/g.gcg": GAME, "d\\g.gcg": GAME})}).run()
    assert archive.rows("games", "source") == ["a.zip/(2)/g.gcg", "a.zip/d/g.gcg", "a.zip/g.gcg"]


@pytest.mark.parametrize(("name", "length"), [("a.tar.gz", 100_000), ("a.tar", 1024), ("a.tar", 1100)])
def test_an_archive_that_is_cut_short_keeps_what_came_before(name, length, archive):
    whole = packed(name, {"g.gcg": GAME, "noise": random.Random(1).randbytes(200_000)})
    archive.write({name: whole[:length]}).run()
    assert archive.rows("games", "source") == [f"{name}/g.gcg"]
    assert archive.rows("files", "status", source=name) == ["warning"]


def test_bombs_and_deep_nests_are_refused(archive, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", 1000)
    nest = GAME.encode()
    for _ in range(5):
        nest = gzip.compress(nest)
    bomb = b"A" * 5_000_000
    archive.write(
        {"a.zip": packed("a.zip", {"x": bomb}), "b.gz": gzip.compress(bomb), "c.gz.gz.gz.gz.gz": nest}
    ).run()
    assert archive.flaws("code") == ["too-large", "too-large", "too-deep"]


@given(
    name=st.sampled_from(["a.zip", "a.tar", "a.tar.gz", "a.tar.xz"]),
    edits=st.dictionaries(st.integers(0, 600), st.integers(0, 255)),
)
def test_any_damage_gives_a_listing(name, edits, tmp_path):
    data = bytearray(packed(name, MEMBERS))
    for at, byte in edits.items():
        data[at % len(data)] = byte
    (tmp_path / name).write_bytes(data)
    archive_file = list_archive(name, str(tmp_path / name), len(data)).unsolved[name]
    assert bool(archive_file.problems) == (archive_file.status != "ok")


@pytest.mark.parametrize("name", ["lexmill.toml", "lexmill.toml.txt", "LEXMILL.TOML.TXT"])
@pytest.mark.parametrize("in_archive", [False, True])
def test_settings_go_by_the_same_names_in_an_archive_as_in_a_folder(name, in_archive, archive):
    files = {f"club/{name}": 'event = "Cup"', "club/g.gcg": GAME, "club/my-lexmill.toml": 'event = "No"'}
    archive.write({"a.zip": packed("a.zip", files)} if in_archive else files).run()
    assert archive.rows("games", "event") == ["Cup"]
    assert archive.rows("files", "status", kind="settings") == ["ok"]


@pytest.mark.parametrize("in_archive", [False, True])
def test_settings_that_are_too_large_are_rejected_and_not_cut_short(in_archive, archive):
    files = {"lexmill.toml": 'event = "Cup"\n#' + "x" * limits.SETTINGS_BYTES, "club/g.gcg": GAME}
    archive.write({"a.zip": packed("a.zip", files)} if in_archive else files).run()
    assert archive.rows("games", "event") == []  # they wait until their settings can be read
    assert archive.rows("files", "status", kind="settings") == ["rejected"]
    assert "larger than 4 MiB" in archive.flaws("message")


def test_only_the_nested_archives_with_wanted_members_are_unpacked(tmp_path, monkeypatch):
    inner = packed("b.zip", {"c.gcg.gz": gzip.compress(b"c"), "d.gcg.gz": gzip.compress(b"d")})
    (tmp_path / "a.zip").write_bytes(packed("a.zip", {"b.zip": inner, "b.zip.zip": inner, "e.gcg": "e"}))
    opened, members = [], archives.read_members
    monkeypatch.setattr(archives, "read_members", lambda *given: opened.append(given[1]) or members(*given))
    wanted = {"a.zip/b.zip/d.gcg.gz/d.gcg": b"d", "a.zip/e.gcg": b"e"}
    assert dict(fetch_members("a.zip", str(tmp_path / "a.zip"), wanted)) == wanted
    assert opened == ["a.zip", "a.zip/b.zip", "a.zip/b.zip/d.gcg.gz"]
