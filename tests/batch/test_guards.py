import shutil
import uuid
from pathlib import Path

import pytest

from lexmill.batch.workers import WorkerFailure
from lexmill.store.snapshots import newest_snapshot
from lexmill.support.errors import LexmillError, OutOfReachError
from tests.helpers import GAME, POSITION, Archive, InlinePool

FILES = {f"{folder}/{n}.cgp": POSITION for folder in "abc" for n in range(8)}


@pytest.mark.parametrize("lost", [["."], ["a", "b", "c"], ["a", "b"]], ids=["missing", "empty", "most"])
@pytest.mark.also_in_a_bucket
def test_a_loss_needs_the_flag(lost, archive):
    archive.write(FILES | {".hidden": ""}).run()
    before = archive.tables()
    for folder in lost:
        shutil.rmtree(archive.inputs / folder)
    with pytest.raises(LexmillError, match="--accept-loss"):
        archive.run()
    assert archive.tables() == before
    archive.run(accept_loss=True)
    assert archive.table("positions").height == (8 if lost == ["a", "b"] else 0)


@pytest.mark.also_in_a_bucket
def test_a_smaller_loss_or_a_move_is_no_accident(archive):
    archive.write(FILES).run()
    shutil.rmtree(archive.inputs / "a")
    (archive.inputs / "b").rename(archive.inputs / "d")
    assert archive.run().record["removed"] == 16


def test_another_archive_replaces_the_results_only_with_the_flag(archive):
    archive.write({"a.cgp": POSITION}).run()
    before, other = archive.tables(), Archive(archive.root / "other").write({"g.gcg": GAME}).inputs
    with pytest.raises(LexmillError, match=r"holds the results of .*in, and .*other.*its own --out"):
        archive.run(inputs=other)
    assert archive.tables() == before
    archive.run(inputs=other, accept_loss=True)
    assert archive.rows("files", "source") == ["g.gcg"]


@pytest.mark.parametrize("moved", [{"a.cgp": POSITION * 2}, {"b.cgp": POSITION}], ids=["edited", "renamed"])
def test_an_archive_may_move(moved, archive):
    archive.write({"a.cgp": POSITION}).run()
    archive.run(inputs=Archive(archive.root / "other").write(moved).inputs)
    assert archive.rows("files", "source") == list(moved)


@pytest.mark.also_in_a_bucket
def test_a_mistyped_input_folder_creates_nothing(archive):
    with pytest.raises(LexmillError, match="does not exist"):
        archive.run(inputs=archive.root / "typo")
    assert not archive.out.exists()


@pytest.mark.also_in_a_bucket
def test_a_ruined_word_list_stops_the_run(archive):
    archive.write(FILES).run()
    archive.wordlist.write_text("")
    with pytest.raises(LexmillError, match="it has no words"):
        archive.run()
    assert archive.table("positions").height == 24


class TimingOut(InlinePool):
    def solve(self, work, timeout):
        return WorkerFailure("timeout", "too slow")


@pytest.mark.parametrize("files", [FILES, {"a.cgp": POSITION, "b.gcg": GAME}, {"a.racks": "CAT"}], ids=len)
@pytest.mark.parametrize("files_table", ["whole", "gone"])
def test_inputs_that_are_all_cut_to_nothing_are_an_accident(files, files_table, archive):
    snapshot = archive.write(files).run().snapshot
    if files_table == "gone":
        shutil.rmtree(snapshot.folder / "files")
    archive.write(dict.fromkeys(files, ""))
    with pytest.raises(LexmillError, match=r"would fall from \d+ to 0.*--accept-loss"):
        archive.run()
    assert (archive.out / "latest").resolve() == snapshot.folder.resolve()
    archive.run(accept_loss=True)
    assert archive.tables() == archive.clean_tables()


def test_results_are_counted_and_not_files(archive):
    photos = {f"photos/{n}.png": bytes(9) for n in range(30)}
    archive.write(photos | {"long.cgp": POSITION * 30, "a.gcg": GAME, "b.gcg": GAME}).run()
    shutil.rmtree(archive.inputs / "photos")
    assert archive.run().record["removed"] == 30
    with pytest.raises(LexmillError, match="from 32 to 3"):
        archive.write({"long.cgp": POSITION}).run()


def test_one_long_file_does_not_hide_the_loss_of_many(archive):
    archive.write(FILES | {"long.cgp": POSITION * 100}).run()
    with pytest.raises(LexmillError, match="files with results would fall from 25 to 1"):
        archive.write(dict.fromkeys(FILES, "")).run()


@pytest.mark.parametrize("has_run", [False, True])
def test_a_night_on_which_every_batch_fails_publishes_nothing(has_run, archive):
    archive.write(FILES)
    before = archive.run().snapshot if has_run else None
    with pytest.raises(LexmillError, match=r"24 of 24 files failed, such as .*: too slow"):
        archive.run(pool=TimingOut(), full=True)
    assert newest_snapshot(archive.out) == before


@pytest.mark.parametrize("lines", [1, 3000], ids=["whole", "in pieces"])
def test_a_file_that_fails_tonight_keeps_its_rows(lines, archive):
    class FirstPieceTimingOut(InlinePool):
        def solve(self, work, timeout):
            is_first = not work.tasks[0].piece or work.tasks[0].piece.first_line == 1
            return WorkerFailure("timeout", "too slow") if is_first else super().solve(work, timeout)

    archive.write(FILES | {"p.cgp": POSITION * 2}).run()
    before = archive.table("positions").rows()
    archive.write({"p.cgp": POSITION.replace("DEIORS?", "S") * lines * 4}).run(pool=FirstPieceTimingOut())
    assert archive.table("positions").rows() == before
    assert archive.rows("problems", "code", "severity") == [("worker-timeout", "error")]
    archive.run()
    assert archive.tables() == archive.clean_tables()


@pytest.mark.parametrize("name", ["words.txt", "leaves.csv"])
@pytest.mark.parametrize("trouble", [Path.unlink, lambda path: path.write_text("")], ids=["goes", "changes"])
def test_a_list_that_is_lost_mid_run_is_no_fault_of_any_input(name, trouble, archive):
    class Losing(InlinePool):
        def solve(self, work, timeout):
            trouble(archive.inputs / name)
            return super().solve(work, timeout)

    unseen = uuid.uuid4()  # so that the cache has neither
    named = {"words.txt": f"# {unseen}\ncat\n", "leaves.csv": f"# {unseen}\nA,1\n"}
    archive.write(
        named | {"p.cgp": POSITION, "lexmill.toml": 'wordlist = "words.txt"\nleaves = "leaves.csv"'}
    )
    with pytest.raises(OutOfReachError, match=name):
        archive.run(pool=Losing())
    assert newest_snapshot(archive.out) is None
