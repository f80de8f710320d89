"""GCG as other programs need it. Each log is also read back, and written again."""

from dataclasses import replace

import polars as pl
import pytest

import lexmill as api
from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.final_scores import closing_events
from lexmill.kinds.gcg.game_log import GameLog, LoggedGame, Player
from lexmill.kinds.gcg.writer import write_gcg
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.declared_rules import engine_spelling
from lexmill.scrabble.rules import shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.tables.games import TURNS
from tests.helpers import HEADER, OPEN

REPORT = """Internet Scrabble Club, 10:Sep:10, dictionary: TWL98, time: 3 0 rated
1500 hookbot  -  acehrst      1400 tilebot  -  deiorsu
1)  H7 cat 10 - ehrstno       CHANGE - eirsaab
2)  PAS                       PAS
hookbot = 0                   tilebot = 5
"""


@pytest.fixture
def written(archive):
    def review(text):
        return api.review(text, archive.wordlist, iterations=20, candidates=2, on_problem=id).gcg()

    def call(text):
        once = review(text)
        assert events_of(review(once)) == events_of(once)
        return once

    return call


def events_of(text):
    return [line for line in text.splitlines() if line[0] == ">"]


def test_an_isc_report_keeps_its_exchanges_and_its_final_scores(written, archive):
    text = written(REPORT)
    assert ">tilebot: DEIORSU -3 +0 0" in events_of(text)
    assert events_of(text)[-2:] == [">tilebot: UNKNOWN (challenge) +5 5", ">hookbot: EHRSTNO (EHRSTNO) -10 0"]
    archive.write({"g.gcg": text}).run()
    assert archive.rows("games", "finished") == [True]
    assert archive.rows("turns", "tiles_used", kind="exchange") == [None]


def test_every_line_has_a_rack_and_none_that_stands_in_is_graded(written, archive):
    lines = [">ann: (challenge) +5 15", ">bob: -7 +0 0", ">ann: - +0 15", ">bob: E______ 8G ...S +6 6"]
    text = written(HEADER + OPEN + "\n".join([*lines, ">bob: -- -6 0", ">ann: (time) -10 5"]))
    assert [line.split()[1] for line in events_of(text)[1:]] == [
        "UNKNOWN",
        "E" * 7,
        "E",
        "ES",
        "ES",
        "UNKNOWN",
    ]
    archive.write({"g.gcg": text}).run()
    for kind in ("exchange", "pass"):
        assert archive.rows("turns", "rack", "best_score", "note", kind=kind) == [(None, None, None)]


def test_catalan_tiles_have_no_brackets():
    events = [(1, 0, e.EXCHANGE, "A[NY]S[QU]EI?", 0, 0, False, "[QU]", 0, 0)]
    setup = Setup(shipped_rules("catalan"), open_wordlist())
    game = LoggedGame("g.gcg", 0, GameLog({0: Player("ann", "Ann")}, events), setup, True, None)
    assert events_of(write_gcg(game, pl.DataFrame(schema=TURNS.schema), {})) == [">ann: ANYSQUEI? -QU +0 0"]
    assert engine_spelling("[l·l]A[L·L]", shipped_rules("catalan").tiles) == "l·lAL·L"
    assert engine_spelling("[CH]A[ll]", shipped_rules("spanish").tiles) == "[CH]A[ll]"


@pytest.mark.parametrize(
    ("final", "changes"),
    [
        ([20, -10], [(0, e.END_RACK, "Q", 10), (1, e.END_RACK, "Q", -10)]),
        ([30, 0], [(0, e.END_RACK, "Q", 20)]),
        ([20, -30], [(0, e.END_RACK, "Q", 10), (1, e.END_RACK, "Q", -10), (1, e.TIME_PENALTY, "", -20)]),
        ([], []),
    ],
)
def test_going_out_is_scored_as_the_final_scores_say(final, changes):
    rules = replace(shipped_rules("standard"), tiles=TileSet(("A", "Q", "T"), (1, 10, 1), (1, 1, 1)))
    players = {0: Player("a", "a", 10), 1: Player("b", "b")}
    log = GameLog(players, [(1, 0, e.PLAY, "AT", 7, 7, False, "AT", 10, 10)], final_scores=final)
    found = closing_events(log, {0: "AT"}, rules)
    assert [(seat, kind, tiles, points) for _, seat, kind, *_, tiles, points, _ in found] == changes
