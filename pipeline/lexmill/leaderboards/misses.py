"""What players missed: each one's bingos and other moves, and the words that are missed most."""

import polars as pl
from polars import col, when

from lexmill.leaderboards.careers import OF_A_CAREER, WHO_AND_WHEN, in_careers
from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard
from lexmill.leaderboards.ranking import RECORDS, first, ranked
from lexmill.leaderboards.records import (
    HELD_AND_PLAYED,
    OF_A_TURN,
    best_rows,
    record_columns,
    top_turns,
    with_seats,
)
from lexmill.leaderboards.selection import OVERALL, PER_PLAYER
from lexmill.leaderboards.tallies import LOST_CHALLENGE, tallied
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM

_TURN = (*SEAT, "turn", "kind", "withdrawn", "rack", "move", "score", "board", "equity_lost")
_BINGO = ("best_bingo", "best_bingo_score")
_BETTER = ("best_equity_move", "best_equity", "best_move", "best_score")


def _bingo_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(col("bingo_missed"), ~LOST_CHALLENGE).select(*_TURN, *_BINGO)


@leaderboard(
    "Missed bingos",
    "Each player’s 10 highest-scoring bingos that were there, and were not played.",
    fields(
        f"{OF_A_TURN} best_bingo best_bingo_score rack played score lexicon",
        rank=rank_by("the bingo’s score"),
    ),
    is_per_player=True,
)
def missed_bingos(context: QueryContext) -> pl.DataFrame:
    selection = tallied(context)
    seats = selection.chosen(selection.seats)
    turns = with_seats(
        context.turns.read(_bingo_turns), seats, best_rows(seats, PER_PLAYER, col("best_missed_bingo"))
    )
    best = top_turns(turns, PER_PLAYER, "best_bingo_score")
    return record_columns(best, PER_PLAYER, *_BINGO, *HELD_AND_PLAYED, "lexicon", "turn", "board")


@leaderboard(
    "Other misses",
    "Each player’s 10 worst turns that missed no bingo. One a game counts, as a move is often missed again.",
    fields(
        f"{OF_A_TURN} equity_lost points_missed rack played score lexicon "
        "best_equity_move best_equity best_move best_score",
        rank=rank_by("equity lost, or by points missed for a player with no turn judged by equity"),
    ),
    is_per_player=True,
)
def other_misses(context: QueryContext) -> pl.DataFrame:
    selection = tallied(context)
    by_equity = col("judged_turns").sum().over(PER_PLAYER) > 0
    seats = selection.chosen(selection.seats).with_columns(
        by_equity=by_equity, worst=when(by_equity).then("worst_other_loss").otherwise("worst_other_miss")
    )
    rows = best_rows(seats, PER_PLAYER, col("worst"))
    turns = with_seats(context.turns.read(_worst_turns), seats, rows, "by_equity", "worst")
    turns = turns.filter(when("by_equity").then("equity_lost").otherwise("points_missed") == col("worst"))
    worst = top_turns(turns.filter(pl.struct("game", "seat").is_first_distinct()), PER_PLAYER, "worst")
    figures = ("equity_lost", "points_missed")
    return record_columns(worst, PER_PLAYER, *figures, *HELD_AND_PLAYED, *_BETTER, "lexicon", "turn", "board")


def _worst_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    """Pick each seat's worst turn by equity and its worst by score, of those that missed no bingo."""
    is_worst = (
        (col(name) > 0) & (col(name) == col(name).max().over(SEAT))
        for name in ("equity_lost", "points_missed")
    )
    others = turns.filter(~col("bingo_missed"), ~LOST_CHALLENGE)
    return others.filter(pl.any_horizontal(is_worst)).select(*_TURN, "points_missed", *_BETTER)


@leaderboard(
    "Every missed bingo",
    "Every turn that had a bingo and played none. Its `equity_lost` is 0 if that was right.",
    fields(f"{OF_A_CAREER} turn best_bingo best_bingo_score rack played score equity_lost lexicon"),
    is_per_player=True,
)
def every_missed_bingo(context: QueryContext) -> pl.DataFrame:
    return context.shared(_missed_bingos_in_careers)


def _missed_bingos_in_careers(context: QueryContext) -> pl.DataFrame:
    figures = ("best_bingo", "best_bingo_score")
    turns = context.turns.read(_bingo_turns).select(*SEAT, "turn", *figures, *HELD_AND_PLAYED, "equity_lost")
    return in_careers(context.selection, turns).select(
        *WHO_AND_WHEN, *figures, "rack", "played", "score", "equity_lost", "lexicon", *ITEM, "turn"
    )


@leaderboard(
    "Most missed bingos",
    "The bingos that were missed most often, each with the turn where it was worth most.",
    fields(
        "variant word source item turn",
        rank=rank_by("the games in which it was missed"),
        times=Field("Turns on which it was the best bingo, and none was played", "Turns"),
        games=Field("Games with such a turn", "Games"),
        players=Field("Players who missed it", "Players"),
        best_score=Field("The most that it would have scored", "Worth"),
    ),
)
def missed_words(context: QueryContext) -> pl.DataFrame:
    word = col("best_bingo").str.replace_all(r"^\S+ |[()\[\]]", "").str.to_uppercase()
    words = (
        context.shared(_missed_bingos_in_careers)
        .select("variant", "player", *ITEM, "turn", best_score="best_bingo_score", word=word)
        .sort(-col("best_score"), *ITEM, "turn")
        .with_columns(is_new_game=pl.struct("word", *ITEM).is_first_distinct())
        .group_by("variant", "word")
        .agg(
            pl.len().alias("times"),
            col("is_new_game").sum().alias("games"),
            col("player").n_unique().alias("players"),
            col("best_score", *ITEM, "turn").first(),
        )
    )
    # By games, since a bingo that is missed once is often there for several turns.
    return first(ranked(words, OVERALL, col("games"), then=["word"]), RECORDS, OVERALL)
