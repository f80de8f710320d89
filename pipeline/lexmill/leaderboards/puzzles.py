"""Leaderboards of what is not a game: positions, racks and word searches."""

import polars as pl
from polars import col

from lexmill.leaderboards.ranking import first
from lexmill.leaderboards.records import RECORDS
from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot


def top_positions(snapshot: Snapshot) -> pl.DataFrame:
    positions = snapshot.scan("positions").select(
        "best_score", "best_move", "rack", "rules", "lexicon", *ITEM
    )
    return _highest(positions, "best_score")


def top_racks(snapshot: Snapshot) -> pl.DataFrame:
    """Each rack's best word; of equals, the first in the alphabet."""
    words = snapshot.scan("rack_words").select("score", "word", "rack", "extra", "lexicon", *ITEM)
    racks = _highest(words.group_by(ITEM).agg(col("score").max()), "score")
    best = words.join(racks.lazy(), [*ITEM, "score"]).sort("rank", *ITEM, "word", "extra").collect()
    return first(best, 1, ITEM).select("rank", pl.exclude("rank"))


def word_searches(snapshot: Snapshot) -> pl.DataFrame:
    """Puzzles whose grid lacks a listed word, or holds one more than once."""

    def words_where(condition: pl.Expr) -> pl.Expr:
        return col("word").filter(condition).sort()

    return (
        snapshot.scan("puzzle_words")
        .drop_nulls(["entry", "word"])
        .group_by(*ITEM, "word")
        .agg(
            places=pl.when(col("x").is_not_null())
            .then(pl.struct("x", "y", "direction", "path"))
            .drop_nulls()
            .n_unique()
        )
        .filter(col("places") != 1)
        .group_by(ITEM)
        .agg(absent=words_where(col("places") == 0), repeated=words_where(col("places") > 1))
        .with_columns(col("absent", "repeated").list.join(" ").replace("", None))
        .sort(ITEM)
        .collect()
    )


def _highest(items: pl.LazyFrame, score: str) -> pl.DataFrame:
    top = items.drop_nulls(score).sort(score, *ITEM, descending=[True, False, False]).head(RECORDS).collect()
    return top.select(col(score).rank("min", descending=True).alias("rank"), pl.all())
