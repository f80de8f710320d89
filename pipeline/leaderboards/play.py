"""How they played: scoring, and how near each player came to the best available score."""

from dataclasses import replace

import polars as pl
from polars import col

from pipeline.leaderboards.selection import Scope, Selection, ranked, ratio
from pipeline.store.schemas import SEAT

GRADED_PERCENT = 90  # of a player's turns in a game, for that game to count towards accuracy

KEPT_PLAY = (col("kind") == "play") & ~col("withdrawn").fill_null(False)


def with_tallies(selection: Selection) -> Selection:
    """Each seat with the sums of its turns, so that no leaderboard has to read them all again."""
    kept_score = pl.when(KEPT_PLAY).then("score")
    earliest_best = kept_score * 2**31 - col("turn")  # one key: by score, and of equals the earliest
    tallies = (
        selection.snapshot.scan("turns")
        .group_by(SEAT)
        .agg(
            points=kept_score.sum(),
            bingos=(KEPT_PLAY & col("bingo")).sum(),
            best_play=kept_score.max(),
            best_word=col("word").max_by(earliest_best),
            exchanges=(col("kind") == "exchange").sum(),
            withdrawn=((col("kind") == "play") & col("withdrawn")).sum(),
            invalid_words=(col("invalid_words").str.count_matches(" ", literal=True) + 1).sum(),
            available=col("best_score").cast(pl.Int64).sum(),
            missed=col("points_missed").cast(pl.Int64).sum(),
            worst_miss=col("points_missed").max(),
            bingo_chances=col("best_bingo_score").count(),
            bingos_missed=col("bingo_missed").sum(),
            best_missed_bingo=pl.when("bingo_missed").then("best_bingo_score").max(),
        )
        .collect()
    )
    return replace(selection, seats=selection.seats.join(tallies, SEAT, "left", maintain_order="left"))


def play(selection: Selection, scope: Scope) -> pl.DataFrame:
    """From finished games, so that figures per game mean what they say."""

    def known(tally: str, condition: pl.Expr) -> pl.Expr:
        """Null, not 0, where no game can tell: Scrabble+ has no bingos and no word list."""
        return pl.when(condition.any()).then(col(tally).sum())

    replayed, is_gcg = col("replayed"), col("variant") == "gcg"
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
        )
        .filter(col("games") >= selection.min_games(scope))
    )
    return selection.chosen(ranked(table.collect(engine="in-memory"), scope, col("points_per_turn")))


def accuracy(selection: Selection, scope: Scope) -> pl.DataFrame:
    """From finished games with nearly all racks known. If only their bingos are graded, anyone is perfect."""
    seats = selection.seats.lazy().filter("finished").drop_nulls(scope)
    graded = col("graded_turns")
    table = (
        seats.with_columns(all_games=pl.len().over(*scope, "player"))
        .filter(graded > 0, 100 * graded >= GRADED_PERCENT * col("turns"))
        .group_by(*scope, "player")
        .agg(
            share_of_best=ratio(col("available").sum() - col("missed").sum(), col("available").sum()),
            missed_per_turn=col("missed").sum() / graded.sum(),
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
        .filter(col("graded_games") >= selection.min_games(scope))
    )
    return selection.chosen(ranked(table.collect(engine="in-memory"), scope, col("share_of_best")))
