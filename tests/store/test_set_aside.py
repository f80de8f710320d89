"""What is in a run's way is kept, the run says so, and the tables are whole."""

import io
import shutil

import polars as pl
import pytest

from lexmill.store.runs import read_runs
from tests.helpers import GAME, POSITION, InlinePool


@pytest.fixture
def night(archive, lexmill, monkeypatch):
    """What the next run sets aside."""

    def run():
        monkeypatch.setattr("lexmill.batch.workers.Pool", InlinePool)
        said = lexmill("run", archive.inputs, "--out", archive.out, "--job", archive.job, "--no-report")
        assert said.status == 0
        assert archive.tables() == archive.clean_tables()
        kept = [path for path in archive.out.glob("set-aside/*/**/*") if path.is_file()]
        assert ("warning: set aside" in said.err) == bool(kept)
        return {"/".join(path.relative_to(archive.out).parts[2:]): path.read_bytes() for path in kept}

    archive.write({"g.gcg": GAME}).run()
    archive.write({"p.cgp": POSITION}).run()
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
