"""How they played: scoring, and how near each player came to the best move, by score and by equity."""

import polars as pl
from polars import col

from lexmill.leaderboards.ranking import COVERAGE, ranked_fairly, well_covered
from lexmill.leaderboards.selection import Scope, Selection
from lexmill.leaderboards.tallies import THOUSANDTHS
from lexmill.store.schemas import ITEM


def play(selection: Selection, scope: Scope) -> pl.DataFrame:
    """From finished games, so that figures per game mean what they say."""

    def known(tally: str, condition: pl.Expr) -> pl.Expr:
        """Null, not 0, where no game can tell: Scrabble+ has no bingos and no word list."""
        return pl.when(condition.any()).then(col(tally).sum())

    replayed, is_gcg = col("replayed"), col("variant") == "gcg"
    earliest_high = col("score").cast(pl.Int128) * 2**32 - col("game")
    table = (
        selection.seats.lazy()
        .filter("finished")
        .drop_nulls(scope)
        .sort("best_play", descending=True, nulls_last=True, maintain_order=True)
        .group_by(*scope, "player")
        .agg(
            games=pl.len(),
            points_per_turn=_ratio(col("points").sum(), col("turns").sum()),
            bingos=known("bingos", replayed),
            bingos_per_game=_ratio(pl.when(replayed).then("bingos").sum(), replayed.sum()),
            high_game=col("score").max(),
            best_play=col("best_play").first(),
            best_word=col("best_word").first(),
            exchanges=known("exchanges", is_gcg),
            withdrawn=known("withdrawn", is_gcg),
            invalid_words=known("invalid_words", col("lexicon").is_not_null()),
            phonies=known("phonies", is_gcg),
            **{
                name: known(name, col(name).is_not_null())
                for name in ("bingos_against", "blanks", "blanks_against")
            },
            **{f"best_play_{name}": col(name).first() for name in ITEM},
            best_play_turn=col("best_play_turn").first(),
            **{f"high_game_{name}": col(name).max_by(earliest_high) for name in ITEM},
        )
    )
    return ranked_fairly(table.collect(engine="in-memory"), selection, scope, col("points_per_turn"), "games")


def accuracy(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Against the highest score."""
    graded = col("chosen_turns").cast(pl.Int32)
    table = (
        well_covered(selection.seats, scope, "graded_turns")
        .group_by(*scope, "player")
        .agg(
            share_of_best=_ratio(col("available").sum() - col("missed").sum(), col("available").sum()),
            missed_per_turn=_ratio(col("missed").sum(), graded.sum()),
            bingo_find_rate=_ratio(
                col("bingo_chances").sum() - col("bingos_missed").sum(), col("bingo_chances").sum()
            ),
            bingo_chances=col("bingo_chances").sum(),
            graded_games=pl.len(),
            graded_turns=graded.sum(),
            coverage=COVERAGE,
            lexicon=col("lexicon").unique(),
        )
        .with_columns(col("lexicon").list.sort().list.join(", "))
    )
    return ranked_fairly(
        table.collect(engine="in-memory"), selection, scope, col("share_of_best"), "graded_games"
    )


def equity_accuracy(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Against the highest equity. A turn is *judged* if it has an `equity_lost`."""
    judged = col("judged_turns").cast(pl.Int64).sum()
    table = (
        well_covered(selection.seats, scope, "graded_turns")
        .filter(col("judged_turns") > 0)
        .group_by(*scope, "player")
        .agg(
            equity_lost_per_turn=col("thousandths_lost").sum() / (THOUSANDTHS * judged),
            best_move_rate=col("best_moves").sum() / judged,
            judged_games=pl.len(),
            judged_turns=judged,
            coverage=COVERAGE,
            lexicon=col("lexicon").unique(),
            leaves=col("leaves").unique(),
        )
        .with_columns(col("lexicon", "leaves").list.sort().list.join(", "))
    )
    merit = -col("equity_lost_per_turn")
    return ranked_fairly(table.collect(engine="in-memory"), selection, scope, merit, "judged_games")


def turn_counts(selection: Selection) -> pl.DataFrame:
    """For each seat shown, the turns `graded` by score, and how many of those are `judged` by equity too."""
    seats = selection.seats.select("variant", "event", "player", graded="chosen_turns", judged="judged_turns")
    return selection.chosen(seats).with_columns(col("graded", "judged").cast(pl.Int64))


def _ratio(part: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return pl.when(whole > 0).then(part / whole)
