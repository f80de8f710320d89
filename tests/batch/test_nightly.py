"""Whatever happens between runs or during one, the tables end as a clean run's."""

import contextlib
import errno
import io
import shutil
import signal
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from pipeline.batch import batches
from pipeline.disk import TEMPORARY
from pipeline.errors import LexmillError
from pipeline.store import publish, segments
from pipeline.store.runs import read_runs
from tests.support import (
    BOARD,
    GAME,
    PLUS,
    POSITION,
    STEPS,
    WORDS,
    Archive,
    InlinePool,
    Killed,
    failing_from,
    finished_game,
)

NAMES = st.sampled_from(["a.gcg", "b.txt", "x/a.gcg", "x/c.cgp", "x/y/d.rack", "z/e.json"])
CONTENTS = st.sampled_from(
    [
        GAME,
        GAME.replace("Ann", "ANN"),
        finished_game("ann", "Rob", 20, 10),
        POSITION,
        BOARD,
        PLUS,
        "CAT",
        "",
        "junk here",
    ]
)
SETTINGS = st.sampled_from(['rules = "german"', 'event = "E"', 'aliases.Rob = "Bob"', "wrong = 1", ""])


class DiesAfter(InlinePool):
    def __init__(self, count):
        super().__init__()
        self.count = count

    def solve(self, work, timeout):
        if len(self.solved) >= self.count:
            raise LexmillError("the power went")
        return super().solve(work, timeout)


class Nights(RuleBasedStateMachine):
    """Each step changes something and then runs, perhaps after a run that died."""

    def __init__(self):
        super().__init__()
        self.archive, self.patch = Archive(Path(tempfile.mkdtemp())), pytest.MonkeyPatch()
        self.patch.setattr(batches, "MOST_FILES", 2)
        self.patch.setattr(segments, "MERGE_COUNT", 3)

    def teardown(self):
        self.patch.undo()
        shutil.rmtree(self.archive.root)

    def night(self):
        self.archive.run(accept_loss=True)
        assert self.archive.tables() == self.archive.clean_tables()
        assert self.archive.run(accept_loss=True).figures["outcome"] == "unchanged"

    @initialize(files=st.dictionaries(NAMES, CONTENTS, min_size=3))
    def start(self, files):
        self.archive.write(files).run()

    @rule(files=st.dictionaries(NAMES, CONTENTS, min_size=1), dies_after=st.none() | st.integers(0, 3))
    def write(self, files, dies_after):
        self.archive.write(files)
        if dies_after is None:
            self.night()
        else:
            with contextlib.suppress(LexmillError):
                self.archive.run(pool=DiesAfter(dies_after))

    @rule(source=NAMES, target_name=st.none() | NAMES)
    def move_or_delete(self, source, target_name):
        if (path := self.archive.inputs / source).exists():
            content = path.read_bytes()
            path.unlink()
            self.archive.write({target_name: content} if target_name else {})
        self.night()

    @rule(folder=st.sampled_from(["", "x/", "x/y/"]), text=SETTINGS)
    def change_settings(self, folder, text):
        self.archive.write({f"{folder}lexmill.toml": text})
        self.night()

    @rule(files=st.dictionaries(NAMES, CONTENTS), text=SETTINGS)
    def pack(self, files, text):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
            for name, content in (files | {"x/lexmill.toml": text}).items():
                packed.writestr(zipfile.ZipInfo(name), content)
        self.archive.write({"x/p.zip": buffer.getvalue()})
        self.night()

    @rule(words=st.sampled_from([WORDS, "cat cats at"]), top=st.integers(1, 2))
    def change_job(self, words, top):
        self.archive.wordlist.write_text(words)
        self.archive.set_job(f"top = {top}")
        self.night()

    @rule(table=st.sampled_from(["files", "turns", "scores", "games", "problems"]))
    def lose_a_segment(self, table):
        min((self.archive.out / "latest" / table).iterdir()).unlink()
        self.night()


TestNights = Nights.TestCase
TestNights.settings = settings(max_examples=8, stateful_step_count=6)

