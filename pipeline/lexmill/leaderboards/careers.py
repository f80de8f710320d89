"""Each player's games, phonies and missed moves, and the bingos that are missed most often."""

import polars as pl
from polars import col, when

from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import RECORDS, QueryContext, first_rows, leaderboard, ranked
from lexmill.leaderboards.records import (
    HELD_AND_PLAYED,
    TURN_FIELDS,
    best_rows,
    record_columns,
    top_turns,
    with_seats,
)
from lexmill.leaderboards.selection import OVERALL, PER_PLAYER, Selection
from lexmill.leaderboards.tallies import LOST_CHALLENGE, PHONY, with_tallies
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM

_WHO_AND_WHEN = ("variant", "player", "event", "stage", "round", "year", "date", "opponent")
_CAREER_FIELDS = " ".join((*_WHO_AND_WHEN, *ITEM))
_CAREER_ORDER = (*PER_PLAYER, "place", "seat")
_TURN = (*SEAT, "turn", "kind", "withdrawn", "rack", "move", "score", "board", "equity_lost")
_BINGO = ("best_bingo", "best_bingo_score")
_BETTER = ("best_equity_move", "best_equity", "best_move", "best_score")


@leaderboard(
    "Rounds",
    "Every game of each player, in the order of play. An unfinished game adds nothing to the totals.",
    fields(
        f"{_CAREER_FIELDS} outcome score opponent_score spread bingos bingos_against blanks blanks_against",
        went_first=Field("The player had the first turn"),
        **{name: Field(f"The player’s {name} in this event so far") for name in ("wins", "losses", "draws")},
        running_spread=Field("The player’s spread in this event so far"),
    ),
    is_per_player=True,
)
def rounds(context: QueryContext) -> pl.DataFrame:
    def running(figure: pl.Expr) -> pl.Expr:
        return figure.fill_null(0).cum_sum().over("player_event")

    outcome = col("outcome")
    result = ("went_first", "outcome", "score", "opponent_score", "spread")
    tiles = ("bingos", "bingos_against", "blanks", "blanks_against")
    seats = with_tallies(context).shown_seats.select(*_WHO_AND_WHEN, *result, *tiles, *SEAT, "place")
    seats = seats.sort(_CAREER_ORDER).with_columns(player_event=pl.struct(*PER_PLAYER, "event").rle_id())
    return seats.select(
        *_WHO_AND_WHEN,
        *result,
        running(outcome == "win").alias("wins"),
        running(outcome == "loss").alias("losses"),
        running(outcome == "draw").alias("draws"),
        running(pl.when(outcome.is_not_null()).then("spread")).alias("running_spread"),
        *tiles,
        *ITEM,
    )


@leaderboard(
    "Phonies",
    "Every play that has a word which the list lacks, or that was challenged off.",
    fields(
        f"{_CAREER_FIELDS} turn move score lexicon",
        phony_words=Field("Its words that the list lacks"),
        challenged_off=Field("The play was withdrawn"),
    ),
    is_per_player=True,
)
def phonies(context: QueryContext) -> pl.DataFrame:
    return _in_career_order(context.selection, context.turns.read(_phony_turns)).select(
        *_WHO_AND_WHEN, "move", "score", "phony_words", "challenged_off", "lexicon", *ITEM, "turn"
    )


def _phony_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(PHONY).select(
        *SEAT, "turn", "move", "score", phony_words="invalid_words", challenged_off="withdrawn"
    )


def _in_career_order(selection: Selection, turns: pl.LazyFrame) -> pl.DataFrame:
    """Add who played each turn and when, and put each player's turns in the order of play."""
    seats = selection.shown_seats.select(*SEAT, *_WHO_AND_WHEN, "lexicon", "place")
    return turns.join(seats.lazy(), SEAT).sort(*_CAREER_ORDER, "turn").collect()


def _bingo_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(col("bingo_missed"), ~LOST_CHALLENGE).select(*_TURN, *_BINGO)


@leaderboard(
    "Missed bingos",
    "Each player’s 10 highest-scoring bingos that were there, and were not played.",
    fields(
        f"{TURN_FIELDS} best_bingo best_bingo_score rack played score lexicon",
        rank=rank_by("the bingo’s score"),
    ),
    is_per_player=True,
)
def missed_bingos(context: QueryContext) -> pl.DataFrame:
    seats = with_tallies(context).shown_seats
    rows = best_rows(seats, PER_PLAYER, col("best_missed_bingo"))
    best = top_turns(
        with_seats(context.turns.read(_bingo_turns), seats, rows), PER_PLAYER, "best_bingo_score"
    )
    return record_columns(best, PER_PLAYER, *_BINGO, *HELD_AND_PLAYED, "lexicon", "turn", "board")


@leaderboard(
    "Other misses",
    "Each player’s 10 worst turns that missed no bingo. One a game counts, as a move is often missed again.",
    fields(
        f"{TURN_FIELDS} equity_lost points_missed rack played score lexicon "
        "best_equity_move best_equity best_move best_score",
        rank=rank_by("equity lost, or by points missed for a player with no turn judged by equity"),
    ),
    is_per_player=True,
)
def other_misses(context: QueryContext) -> pl.DataFrame:
    by_equity = col("judged_turns").sum().over(PER_PLAYER) > 0
    seats = with_tallies(context).shown_seats.with_columns(
        by_equity=by_equity, worst=when(by_equity).then("worst_other_loss").otherwise("worst_other_miss")
    )
    rows = best_rows(seats, PER_PLAYER, col("worst"))
    turns = with_seats(context.turns.read(_worst_turns), seats, rows, "by_equity", "worst")
    turns = turns.filter(when("by_equity").then("equity_lost").otherwise("points_missed") == col("worst"))
    worst = top_turns(turns.filter(pl.struct("game", "seat").is_first_distinct()), PER_PLAYER, "worst")
    figures = ("equity_lost", "points_missed")
    return record_columns(worst, PER_PLAYER, *figures, *HELD_AND_PLAYED, *_BETTER, "lexicon", "turn", "board")


def _worst_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    """Keep each seat's worst turn by equity and its worst by score, of those that missed no bingo."""
    is_worst = (
        (col(name) > 0) & (col(name) == col(name).max().over(SEAT))
        for name in ("equity_lost", "points_missed")
    )
    others = turns.filter(~col("bingo_missed"), ~LOST_CHALLENGE)
    return others.filter(pl.any_horizontal(is_worst)).select(*_TURN, "points_missed", *_BETTER)


@leaderboard(
    "Every missed bingo",
    "Every turn that had a bingo and played none. Its `equity_lost` is 0 if that was right.",
    fields(f"{_CAREER_FIELDS} turn best_bingo best_bingo_score rack played score equity_lost lexicon"),
    is_per_player=True,
)
def every_missed_bingo(context: QueryContext) -> pl.DataFrame:
    return context.shared(_missed_bingos_in_careers)


def _missed_bingos_in_careers(context: QueryContext) -> pl.DataFrame:
    turns = context.turns.read(_bingo_turns).select(*SEAT, "turn", *_BINGO, *HELD_AND_PLAYED, "equity_lost")
    return _in_career_order(context.selection, turns).select(
        *_WHO_AND_WHEN, *_BINGO, "rack", "played", "score", "equity_lost", "lexicon", *ITEM, "turn"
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
    return first_rows(ranked(words, OVERALL, col("games"), then=["word"]), RECORDS, OVERALL)
