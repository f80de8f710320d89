"""Each player's games and notable turns in full, in the order of play; and the words that get missed."""

import polars as pl
from polars import col

from lexmill.leaderboards.gleaning import Gleaner
from lexmill.leaderboards.misses import bingo_turns
from lexmill.leaderboards.ranking import first, ranked
from lexmill.leaderboards.records import HELD_AND_PLAYED, RECORDS
from lexmill.leaderboards.selection import OVERALL, PER_PLAYER, Selection
from lexmill.leaderboards.tallies import PHONY
from lexmill.store.schemas import ITEM, SEAT

_WHO_AND_WHEN = ("variant", "player", "event", "stage", "round", "year", "date", "opponent")
_CAREER_ORDER = (*PER_PLAYER, "place", "seat")


def rounds(selection: Selection) -> pl.DataFrame:
    """The record and the spread run on through each event. An unfinished game adds nothing to them."""

    def running(figure: pl.Expr) -> pl.Expr:
        return figure.fill_null(0).cum_sum().over("visit")

    outcome = col("outcome")
    result = ("went_first", "outcome", "score", "opponent_score", "spread")
    tiles = ("bingos", "bingos_against", "blanks", "blanks_against")
    seats = selection.chosen(selection.seats.select(*_WHO_AND_WHEN, *result, *tiles, *SEAT, "place"))
    seats = seats.sort(_CAREER_ORDER).with_columns(visit=pl.struct(*PER_PLAYER, "event").rle_id())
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


def phonies(selection: Selection, gleaner: Gleaner) -> pl.DataFrame:
    return _in_careers(selection, gleaner.glean(_phony_turns)).select(
        *_WHO_AND_WHEN, "move", "score", "phony_words", "challenged_off", "lexicon", *ITEM, "turn"
    )


def every_missed_bingo(selection: Selection, gleaner: Gleaner) -> pl.DataFrame:
    figures = ("best_bingo", "best_bingo_score")
    turns = gleaner.glean(bingo_turns).select(*SEAT, "turn", *figures, *HELD_AND_PLAYED, "equity_lost")
    return _in_careers(selection, turns).select(
        *_WHO_AND_WHEN, *figures, "rack", "played", "score", "equity_lost", "lexicon", *ITEM, "turn"
    )


def missed_words(missed_bingos: pl.DataFrame) -> pl.DataFrame:
    """The bingos missed most often, from `every_missed_bingo`, each with the turn where it was worth most."""
    word = col("best_bingo").str.replace_all(r"^\S+ |[()\[\]]", "").str.to_uppercase()
    words = (
        missed_bingos.select("variant", "player", *ITEM, "turn", best_score="best_bingo_score", word=word)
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


def _phony_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(PHONY).select(
        *SEAT, "turn", "move", "score", phony_words="invalid_words", challenged_off="withdrawn"
    )


def _in_careers(selection: Selection, turns: pl.LazyFrame) -> pl.DataFrame:
    seats = selection.chosen(selection.seats.select(*SEAT, *_WHO_AND_WHEN, "lexicon", "place"))
    return turns.join(seats.lazy(), SEAT).sort(*_CAREER_ORDER, "turn").collect()
