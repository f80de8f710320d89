"""One turn and its review, written by hand, and the verdict that follows."""

import pytest

from lexmill.tables.games import TURNS
from lexmill.tables.reviews import CANDIDATES, REVIEWS
from lexmill.tables.verdicts import FEWEST_IN_BAG, LEAST_EQUITY_LOST, with_verdicts

KEY = {"source": "g.gcg", "item": 0, "turn": 1}
SMALL, MEDIUM, LARGE = sorted(LEAST_EQUITY_LOST.values())
PLAY = {"kind": "play", "withdrawn": False, "phony": False, "bag": 50, "scoreless": 0, "computed_score": 20}
PLAY |= {"best_score": 70, "bingo_missed": False, "best_equity_move": "8A BEST", "best_equity_score": 60}
BINGO = {"bingo_missed": True, "best_bingo": "8A RETAINS", "best_bingo_score": 70}
PHONY = {"withdrawn": True, "phony": True, "invalid_words": "QZ"}
NO_VERDICT = (None, None, None, None)


def verdict(lost, review=None, best=None, **changes):
    """The move made has an equity of 30."""

    def frame(table, row):
        return table.rows({name: [value] for name, value in (KEY | row).items()}).lazy()

    turn = frame(TURNS, PLAY | {"equity": 30, "best_equity": 30 + lost, "equity_lost": lost} | changes)
    first = {"rank": 1, "score": 25, "equity": 30, "leave": "AB"} | (best or {})
    found = [frame(REVIEWS, {"best_move": "9A PICK"} | review), frame(CANDIDATES, first)] if review else []
    columns = ("judged_by", "better_move", "mistake", "mistake_kind")
    return with_verdicts(turn, *found).select(columns).collect().row(0)


@pytest.mark.parametrize(
    ("lost", "mistake"),
    [(0, "none"), (SMALL - 0.001, "none"), (SMALL, "small"), (MEDIUM, "medium"), (LARGE, "large")],
)
def test_equity_calls_only_a_clear_loss_a_mistake(lost, mistake):
    assert verdict(lost) == ("equity", "8A BEST", mistake, None if mistake == "none" else "score")


@pytest.mark.parametrize(
    "doubt", [{"bag": FEWEST_IN_BAG - 1}, {"bag": 0}, {"scoreless": 3}, {"equity_lost": None}], ids=str
)
def test_where_equity_cannot_tell_there_is_no_verdict_until_a_review(doubt):
    assert verdict(40, **doubt) == NO_VERDICT
    assert verdict(40, {"mistake": "none"}, **doubt) == ("review", "9A PICK", "none", None)


@pytest.mark.parametrize(
    "doubt", [{"best_score": None}, {"lost_challenge": True}, {"withdrawn": True}, {"phony": None}], ids=str
)
def test_a_turn_in_doubt_has_none_even_with_a_review(doubt):
    assert verdict(40, **doubt) == verdict(40, {"mistake": "large"}, **doubt) == NO_VERDICT


def test_a_review_outranks_equity_both_ways():
    assert verdict(40, {"mistake": "none"})[2:] == ("none", None)
    assert verdict(0, {"mistake": "large"})[2:] == ("large", "position")


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        (BINGO | {"best_equity_score": 70}, "missed_bingo"),
        (BINGO | PHONY | {"best_equity_score": 70}, "missed_bingo"),
        (BINGO, "score"),  # a play that keeps tiles is better than the bingo
        (PHONY, "phony"),
        ({"kind": "exchange", "phony": None}, "exchange"),
        ({"best_equity_move": "-UV", "best_equity_score": 0}, "exchange"),
        ({"best_equity_score": 40}, "score"),
        ({"best_equity_score": 39}, "leave"),
    ],
)
def test_kinds_by_equity(changes, kind):
    assert verdict(40, **changes)[3] == kind


@pytest.mark.parametrize(
    ("changes", "best", "kind"),
    [
        (BINGO, {"leave": "", "score": 62}, "missed_bingo"),
        (BINGO, {"leave": "", "score": 0}, "position"),  # it throws all seven
        (BINGO | {"best_equity_score": 70}, {}, "position"),  # the review passes the bingo up too
        ({"bag": 0}, {}, "endgame"),
        ({"bag": 6}, {}, "pre_endgame"),
        ({}, {"equity": 45}, "leave"),
    ],
)
def test_kinds_by_review(changes, best, kind):
    assert verdict(40, {"mistake": "medium"}, best, **changes)[3] == kind