STEPS_THAT_NEED_SPACE = ("link", "symlink", "fsync", "mkdir")


@pytest.mark.parametrize(
    ("names", "error"),
    [(STEPS, Killed()), (STEPS_THAT_NEED_SPACE, OSError(errno.ENOSPC, "No space left on device"))],
    ids=["kill", "full disk"],
)
def test_failing_at_every_step_leaves_old_or_new_tables(names, error, archive):
    archive.write({"gone.cgp": POSITION}).run()
    archive.write({"a.rack": "CAT"}).run()
    old, saved = archive.tables(), archive.out.rename(archive.root / "saved")
    (archive.inputs / "gone.cgp").unlink()
    new = archive.write({"b.rack": "ACE"}).clean_tables()
    seen, recovered = set(), set()
    for step in range(1000):
        shutil.rmtree(archive.out, ignore_errors=True)
        shutil.copytree(saved, archive.out, symlinks=True)
        with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed, OSError, LexmillError):
            calls = failing_from(patch, step, names, error)
            archive.run(keep_snapshots=2)
        published = archive.tables()
        assert published in (old, new), step
        seen.add(published == new)
        # What lies inside a temporary is never looked at, so one recovery stands for all such states.
        state = (
            frozenset(path for path in archive.out.rglob("*") if TEMPORARY not in str(path)),
            published == new,
        )
        if state not in recovered:
            recovered.add(state)
            archive.run(keep_snapshots=2)
            assert archive.tables() == new, step
        if len(calls) <= step:
            break
    assert seen == {False, True}
    assert 40 < step < 999


def test_finished_batches_and_pieces_are_not_solved_again(archive, monkeypatch):
    monkeypatch.setattr(batches, "MOST_FILES", 1)
    archive.write({"a.gcg": GAME, "b.gcg": GAME, "c.racks": "# padding\n" * 2000 + "CAT\n", "d.gcg": GAME})
    with pytest.raises(LexmillError, match="power"):
        archive.run(pool=DiesAfter(4))
    archive.write({"b.gcg": POSITION}).run()
    assert archive.solved == ["b.gcg", "c.racks", "d.gcg"]
    assert read_runs(archive.out).select("outcome", "resumed").rows() == [("failed", 0), ("published", 1)]
    assert archive.tables() == archive.clean_tables()


def test_a_file_edited_during_the_run_is_picked_up_next_time(archive, monkeypatch):
    monkeypatch.setattr("pipeline.sources.inventory._SETTLE_NS", -(10**12))

    class Meddling(InlinePool):
        def solve(self, work, timeout):
            receipt = super().solve(work, timeout)
            archive.write({"r.rack": "CATS"})
            return receipt

    archive.write({"r.rack": "CAT"}).run(pool=Meddling())
    assert set(archive.rows("rack_words", "rack")) == {"CAT"}
    archive.run()
    assert set(archive.rows("rack_words", "rack")) == {"CATS"}


def test_a_long_file_gives_the_same_rows_in_pieces(archive, monkeypatch):
    lines = ["A title\n"] + [POSITION, "# note\n", POSITION.replace("6CAT6", "6CAT7"), "\n"] * 200
    archive.write({"long": "".join(lines).replace("\n", "\r\n").encode("utf-16")}).run(top="all")
    assert len(archive.solved) > 1
    in_pieces = archive.tables()
    monkeypatch.setattr(batches, "_NEVER_SPLIT", 1 << 30)
    assert in_pieces == archive.clean_tables(top="all")
    assert archive.rows("positions", "item", "line")[-1] == (398, 798)


def test_a_failed_report_leaves_the_tables_published(archive, monkeypatch):
    monkeypatch.setattr("pipeline.site.swap.write_report", lambda *_: 1 / 0)
    outcome = archive.write({"a.gcg": GAME}).run(write_report=True)
    assert "the report failed" in read_runs(archive.out)["error"][0] == outcome.figures["error"]
    assert archive.rows("games", "source") == ["a.gcg"]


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
