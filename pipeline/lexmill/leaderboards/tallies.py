"""The sums and maxima of each seat's turns, so that no leaderboard has to read all turns again."""

from dataclasses import replace

import polars as pl
from polars import col, when

from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.segment_cache import cached
from lexmill.leaderboards.selection import Selection
from lexmill.lexicon.wordlist import BUNDLED_LISTS
from lexmill.tables.games import IS_LOST_CHALLENGE, SEAT

THOUSANDTHS = 1000  # equity is summed as integers, so that the order of the rows cannot break a tie

STANDS = (col("kind") == "play") & ~col("withdrawn").fill_null(False)
# The bundled lists lack the newer words of the real ones, so a word that they lack may have been good.
_IS_BUNDLED = col("lexicon").is_in(list(BUNDLED_LISTS))
HAS_STAND_IN = (_IS_BUNDLED & (col("lexicon_from") != "stated")).fill_null(False)

_GRADES = ["best_score", "points_missed", "best_bingo_score", "bingo_missed", "equity_lost"]
_KEPT_SCORE = when(STANDS).then("score")
_TURNS = 2**31  # more than any game has
_SUMMED = {
    "points": _KEPT_SCORE,
    "bingos_laid": STANDS & col("bingo"),  # `scores` of format 1 lack them
    "exchanges": col("kind") == "exchange",
    "withdrawn": (col("kind") == "play") & col("withdrawn"),
    "challenge_bonuses": col("kind") == "challenge_bonus",
    "lost_challenges": IS_LOST_CHALLENGE,
    "invalid_words": col("invalid_words").str.count_matches(" ", literal=True) + 1,
    "phonies_off": col("phony") & col("withdrawn"),
    "phonies_kept": col("phony") & ~col("withdrawn"),
    "compared_turns": col("best_score").is_not_null(),  # the graded turns, less those lost to a challenge
    "available": col("best_score").cast(pl.Int64),
    "missed": col("points_missed").cast(pl.Int64),
    "bingo_chances": col("best_bingo_score").is_not_null(),
    "bingos_missed": col("bingo_missed"),
    "judged_turns": col("equity_lost").is_not_null(),
    "best_moves": col("equity_lost") == 0,
    "thousandths_lost": (THOUSANDTHS * col("equity_lost")).round().cast(pl.Int64),
}
_GREATEST = {
    "best_play": _KEPT_SCORE,
    "earliest_best": _KEPT_SCORE * _TURNS - col("turn"),  # one key: by score, and of equals the earliest
    "deficit": -col("lead"),
    "worst_miss": col("points_missed"),
    "worst_loss": col("equity_lost"),
}


def with_tallies(context: QueryContext) -> Selection:
    """Return the selection, with the sums and the greatest values of each seat's turns as columns."""
    return context.shared(_join_tallies) if context is context.whole else context.selection


def _join_tallies(context: QueryContext) -> Selection:
    selection, tallies = context.selection, context.turns.read(_tallies).collect()
    if tallies[SEAT].hash_rows().is_duplicated().any():  # a long game may lie in two segments
        tallies = _per_seat(tallies.lazy()).collect()
    seats = beside_seats(selection.seats, tallies).with_columns(
        bingos=when("replayed").then(col("bingos_laid").fill_null(0)),
        phonies=col("phonies_off") + when(HAS_STAND_IN).then(0).otherwise("phonies_kept"),
        best_play_turn=(-col("earliest_best") % _TURNS).cast(pl.Int32),
    )
    against = {f"{name}_against": col(name).sum().over("game") - col(name) for name in ("bingos", "blanks")}
    return replace(selection, seats=seats.with_columns(**against).drop("bingos_laid", "earliest_best"))


def beside_seats(seats: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Add to the seats the columns of a frame that has a row for some. A join would copy the seats too."""
    if rows.is_empty():  # as where nothing is reviewed
        return seats.hstack(rows.drop(SEAT).clear(seats.height))
    found = seats[SEAT].join(rows[SEAT].with_row_index("row"), SEAT, "left", maintain_order="left")["row"]
    return seats.hstack(rows.drop(SEAT).select(pl.all().gather(found)))


@cached
def _tallies(turns: pl.LazyFrame) -> pl.LazyFrame:
    graded = turns.with_columns(when(~IS_LOST_CHALLENGE).then(col(_GRADES)))
    return _per_seat(graded.select(*SEAT, **_SUMMED, **_GREATEST, best_word="word"))


def _per_seat(rows: pl.LazyFrame) -> pl.LazyFrame:
    best_word = col("best_word").max_by("earliest_best")
    return rows.group_by(SEAT).agg(col(*_SUMMED).sum(), col(*_GREATEST).max(), best_word)
