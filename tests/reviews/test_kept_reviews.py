"""Reviews outlive a bad night, and come back at no cost."""

import gzip
import zipfile
from datetime import date, timedelta

import polars as pl
import pytest

from lexmill.batch import reviewing
from lexmill.kinds.gcg import kind as gcg
from lexmill.lexicon import indices
from lexmill.tables.reviews import REVIEW_TABLES
from tests.helpers import GAME, HEADER, POSITION, QUICK_REVIEW, WORDS, Archive, Killed, left_by_kills
from tests.store.test_migrations import stored, unpack

OTHER = HEADER + ">ann: ACEHRST 8G ACT +10 10\n"


def fill(archive):
    archive.set_job(QUICK_REVIEW)
    with zipfile.ZipFile(archive.inputs / "packed.zip", "w") as packed:
        packed.writestr("g.gcg", OTHER)
    settings = {"cup/lexmill.toml": 'wordlist = "own.txt"', "cup/own.txt": WORDS + " zoo"}
    return archive.write(settings | {"cup/g.gcg": GAME, "p.cgp": POSITION})


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    archive = fill(Archive(tmp_path_factory.mktemp("reviewed")))
    archive.run(review="all")
    return archive


@pytest.fixture
def club(archive, reviewed):
    return archive.copy_from(reviewed)


def reviews(archive):
    return [archive.table(table.name).rows() for table in REVIEW_TABLES]


def move_away(archive):
    (archive.inputs / "cup").rename(archive.root / "away")
    return lambda: (archive.root / "away").rename(archive.inputs / "cup")


def spoil(name, edit):
    def disturb(archive):
        path = archive.root / name
        whole = path.read_bytes()
        path.write_bytes(edit(whole))
        return lambda: path.write_bytes(whole)

    return disturb


BAD_NIGHTS = {
    "a folder is away": move_away,
    "a word list is cut short": spoil("words.txt", lambda data: data[:20]),
    "a zip is cut short": spoil("in/packed.zip", lambda data: data[:40]),
    "the settings have a typo": spoil("in/cup/lexmill.toml", lambda data: data.replace(b"list", b"lst")),
    "the word list is forgotten": spoil(
        "job.toml", lambda data: data.replace(b'wordlist = "words.txt"', b"")
    ),
}


@pytest.mark.parametrize("trouble", BAD_NIGHTS)
def test_they_are_set_aside_and_come_back(trouble, club, caplog, lexmill):
    before, undo = reviews(club), BAD_NIGHTS[trouble](club)
    club.run()
    assert "set aside the reviews of" in caplog.text
    assert "are set aside" in lexmill("status", "--out", club.out).out
    assert len(reviews(club)[-1]) < 3
    undo()
    assert "reviewed_turns" not in club.run(review="all").record
    assert reviews(club) == before
    assert "set aside" not in lexmill("status", "--out", club.out).out


def test_neither_the_name_of_a_list_nor_its_packing_nor_the_index_version_matters(club, monkeypatch):
    before = reviews(club)
    (club.root / "renamed.txt.gz").write_bytes(gzip.compress("\r\n".join(WORDS.upper().split()).encode()))
    monkeypatch.setattr(indices, "VERSION", indices.VERSION + 1)
    club.job.write_text('wordlist = "renamed.txt.gz"')
    club.run()
    assert (len(club.solved), reviews(club)) == (3, before)
    assert not (club.out / "kept").exists()


def test_the_key_of_a_review_never_changes(archive):
    """If it must, stored reviews need a migration like `format_2_matches`."""
    archive.write({"g.gcg": GAME, "p.cgp": POSITION}).run()
    assert archive.rows("games", "review_key") == ["d6223a3d3c9f8825-f767ca9697033887-1a8819ee3bf0ffd9"]
    assert archive.rows("positions", "review_key") == ["d6223a3d3c9f8825-f767ca9697033887-43ce6978474b571d"]


def test_findings_that_wait_for_a_snapshot_are_set_aside_too(archive, monkeypatch):
    def die(*_):
        raise Killed

    club = fill(archive)
    with monkeypatch.context() as patch:
        patch.setattr(reviewing, "publish_reviews", die)
        with pytest.raises(Killed):
            club.run(review="all")
    undo = move_away(club)
    club.run()
    undo()
    club.run()
    assert club.tables() == club.clean_tables(review="all")


def test_no_kill_loses_them_while_they_are_set_aside(club):
    before, undo, seen = reviews(club), move_away(club), set()
    for step in left_by_kills(club):
        state = (len(list(club.out.glob("kept/reviews/*"))), len(list(club.out.glob("snapshots/*"))))
        if not step:
            undo()
        if state not in seen:
            seen.add(state)
            club.run()
            assert reviews(club) == before, step
    assert seen == {(0, 2), (1, 2), (1, 3)}


@pytest.mark.parametrize(("days", "is_kept"), [(90, True), (91, False)])
def test_they_are_dropped_after_90_days_with_a_word(days, is_kept, club, caplog):
    undo = move_away(club)
    club.run()
    (night,) = club.out.glob("kept/reviews/*")
    night.rename(night.with_stem(str(date.today() - timedelta(days))))
    club.run()
    assert ("dropped the reviews of 1 game" in caplog.text) != is_kept
    undo()
    club.run()
    assert ("cup/g.gcg" in club.rows("reviewed", "source")) == is_kept


def test_a_damaged_one_is_reviewed_again(club):
    before, undo = reviews(club), move_away(club)
    club.run()
    next(club.out.glob("kept/reviews/*/candidates/*")).write_bytes(b"torn")
    undo()
    assert club.run(review="all").record["reviewed_turns"] == 3
    assert reviews(club) == before


@pytest.mark.parametrize("night", ["calm", "away", "renamed list"])
def test_an_upgrade_from_format_2_keeps_them(night, archive, caplog):
    before = stored(unpack(archive, "format-2-release").out)
    if night == "away":
        undo = move_away(archive)
        archive.run()
        undo()
    elif night == "renamed list":
        archive.job.write_text(archive.job.read_text().replace("words.txt", "other.txt"))
        archive.wordlist.rename(archive.root / "other.txt")
    archive.run()
    for table in ("reviews", "candidates"):
        assert archive.table(table).select(before[table].columns).equals(before[table])
    assert before["reviewed"].height == archive.table("reviewed").height == 3
    assert ("set aside" in caplog.text) == (night == "away")
    archive.run(review="all")
    assert archive.tables() == archive.clean_tables(review="all")


@pytest.mark.parametrize("is_edited", [False, True])
def test_and_those_of_an_unchanged_log_that_is_read_otherwise_today(is_edited, archive, monkeypatch):
    games = stored(unpack(archive, "format-2-release").out)["games"].drop_nulls("review_key")["source"]
    assert len(games)
    texts = gcg._reviewed_texts
    monkeypatch.setattr(
        gcg, "_reviewed_texts", lambda *given: [text and text + "?" for text in texts(*given)]
    )
    for source in games if is_edited else ():
        (archive.inputs / source).write_text((archive.inputs / source).read_text() + "\n")
    archive.run()
    kept = archive.table("reviewed").filter(pl.col("source").is_in(games.implode()))
    assert kept["options"].to_list() == ([] if is_edited else [None] * len(games))
    assert set(games).isdisjoint(archive.rows("reviews", "source")) == is_edited


def test_but_not_for_other_words(archive):
    unpack(archive, "format-2-release").wordlist.write_text("cat cats at")
    archive.run()
    assert archive.table("reviews").is_empty()
