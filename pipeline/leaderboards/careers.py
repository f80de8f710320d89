"""Each player's games and notable turns in full, in the order of play; and the words that get missed."""

import polars as pl
from polars import col

from pipeline.leaderboards.play import LOST_CHALLENGE, PHONY
from pipeline.leaderboards.records import HELD_AND_PLAYED, RECORDS
from pipeline.leaderboards.selection import OVERALL, Selection, first, in_order_of_play, ranked
from pipeline.store.schemas import ITEM, SEAT

_WHO_AND_WHEN = ("variant", "player", "event", "stage", "round", "year", "date", "opponent")
_MISSED_BINGO = col("bingo_missed") & ~LOST_CHALLENGE


def rounds(selection: Selection) -> pl.DataFrame:
    """The record and the spread run on through each event. An unfinished game adds nothing to them."""

    def running(figure: pl.Expr) -> pl.Expr:
        return figure.fill_null(0).cum_sum().over("variant", "player", "event")

    outcome = col("outcome")
    return _careers(selection).select(
        *_WHO_AND_WHEN,
        *("went_first", "outcome", "score", "opponent_score", "spread"),
        running(outcome == "win").alias("wins"),
        running(outcome == "loss").alias("losses"),
        running(outcome == "draw").alias("draws"),
        running(pl.when(outcome.is_not_null()).then("spread")).alias("running_spread"),
        *("bingos", "bingos_against", "blanks", "blanks_against", *ITEM),
    )


def phonies(selection: Selection) -> pl.DataFrame:
    turns = _turns(selection, PHONY, "move", "score", phony_words="invalid_words", challenged_off="withdrawn")
    return turns.select(
        *_WHO_AND_WHEN, "move", "score", "phony_words", "challenged_off", "lexicon", *ITEM, "turn"
    )


def every_missed_bingo(selection: Selection) -> pl.DataFrame:
    figures = ("best_bingo", "best_bingo_score")
    turns = _turns(selection, _MISSED_BINGO, *figures, *HELD_AND_PLAYED, "equity_lost")
    return turns.select(
        *_WHO_AND_WHEN, *figures, "rack", "played", "score", "equity_lost", "lexicon", *ITEM, "turn"
    )


def missed_words(selection: Selection) -> pl.DataFrame:
    """The bingos missed most often. A turn counts for the one that would have scored most."""
    word = col("best_bingo").str.replace_all(r"^\S+ |[()\[\]]", "").str.to_uppercase()
    missed = (
        selection.snapshot.scan("turns").filter(_MISSED_BINGO).select(*SEAT, "best_bingo_score", word=word)
    )
    seats = selection.chosen(selection.seats.select(*SEAT, "variant", "player"))
    words = (
        missed.join(seats.lazy(), SEAT)
        .group_by("variant", "word")
        .agg(
            times=pl.len(),
            games=pl.struct(ITEM).n_unique(),
            players=col("player").n_unique(),
            best_score=col("best_bingo_score").max(),
        )
        .collect()
    )
    # By games, since a bingo that is missed once is often there for several turns.
    return first(ranked(words, OVERALL, col("games"), then=["word"]), RECORDS, OVERALL)


def _careers(selection: Selection) -> pl.DataFrame:
    return selection.chosen(in_order_of_play(selection.seats, "variant", "player"))


def _turns(selection: Selection, wanted: pl.Expr, *columns: str | pl.Expr, **renamed: str) -> pl.DataFrame:
    turns = selection.snapshot.scan("turns").filter(wanted).select(*SEAT, "turn", *columns, **renamed)
    seats = _careers(selection).select(*SEAT, *_WHO_AND_WHEN, "lexicon").with_row_index("order")
    return turns.join(seats.lazy(), SEAT).sort("order", "turn").collect()
