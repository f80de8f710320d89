"""Each player's biggest misses: the bingos, and the others."""

import polars as pl
from polars import col, when

from lexmill.leaderboards.gleaning import Gleaner
from lexmill.leaderboards.records import HELD_AND_PLAYED, best_rows, record_columns, top_turns, with_seats
from lexmill.leaderboards.selection import PER_PLAYER, Selection
from lexmill.leaderboards.tallies import LOST_CHALLENGE
from lexmill.store.schemas import SEAT

_TURN = (*SEAT, "turn", "kind", "withdrawn", "rack", "move", "score", "board", "equity_lost")
_BINGO = ("best_bingo", "best_bingo_score")
_BETTER = ("best_equity_move", "best_equity", "best_move", "best_score")


def bingo_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(col("bingo_missed"), ~LOST_CHALLENGE).select(*_TURN, *_BINGO)


def missed_bingos(selection: Selection, gleaner: Gleaner) -> pl.DataFrame:
    """The highest-scoring bingos that were there and not played."""
    seats = selection.chosen(selection.seats)
    turns = with_seats(
        gleaner.glean(bingo_turns), seats, best_rows(seats, PER_PLAYER, col("best_missed_bingo"))
    )
    best = top_turns(turns, PER_PLAYER, "best_bingo_score")
    return record_columns(best, PER_PLAYER, *_BINGO, *HELD_AND_PLAYED, "lexicon", "turn", "board")


def other_misses(selection: Selection, gleaner: Gleaner) -> pl.DataFrame:
    """The worst turns that missed no bingo: one a game, as a move is often missed again.

    They go by equity for a player who has any turn judged by it, and otherwise by score.
    """
    by_equity = col("judged_turns").sum().over(PER_PLAYER) > 0
    seats = selection.chosen(selection.seats).with_columns(
        by_equity=by_equity, worst=when(by_equity).then("worst_other_loss").otherwise("worst_other_miss")
    )
    rows = best_rows(seats, PER_PLAYER, col("worst"))
    turns = with_seats(gleaner.glean(_worst_turns), seats, rows, "by_equity", "worst")
    turns = turns.filter(when("by_equity").then("equity_lost").otherwise("points_missed") == col("worst"))
    worst = top_turns(turns.filter(pl.struct("game", "seat").is_first_distinct()), PER_PLAYER, "worst")
    figures = ("equity_lost", "points_missed")
    return record_columns(worst, PER_PLAYER, *figures, *HELD_AND_PLAYED, *_BETTER, "lexicon", "turn", "board")


def _worst_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    """Each seat's, by either measure."""
    is_worst = (
        (col(name) > 0) & (col(name) == col(name).max().over(SEAT))
        for name in ("equity_lost", "points_missed")
    )
    others = turns.filter(~col("bingo_missed"), ~LOST_CHALLENGE)
    return others.filter(pl.any_horizontal(is_worst)).select(*_TURN, "points_missed", *_BETTER)
