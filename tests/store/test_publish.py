import os
import shutil

import pytest

from lexmill.store.lock import holding
from lexmill.support.errors import LexmillError
from tests.helpers import GAME, POSITION


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_old_snapshots_go_but_not_a_users_files(archive):
    archive.write({"0.cgp": POSITION}).run()
    mine = [archive.out / "notes.txt", archive.out / "snapshots" / "000001" / "moves" / "mine.parquet"]
    archive.write({"1.cgp": POSITION}).run()
    for path in mine:
        path.write_text("mine")
    for night in range(2, 5):
        archive.write({f"{night}.cgp": POSITION}).run(keep_snapshots=2)
    assert names(archive.out / "snapshots") == ["000001", "000004", "000005"]
    assert (archive.out / "CURRENT.txt").read_text() == "000005\n"
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert names(mine[1].parent) == ["mine.parquet"]


@pytest.mark.parametrize("keep_links", [True, False])
def test_a_copied_output_folder_carries_on(keep_links, archive):
    archive.write({"g.gcg": GAME}).run()
    archive.out = shutil.copytree(archive.out, archive.root / "moved [1] a=b", symlinks=keep_links)
    shutil.rmtree(archive.root / "out")
    archive.write({"p.cgp": POSITION}).run()
    archive.out = archive.out.rename(archive.root / "out")
    assert archive.solved == ["p.cgp"]
    assert archive.tables() == archive.clean_tables()


def test_copies_stand_in_where_links_are_refused(archive, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(os, "link", refuse)
    archive.write({"g.gcg": GAME}).run()
    archive.write({"p.cgp": POSITION}).run()
    assert not (archive.out / "latest").is_symlink()
    assert archive.rows("files", "source") == ["g.gcg", "p.cgp"]


@pytest.mark.parametrize("name", ["lexmill-store.json", "latest/manifest.json"])
def test_a_newer_format_is_refused_untouched(name, archive, lexmill):
    archive.write({"g.gcg": GAME}).run()
    (archive.out / name).write_text('{"format": 99, "laid out": "another way"}')
    before = {path: path.read_bytes() for path in archive.out.rglob("*.*") if path.is_file()}
    with pytest.raises(LexmillError, match="newer lexmill"):
        archive.write({"p.cgp": POSITION}).run()
    assert "newer lexmill" in lexmill("status", "--out", archive.out).err
    assert {path: path.read_bytes() for path in archive.out.rglob("*.*") if path.is_file()} == before


def test_someone_elses_folder_is_not_taken_over(archive):
    (archive.out / "report").mkdir(parents=True)
    with pytest.raises(LexmillError, match="already holds 'report'"):
        archive.write({"g.gcg": GAME}).run()


def test_a_second_run_says_who_holds_the_folder(archive):
    archive.write({"g.gcg": GAME}).run()
    with (
        holding(archive.out),
        pytest.raises(LexmillError, match=f"in use by another lexmill: process {os.getpid()} on"),
    ):
        archive.run()
