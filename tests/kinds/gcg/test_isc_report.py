import datetime

import pytest

from tests.helpers import HEADER

REPORT = """\
Internet Scrabble Club, 10:Sep:10, dictionary: TWL98, time: 3 0 rated, noescape: ON, challenge: DOUBLE
1500 hookbot  -  acehrst      1400 tilebot  -  deiorsu
1)  H7 cat 10 - ehirstn          CHANGE - ?deiors
2)  PAS                          10B ediTors 67 - aeiouuv
3)  D9 h.re 14 - ---
hookbot = 24                     tilebot = 67
""".replace("h.re", "hire")
ACROSS = (
    ">ann: ACEHRST 8G CAT +10 10\n>bob: - +0 0\n>ann: - +0 10\n"
    ">bob: DEIORS? J2 EDItORS +67 67\n>ann: EHIRSTN 4I H.RE +14 24\n"
)
DOWN = ACROSS.replace("8G", "H7").replace("J2", "10B").replace("4I", "D9")


def test_a_report_is_replayed_and_graded(archive):
    archive.write({"mail.txt": f"Your games\n\n{REPORT}\n{REPORT.replace('cat', 'act')}"}).run()
    assert archive.rows("files", "kind") == ["isc"]
    assert archive.rows("games", "variant", "date", "declared_lexicon", "result_from", "counts")[0] == (
        ("gcg", datetime.date(2010, 9, 10), "TWL98", "log", True)
    )
    assert archive.rows("turns", "player", "kind", "rack", "move", "computed_score", item=0) == [
        ("hookbot", "play", "ACEHRST", "8G CAT", 10),
        ("tilebot", "exchange", "DEIORSU", None, 0),
        ("hookbot", "pass", "EHIRSTN", None, 0),
        ("tilebot", "play", "?DEIORS", "J2 EDItORS", 67),
        ("hookbot", "play", "EHIRSTN", "4I HIRE", 14),
    ]
    assert archive.rows("scores", "item", "graded_turns", seat=1) == [(0, 3), (1, 3)]


@pytest.mark.parametrize("events", [ACROSS, DOWN])
def test_a_game_that_is_there_as_gcg_counts_once(events, archive):
    archive.write({"a.gcg": HEADER + events, "b.txt": REPORT}).run()
    assert archive.rows("games", "duplicate_of") == ["b.txt", None]


def test_a_line_that_cannot_be_read_is_named(archive):
    archive.write({"a.txt": REPORT.replace("PAS ", "???")}).solve()
    assert archive.rows("problems", "line", "code")[0] == (4, "event")
    assert archive.rows("scores", "score", "outcome") == [(24, "loss"), (67, "win")]


def test_minus_one_to_minus_one_is_no_result(archive):
    archive.write({"a.txt": REPORT.replace("= 24", "= -1").replace("= 67", "= -1")}).run()
    assert archive.rows("games", "finished", "counts") == [(False, False)]
    assert archive.rows("scores", "score", "outcome") == [(24, None), (67, None)]


@pytest.mark.parametrize(("rack", "closing"), [("---", []), ("instuvw", [("pass", None)])])
def test_the_closing_pass_is_never_graded(rack, closing, archive):
    archive.write({"a.txt": REPORT.replace("- ---", f"- {rack}   PAS")}).solve()
    assert archive.rows("turns", "kind", "best_score")[5:] == closing
    assert archive.rows("games", "finished") == [True]
