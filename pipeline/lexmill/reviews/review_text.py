"""Reviews in words, from the same rows that a run writes."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from lexmill.leaderboards.performance import TALLIES
from lexmill.support.aligning import align_columns, in_tenths
from lexmill.support.errors import counted
from lexmill.tables.games import IS_GUESSED, IS_TURN

Row = dict[str, Any]

_GAME_HEADINGS = ("Turn", "Player", "Rack", "Played", "Best", "Wins", "Lost", "Points", "Mistake", "")
_CANDIDATE_HEADINGS = ("#", "Move", "Score", "Equity", "Wins", "Iterations")


def game_text(players: list[str], turns: pl.DataFrame, reviews: pl.DataFrame) -> Iterator[str]:
    """Yield a table of every play, pass and exchange of a game, and then each player's totals."""
    by_turn = reviews.rows_by_key("turn", named=True, unique=True)
    made = turns.filter(IS_TURN).with_columns(pl.when(~IS_GUESSED).then("rack"))
    yield " vs ".join(players)
    rows = [_turn_cells(turn, by_turn.get(turn["turn"])) for turn in made.iter_rows(named=True)]
    yield from align_columns(zip(_GAME_HEADINGS, *rows, strict=True), (0, 5, 6, 7))
    for seat in reviews.group_by("seat").agg(**TALLIES).sort("seat").iter_rows(named=True):
        own = made.filter(seat=seat["seat"])
        points = counted(seat["spread_lost"], "endgame point")
        lost = f"{_percent(seat['win_lost'])} of win chance and {points}"
        turns_seen = f"{seat['reviewed_turns']} of {counted(own.height, 'turn')}"
        yield f"{own['player'][0]}: mistake index {seat['mistake_index']:.1f}; lost {lost}, in {turns_seen}"


def position_text(review: Row, candidates: pl.DataFrame) -> Iterator[str]:
    """Yield an endgame's value and best line, or else a table of the position's candidates."""
    if review["method"] == "endgame":
        result = {0: "loses", 0.5: "draws", 1: "wins"}[review["win_chance"]]
        how = "proved" if review["exact"] else "an estimate: the nodes ran out"
        yield f"Endgame: the player to move gains {review['value']:+} and {result} ({how})."
        yield f"Best line: {review['line']}"
        return
    columns = candidates.select("rank", "move", "score", "equity", "win_chance", "iterations")
    rows = [
        (str(rank), move, str(score), in_tenths(equity), _percent(chance), str(iterations))
        for rank, move, score, equity, chance, iterations in columns.rows()
    ]
    yield from align_columns(zip(_CANDIDATE_HEADINGS, *rows, strict=True), (0, 2, 3, 4, 5))
    if review["exact"]:
        yield "One tile is in the bag, and the endgame of every draw is solved."


def note_on(review: Row) -> str:
    """Describe a turn's review in one sentence, for a note in a game log."""
    if review["played"] == review["best_move"]:
        verdict = "the best move"
    elif review["mistake"] == "none":
        verdict = f"no clear mistake; the best move is {review['best_move']}"
    else:
        points = review["spread_lost"]
        lost = counted(points, "point") if points else f"{_percent(review['win_lost'])} of win chance"
        verdict = f"a {review['mistake']} mistake, which lost {lost}; the best move is {review['best_move']}"
    if review["line"]:
        outlook = f"best line {review['line']} ({review['value']:+})"
    else:
        outlook = f"it wins {_percent(review['win_chance'])}"
    return "; ".join([verdict, outlook, *_remarks(review)]) + "."


def _turn_cells(turn: Row, review: Row | None) -> tuple[str, ...]:
    exchanged = "" if turn["kind"] == "pass" else turn["tiles"] or turn["tiles_used"] or "?"
    played = turn["move"] or f"-{exchanged}"
    known = (str(turn["turn"]), turn["player"], turn["rack"] or "", played)
    if review is None:
        return *known, "", "", "", "", "", "not reviewed"
    return (
        *known,
        "=" if review["best_move"] == review["played"] else review["best_move"],
        _percent(review["win_chance"]),
        _percent(review["win_lost"]) if review["win_lost"] else "",
        str(review["spread_lost"] or ""),
        review["mistake"].replace("none", ""),
        "; ".join(_remarks(review)),
    )


def _remarks(review: Row) -> Iterator[str]:
    if review["remark"]:
        yield review["remark"].replace("_", " ")
    if review["method"] == "endgame" and not review["exact"]:
        yield "estimate"
    if review["win_lost"] and review["win_lost"] <= (review["margin"] or 0):
        yield "within the margin of error"


def _percent(chance: float) -> str:
    return f"{chance:.1%}"
