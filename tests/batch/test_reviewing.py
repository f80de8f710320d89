"""Reviews from night to night."""

import pytest

from lexmill import Results
from lexmill.batch import reviewing
from lexmill.reviews import backlog
from lexmill.tables.reviews import CANDIDATES, REVIEWED, REVIEWS
from tests.helpers import GAME, POSITION, QUICK_REVIEW, InlinePool, Killed

A_MOMENT = 1e-9  # minutes, which see one batch through
GAMES = {
    f"{year} Cup/g.gcg": GAME.replace("Ann", name)
    + f">bob: ABCDEFG -{swapped} +0 67\n>ann: (challenge) +{bonus} {24 + bonus}\n"
    for year, name, swapped, bonus in (
        (2024, "Old Bot", "A", 1),
        (2026, "New Bot", "B", 2),
        (2025, "Mid Bot", "C", 3),
    )
}
OLD, NEW, MIDDLE = GAMES


class Reviewers(InlinePool):
    """Notes the sources that it reviews, and dies after so many."""

    def __init__(self, lifetime=100):
        self.reviewed, self.lifetime = [], lifetime

    def solve(self, work, timeout):
        self.reviewed += [item.source for item in getattr(work, "args", [[]])[0]]
        if len(self.reviewed) > self.lifetime:
            raise Killed
        return work()


@pytest.fixture
def night(archive, monkeypatch):
    """A run, with a batch for each game or position. It gives the sources that were worked on."""

    def run(review="all", pool=None):
        pool = pool or Reviewers()
        archive.run(review=review, review_pool=pool)
        return pool.reviewed

    monkeypatch.setattr(backlog, "_TURNS_IN_A_BATCH", 1)
    archive.write(GAMES | {"p.cgp": POSITION}).set_job(QUICK_REVIEW)
    return run


def reviewed(archive):
    sources = [set(archive.rows(table.name, "source")) for table in (REVIEWS, CANDIDATES, REVIEWED)]
    assert sources[0] == sources[1] == sources[2]
    return sources[0]


@pytest.mark.also_in_a_bucket
def test_short_nights_go_newest_first_and_end_equal_to_one_long_one(archive, night):
    assert [night(A_MOMENT) for _ in range(5)] == [[NEW], [MIDDLE], [OLD], ["p.cgp"], []]
    assert archive.tables() == archive.clean_tables(review="all")
    assert archive.rows("reviews", "turn", "mistake", source="p.cgp") == [(None, None)]


@pytest.mark.parametrize("wish", ['players = ["old bot"]', 'events = ["2024 Cup"]'])
def test_preferred_games_come_first(wish, archive, night):
    archive.set_job(f"{QUICK_REVIEW}reviews.{wish}")
    assert night() == [OLD, NEW, MIDDLE, "p.cgp"]


def test_a_kill_leaves_the_quick_tables_and_loses_no_saved_finding(archive, night, monkeypatch):
    with pytest.raises(Killed):
        night(pool=Reviewers(lifetime=2))
    assert (archive.table("games").height, reviewed(archive)) == (3, set())
    assert night("off") == []
    assert reviewed(archive) == {NEW, MIDDLE}
    assert night() == [OLD, "p.cgp"]
    assert archive.tables() == archive.clean_tables(review="all")


def test_findings_are_saved_as_the_night_goes_and_a_torn_one_is_done_again(archive, night, monkeypatch):
    def die(*_):
        raise Killed

    monkeypatch.setattr(reviewing, "SAVE_EVERY_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(reviewing, "publish_reviews", die)
        with pytest.raises(Killed):
            night()
    _, second, *others = sorted(archive.out.glob(".work/findings/*"))
    second.write_bytes(second.read_bytes()[:100])
    assert (len(others), night()) == (2, [MIDDLE])


def test_a_long_review_publishes_as_it_goes_and_keeps_few_snapshots(archive, night, monkeypatch):
    class Watching(Reviewers):
        def solve(self, work, timeout):
            seen.append(len(reviewed(archive)))
            return super().solve(work, timeout)

    seen = []
    monkeypatch.setattr(reviewing, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(reviewing, "PUBLISH_EVERY_SECONDS", 0)
    night(pool=Watching())
    assert 0 < seen[-1] < 4
    assert [folder.name for folder in sorted(archive.out.glob("snapshots/*"))] == [
        "000001",
        "000004",
        "000005",
    ]
    assert Results(archive.out).sql("SELECT quick_snapshot, snapshot FROM runs").rows() == [
        ("000001", "000005")
    ]
    assert archive.tables() == archive.clean_tables(review="all")


def test_reviews_follow_their_games(archive, night):
    night()
    archive.write({NEW: GAMES[NEW].replace("EHLNRSU", "EHLNRSV"), "copy.gcg": GAMES[OLD] + "#note Again.\n"})
    (archive.inputs / MIDDLE).rename(archive.inputs / "renamed.gcg")
    (archive.inputs / "p.cgp").unlink()
    assert night("off") == []
    assert reviewed(archive) == {OLD, "copy.gcg", "renamed.gcg"}
    assert night() == [NEW]
    assert archive.tables() == archive.clean_tables(review="all")


def test_another_word_list_drops_reviews_and_another_depth_replaces_them(archive, night):
    night()
    archive.set_job(f"{QUICK_REVIEW}reviews.plies = 1")
    assert (night(A_MOMENT), len(reviewed(archive))) == ([NEW], 4)
    assert len(night()) == 3
    assert archive.tables() == archive.clean_tables(review="all")
    archive.wordlist.write_text("cat at")
    assert (night("off"), reviewed(archive)) == ([], set())


@pytest.mark.parametrize("table", ["reviews", "candidates", "reviewed"])
def test_a_damaged_table_is_reviewed_again(table, archive, night):
    night()
    expected = archive.tables()
    for path in (archive.out / "latest" / table).glob("*.parquet"):
        path.write_bytes(b"torn")
    assert len(night()) == 4
    assert archive.tables() == expected


def test_status_says_how_much_is_left(archive, night, lexmill):
    night(A_MOMENT)
    said = lexmill("status", "--out", archive.out).out
    assert "1 of 3 games and 0 of 1 position; the rest takes about" in said
