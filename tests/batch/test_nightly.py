"""Whatever happens during a run, the tables end as a clean run's."""

import contextlib
import errno
import shutil
import signal

import pytest

from lexmill.store import publish
from lexmill.store.runs import read_runs
from lexmill.support.disk import TEMPORARY
from lexmill.support.errors import LexmillError
from tests.helpers import GAME, POSITION, InlinePool, failing_from


class DiesAfter(InlinePool):
    def __init__(self, count):
        super().__init__()
        self.count = count

    def solve(self, work, timeout):
        if len(self.solved) >= self.count:
            raise LexmillError("the power went")
        return super().solve(work, timeout)


STEPS_THAT_NEED_SPACE = ("link", "symlink", "fsync", "mkdir")


def tables_before_and_after(archive):
    """The next run is to remove a file, add one, and prune a snapshot."""
    archive.write({"gone.cgp": POSITION}).run()
    archive.write({"a.rack": "CAT"}).run()
    (archive.inputs / "gone.cgp").unlink()
    return archive.tables(), archive.write({"b.rack": "ACE"}).clean_tables()


@pytest.mark.slow
@pytest.mark.also_in_a_bucket
def test_a_kill_at_any_step_leaves_old_or_new_tables(archive):
    (old, new), seen = tables_before_and_after(archive), []
    for step in archive.left_by_kills(keep_snapshots=2):
        published = archive.tables()
        assert published in (old, new), step
        seen.append(published == new)
        archive.run(keep_snapshots=2)
        assert archive.tables() == new, step
    assert min(seen.count(False), seen.count(True)) > 5


@pytest.mark.slow
def test_so_does_a_disk_that_fills_at_any_step(archive):
    old, new = tables_before_and_after(archive)
    saved, full = archive.out.rename(archive.root / "saved"), OSError(errno.ENOSPC, "No space left on device")
    seen, recovered = set(), set()
    for step in range(1000):
        shutil.rmtree(archive.out, ignore_errors=True)
        shutil.copytree(saved, archive.out, symlinks=True)
        with pytest.MonkeyPatch.context() as patch, contextlib.suppress(OSError, LexmillError):
            calls = failing_from(patch, step, STEPS_THAT_NEED_SPACE, full)
            archive.run(keep_snapshots=2)
        published = archive.tables()
        assert published in (old, new), step
        seen.add(published == new)
        left = frozenset(path for path in archive.out.rglob("*") if TEMPORARY not in str(path))
        if (left, published == new) not in recovered:
            recovered.add((left, published == new))
            archive.run(keep_snapshots=2)
            assert archive.tables() == new, step
        if len(calls) <= step:
            break
    assert seen == {False, True}
    assert 40 < step < 999


@pytest.mark.also_in_a_bucket
def test_finished_batches_and_pieces_are_not_solved_again(archive, monkeypatch):
    monkeypatch.setattr("lexmill.batch.plan.MOST_FILES", 1)
    archive.write({"a.gcg": GAME, "b.gcg": GAME, "c.racks": "# padding\n" * 2000 + "CAT\n", "d.gcg": GAME})
    with pytest.raises(LexmillError, match="power"):
        archive.run(pool=DiesAfter(4))
    archive.write({"b.gcg": POSITION}).run()
    assert archive.solved == ["b.gcg", "c.racks", "d.gcg"]
    assert read_runs(archive.out).select("outcome", "resumed").rows() == [("failed", 0), ("published", 1)]
    assert archive.tables() == archive.clean_tables()


@pytest.mark.also_in_a_bucket
def test_a_file_edited_during_the_run_is_picked_up_next_time(archive, monkeypatch):
    monkeypatch.setattr("lexmill.sources.inventory._SETTLE_NS", -(10**12))

    class Meddling(InlinePool):
        def solve(self, work, timeout):
            receipt = super().solve(work, timeout)
            archive.write({"r.rack": "CATS"})
            return receipt

    archive.write({"r.rack": "CAT"}).run(pool=Meddling())
    assert set(archive.rows("rack_words", "rack")) == {"CAT"}
    archive.run()
    assert set(archive.rows("rack_words", "rack")) == {"CATS"}


@pytest.mark.also_in_a_bucket
def test_a_long_file_gives_the_same_rows_in_pieces(archive, monkeypatch):
    lines = ["A title\n"] + [POSITION, "# note\n", POSITION.replace("6CAT6", "6CAT7"), "\n"] * 200
    archive.write({"long": "".join(lines).replace("\n", "\r\n").encode("utf-16")}).run(top="all")
    assert len(archive.solved) > 1
    in_pieces = archive.tables()
    monkeypatch.setattr("lexmill.batch.plan._NEVER_SPLIT", 1 << 30)
    assert in_pieces == archive.clean_tables(top="all")
    assert archive.rows("positions", "item", "line")[-1] == (398, 798)


@pytest.mark.also_in_a_bucket
def test_a_failed_report_leaves_the_tables_published(archive, monkeypatch):
    monkeypatch.setattr("lexmill.site.sites.write_sites", lambda *_: 1 / 0)
    outcome = archive.write({"a.gcg": GAME}).run(write_report=True)
    assert "the report failed" in read_runs(archive.out)["error"][0] == outcome.record["error"]
    assert archive.rows("games", "source") == ["a.gcg"]


@pytest.mark.also_in_a_bucket
def test_an_interrupt_waits_until_a_commit_is_published_and_logged(archive, monkeypatch):
    def interrupted_commit(*arguments):
        snapshot = commit(*arguments)
        signal.raise_signal(signal.SIGINT)
        return snapshot

    commit = publish.commit
    monkeypatch.setattr(publish, "commit", interrupted_commit)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            archive.write({"a.gcg": GAME}).run()
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (archive.out / "latest").resolve().name == (archive.out / "CURRENT.txt").read_text().strip()
    assert read_runs(archive.out).select("outcome", "snapshot").rows() == [("published", "000001")]


def test_a_file_with_several_tile_sets_counts_once_for_its_word_list(archive):
    line = POSITION.strip()
    outcome = archive.write({"a.cgp": f"{line}\n{line} ld french;\n{line} ld german;"}).run()
    assert [(index.lexicon, files) for index, files in outcome.indices] == [("words", 1)]
    assert len(list((archive.out / "indices").iterdir())) == 3
