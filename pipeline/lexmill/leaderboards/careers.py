"""Each player's games and notable turns in full, in the order of play."""

import polars as pl
from polars import col

from lexmill.leaderboards.columns import Field, fields
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard
from lexmill.leaderboards.selection import PER_PLAYER, Selection
from lexmill.leaderboards.tallies import PHONY, tallied
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM

WHO_AND_WHEN = ("variant", "player", "event", "stage", "round", "year", "date", "opponent")
OF_A_CAREER = " ".join((*WHO_AND_WHEN, *ITEM))  # the common fields of these lists
_CAREER_ORDER = (*PER_PLAYER, "place", "seat")


@leaderboard(
    "Rounds",
    "Every game of each player, in the order of play. An unfinished game adds nothing to the totals.",
    fields(
        f"{OF_A_CAREER} outcome score opponent_score spread bingos bingos_against blanks blanks_against",
        went_first=Field("The player had the first turn"),
        **{name: Field(f"The player’s {name} in this event so far") for name in ("wins", "losses", "draws")},
        running_spread=Field("The player’s spread in this event so far"),
    ),
    is_per_player=True,
)
def rounds(context: QueryContext) -> pl.DataFrame:
    def running(figure: pl.Expr) -> pl.Expr:
        return figure.fill_null(0).cum_sum().over("visit")

    selection, outcome = tallied(context), col("outcome")
    result = ("went_first", "outcome", "score", "opponent_score", "spread")
    tiles = ("bingos", "bingos_against", "blanks", "blanks_against")
    seats = selection.chosen(selection.seats.select(*WHO_AND_WHEN, *result, *tiles, *SEAT, "place"))
    seats = seats.sort(_CAREER_ORDER).with_columns(visit=pl.struct(*PER_PLAYER, "event").rle_id())
    return seats.select(
        *WHO_AND_WHEN,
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
        f"{OF_A_CAREER} turn move score lexicon",
        phony_words=Field("Its words that the list lacks"),
        challenged_off=Field("The play was withdrawn"),
    ),
    is_per_player=True,
)
def phonies(context: QueryContext) -> pl.DataFrame:
    return in_careers(context.selection, context.turns.read(_phony_turns)).select(
        *WHO_AND_WHEN, "move", "score", "phony_words", "challenged_off", "lexicon", *ITEM, "turn"
    )


def _phony_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(PHONY).select(
        *SEAT, "turn", "move", "score", phony_words="invalid_words", challenged_off="withdrawn"
    )


def in_careers(selection: Selection, turns: pl.LazyFrame) -> pl.DataFrame:
    """Add who played each turn and when, and put each player's turns in the order of play."""
    seats = selection.chosen(selection.seats.select(*SEAT, *WHO_AND_WHEN, "lexicon", "place"))
    return turns.join(seats.lazy(), SEAT).sort(*_CAREER_ORDER, "turn").collect()
