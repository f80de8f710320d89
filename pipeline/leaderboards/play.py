"""How they played: scoring, and how near each player came to the best move, by score and by equity."""

import polars as pl
from polars import col

from pipeline.leaderboards.selection import Scope, Selection, ranked_fairly, ratio
from pipeline.leaderboards.tallies import THOUSANDTHS
from pipeline.store.schemas import ITEM

GRADED_PERCENT = 90  # of a player's turns in a game, for that game to count towards accuracy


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
            points_per_turn=ratio(col("points").sum(), col("turns").sum()),
            bingos=known("bingos", replayed),
            bingos_per_game=ratio(pl.when(replayed).then("bingos").sum(), replayed.sum()),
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
        _well_known_seats(selection, scope)
        .group_by(*scope, "player")
        .agg(
            share_of_best=ratio(col("available").sum() - col("missed").sum(), col("available").sum()),
            missed_per_turn=ratio(col("missed").sum(), graded.sum()),
            bingo_find_rate=ratio(
                col("bingo_chances").sum() - col("bingos_missed").sum(), col("bingo_chances").sum()
            ),
            bingo_chances=col("bingo_chances").sum(),
            graded_games=pl.len(),
            graded_turns=graded.sum(),
            coverage=pl.len() / col("all_games").first(),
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
        _well_known_seats(selection, scope)
        .filter(col("judged_turns") > 0)
        .group_by(*scope, "player")
        .agg(
            equity_lost_per_turn=col("thousandths_lost").sum() / (THOUSANDTHS * judged),
            best_move_rate=col("best_moves").sum() / judged,
            judged_games=pl.len(),
            judged_turns=judged,
            coverage=pl.len() / col("all_games").first(),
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


def _well_known_seats(selection: Selection, scope: Scope) -> pl.LazyFrame:
    """In finished games with nearly all racks known. If only their bingos are graded, anyone is perfect."""
    graded = col("graded_turns")
    return (
        selection.seats.lazy()
        .filter("finished")
        .drop_nulls(scope)
        .with_columns(all_games=pl.len().over(*scope, "player"))
        .filter(graded > 0, 100 * graded >= GRADED_PERCENT * col("turns"))
    )
