"""Turns judged by equity, under leaves that are worth the sum of their tiles."""

from itertools import combinations

import pytest

from tests.helpers import GAME, HEADER, POSITION

WORTH = {"?": 25, "S": 8, "Q": -13, "V": -6}
COLUMNS = ("bag", "lead", "leave", "equity", "best_equity_move", "best_equity", "equity_lost")


def table(*racks, blank=25):
    leaves = {kept for rack in racks for size in range(1, 7) for kept in combinations(sorted(rack), size)}
    worth = WORTH | {"?": blank}
    return "".join(f"{''.join(kept)},{sum(worth.get(tile, 0) for tile in kept)}\n" for kept in sorted(leaves))


@pytest.fixture
def judged(archive):
    def call(events, *racks):
        files = {"g.gcg": HEADER + events, "ours.csv": table(*racks), "lexmill.toml": 'leaves = "ours.csv"'}
        archive.write(files).run()
        return archive.rows("turns", *COLUMNS)

    return call


def test_the_best_move_need_not_score_most(judged, archive):
    assert judged(">ann: ACQSTVV 8G CAT +10 10\n", "ACQSTVV") == [(86, 0, "QSVV", -7, "-QVV", 8, 15)]
    assert archive.rows("turns", "best_score") == [12]
    assert archive.rows("games", "leaves") == ["ours"]


def test_an_exchange_is_judged_if_its_leave_is_known(judged):
    events = ">ann: ACQSTVV -VQV +0 0\n>bob: ACQSTVV -3 +0 0\n>ann: ACQSTVV -7 +0 0\n"
    assert [(row[2], row[-1]) for row in judged(events, "ACQSTVV")] == [("ACST", 0), (None, None), ("", 8)]


def test_a_withdrawn_play_is_judged_as_a_pass_and_a_phony_that_stood_as_played(judged):
    events = (
        ">ann: ACQSTVV 8G VAV +18 18\n>ann: ACQSTVV -- -18 0\n>bob: ACQSTVV 8G QVV +36 36\n>ann: - +0 0\n"
    )
    assert judged(events, "ACQSTVV") == [
        (86, 0, "ACQSTVV", 0, "-QVV", 8, 8),
        (None,) * 7,
        (86, 0, "ACST", 44, "-QVV", 8, 0),
        (83, -36, None, None, None, None, None),
    ]


def test_a_lacking_leave_costs_one_turn_its_equity_and_is_named(judged, archive):
    rows = judged(">ann: ACQSTVV 8G CAT +10 10\n>bob: ACQSTVX - +0 0\n", "ACQSTVV")
    assert [row[-1] for row in rows] == [15, None]
    assert archive.flaws("line", "message") == [
        (4, "the leaves 'ours' lack X, so this rack's moves have no equity")
    ]


def test_changing_a_table_redoes_exactly_the_files_that_used_it(archive):
    racks = "ACEHRST", "?DEIORS", "EHLNRSU"
    own = {"a/lexmill.toml": 'leaves = "ours.csv"', "a/ours.csv": table(*racks), "a/r.racks": "CAT\n"}
    archive.write(own | {"a/g.gcg": GAME, "a/p.cgp": POSITION, "b/g.gcg": GAME}).run()
    archive.write({"a/ours.csv": table(*racks, blank=90)}).run()
    assert archive.solved == ["a/g.gcg", "a/p.cgp"]
    assert archive.tables() == archive.clean_tables()


def test_a_lexicon_brings_its_leaves(archive):
    racks, lexica = table("ACEHRST", "?DEIORS", "EHLNRSU"), archive.root / "lexica"
    lexica.mkdir()
    for name, content in {
        "One.txt": "cat",
        "One.csv": racks,
        "two.csv": racks,
        "../paired.csv": racks,
    }.items():
        (lexica / name).write_text(content)
    archive.set_job(
        'lexicon_folder = "lexica"\nlexicons.TWO = {wordlist = "words.txt", leaves = "paired.csv"}'
    )
    archive.write({f"{name}.gcg": f"#lexicon {name}\n{GAME}" for name in ("one", "three", "two")}).run()
    assert archive.rows("games", "lexicon", "leaves") == [
        ("ONE", "One"),
        ("words", "standard"),
        ("TWO", "paired"),
    ]
    archive.run(wordlist=archive.wordlist)
    assert set(archive.rows("games", "lexicon", "leaves")) == {("words", "standard")}
