import datetime

import pytest

from lexmill.settings.annotations import AnnotationTree
from tests.keeper import bot_game, kept_archive

OCCASION = ("event_id", "stage", "round", "year", "month", "date")


def run(archive, *sources, settings=""):
    games = {source: bot_game(n, "Hook Bot", "Tile Bot") for n, source in enumerate(sources)}
    archive.write(games | {"lexmill.toml": settings}).run()
    assert archive.rows("problems", "message", source="lexmill.toml") == []


def test_a_kept_archive_needs_no_settings(archive):
    files, truths = kept_archive()
    archive.write(files).run()
    games = archive.rows("games", "source", "event_id", "year", "round")
    assert {source: rest for source, _, *rest in games} == {s: [t.year, t.round] for s, t in truths.items()}
    events = {(event_id, truths[source].event) for source, event_id, *_ in games}
    assert len(events) == len(dict(events)) == len({truth.event for truth in truths.values()})


def test_stages_and_spellings_are_one_event_and_years_are_two(archive):
    run(archive, "2018/Café/qf/g1.gcg", "2018/Cafe\u0301/finals/g1.gcg", "2018/club/a.gcg", "2019/club/a.gcg")
    assert archive.rows("games", "event_id", "event") == [
        ("2018/Café", "finals"),
        ("2018/Café", "qf"),
        ("2018/club", "club"),
        ("2019/club", "club"),
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ("2018/x", None, 3, 2018, None, None)),
        ("date = 2017", ("2018/x", None, 3, 2017, None, None)),
        ('date = "2018-04"', ("2018/x", None, 3, 2018, 4, None)),
        ('event = "Cup"\ndate = 2018-04-05', ("Cup 2018", None, 3, 2018, 4, datetime.date(2018, 4, 5))),
        ('[files."2018/x/g3 b07.gcg"]\nround = 9\nstage = "final"', ("2018/x", "final", 9, 2018, None, None)),
        ('paths = ["{year}/{event}/* b{round}"]', ("x 2018", None, 7, 2018, None, None)),
    ],
)
def test_settings_outrank_guesses(settings, expected, archive):
    run(archive, "2018/x/g3 b07.gcg")
    run(archive, "2018/x/g3 b07.gcg", settings=settings)
    assert (archive.rows("games", *OCCASION), archive.solved) == ([expected], [])


def test_a_file_that_comes_or_goes_moves_the_games_of_its_venue_and_only_those_are_read(archive, monkeypatch):
    sources = ["Cup/Cup 2018 Rd 1.gcg", "Club/a.gcg", "Cup/finals/Cup 2019 Rd 1.gcg"]
    run(archive, *sources[:2])
    read, metadata_of = [], AnnotationTree.metadata_of
    monkeypatch.setattr(
        AnnotationTree, "metadata_of", lambda *given: read.append(given[1]) or metadata_of(*given)
    )
    run(archive, *sources)
    assert archive.rows("games", "event_id") == ["Club", "Cup//2018", "Cup//2019"]
    (archive.inputs / sources[2]).unlink()
    archive.run()
    assert (archive.rows("games", "event_id"), set(read)) == (["Club", "Cup"], {sources[0], sources[2]})


def test_a_title_fills_what_the_path_leaves_open(archive):
    archive.write({"g2.gcg": "#title Round 5, 14 March 2019\n" + bot_game(1, "Hook Bot", "Tile Bot")}).run()
    assert archive.rows("games", "round", "date") == [(2, datetime.date(2019, 3, 14))]


def test_each_era_has_its_word_list(archive):
    for name in ("old", "new"):
        (archive.root / f"{name}.txt").write_text("cat")
    years = '[years]\n-2006.wordlist = "../old.txt"\n2015-.wordlist = "../new.txt"'
    archive.write({"titled.gcg": "#title 2016 Open\n" + bot_game(9, "Hook Bot", "Tile Bot")})
    run(archive, "2006/a.gcg", "2007/a.gcg", "2015/a.gcg", "a.gcg", settings=years)
    assert archive.rows("games", "lexicon") == ["old", "words", "new", "words", "new"]
    archive.write({"2007/lexmill.toml": "date = 2005"}).run()
    assert archive.solved == ["2007/a.gcg"]
    assert archive.tables() == archive.clean_tables()
