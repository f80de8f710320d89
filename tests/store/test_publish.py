import io
import os
import shutil

import polars as pl
import pytest

from lexmill.store.lock import output_lock
from lexmill.store.runs import read_runs
from lexmill.support.errors import LexmillError
from tests.helpers import GAME, POSITION, Archive, InlinePool


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.also_in_a_bucket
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
@pytest.mark.also_in_a_bucket
def test_a_newer_format_is_refused_untouched(name, archive, lexmill):
    archive.write({"g.gcg": GAME}).run()
    (archive.out / name).write_text('{"format": 99, "laid out": "another way"}')

    def contents():
        files = (path for path in archive.out.rglob("*.*") if path.is_file() and path.name != "lease.json")
        return {path: path.read_bytes() for path in files}

    before = contents()
    with pytest.raises(LexmillError, match="newer lexmill"):
        archive.write({"p.cgp": POSITION}).run()
    assert "newer lexmill" in lexmill("status", "--out", archive.out).err
    assert contents() == before


@pytest.mark.also_in_a_bucket
def test_someone_elses_folder_is_not_taken_over(archive):
    archive.write({"../out/report/index.html": "mine"})
    with pytest.raises(LexmillError, match="already holds 'report'"):
        archive.write({"g.gcg": GAME}).run()


def test_a_second_run_says_who_holds_the_folder(archive):
    archive.write({"g.gcg": GAME}).run()
    with (
        output_lock(archive.out),
        pytest.raises(LexmillError, match=f"in use by another lexmill: process {os.getpid()} on"),
    ):
        archive.run()


# What is in a run's way is kept, the run says so, and the tables are whole.


@pytest.fixture(scope="module")
def two_nights(tmp_path_factory):
    """An archive that has had two runs, and the tables that a clean run gives."""
    archive = Archive(tmp_path_factory.mktemp("two-nights"))
    archive.write({"g.gcg": GAME}).run()
    archive.write({"p.cgp": POSITION}).run()
    return archive, archive.clean_tables()


@pytest.fixture
def night(archive, two_nights, lexmill, monkeypatch):
    """What the next run sets aside."""

    def run():
        monkeypatch.setattr("lexmill.batch.workers.Pool", InlinePool)
        said = lexmill("run", archive.inputs, "--out", archive.out, "--job", archive.job, "--no-report")
        assert said.status == 0
        assert archive.tables() == clean
        kept = [path for path in archive.out.glob("set-aside/*/**/*") if path.is_file()]
        assert ("warning: set aside" in said.err) == bool(kept)
        return {"/".join(path.relative_to(archive.out).parts[2:]): path.read_bytes() for path in kept}

    shared, clean = two_nights
    archive.copy_from(shared)
    return run


@pytest.mark.parametrize("name", ["latest", "latest/notes.txt"])
def test_a_latest_that_is_no_snapshot(name, archive, night):
    (archive.out / "latest").unlink()
    archive.write({f"../out/{name}": "mine"})
    assert night() == {name: b"mine"}
    assert (archive.out / "latest").is_symlink()


def test_a_users_files_in_a_copied_latest(archive, night):
    (archive.out / "latest").unlink()
    shutil.copytree(archive.out / "snapshots/000002", archive.out / "latest")
    mine = dict.fromkeys(["latest/notes.txt", "latest/games/mine.parquet", "latest/charts/.a/b.png"], b"mine")
    archive.write({f"../out/{name}": content for name, content in mine.items()})
    assert night() == mine


@pytest.mark.parametrize("folder", ["snapshots/000002/games", "runs"])
@pytest.mark.parametrize("copy", ["{} (conflicted copy).parquet", "{}.parquet.sync-conflict", "._{}.parquet"])
def test_a_sync_tools_copy(folder, copy, archive, night):
    (original,) = (archive.out / folder).iterdir()
    content, name = original.read_bytes(), f"{folder}/{copy.format(original.stem)}"
    archive.write({f"../out/{name}": content, f"../out/{folder}/.DS_Store": ""})
    assert night() == {name: content}


def other_table():
    pl.DataFrame({"tile": ["Q"]}).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "damaged", [b"", b"PAR1", other_table(), None], ids=["empty", "cut", "other", "gone"]
)
def test_a_damaged_log_of_runs_loses_no_history(damaged, archive, night):
    before, path = read_runs(archive.out), archive.out / "runs/runs.parquet"
    path.unlink() if damaged is None else path.write_bytes(damaged)
    assert night() == ({} if damaged is None else {"runs/runs.parquet": damaged})
    assert pl.read_parquet(path).head(-1).equals(before)
