"""Who won: one rule for every variant."""

import polars as pl

from pipeline.store.schemas import ITEM


def with_outcomes(scores: pl.DataFrame) -> pl.DataFrame:
    """Add `player`, `spread` and `outcome` to rows that have `name`, `score` and `finished`.

    `player` is provisional: spellings are joined over the whole archive when it is published.
    """
    score = pl.col("score")
    highest, second = score.max().over(ITEM), score.sort(descending=True).slice(1, 1).first().over(ITEM)
    spread = pl.col("spread")
    outcome = (
        pl.when(spread > 0)
        .then(pl.lit("win"))
        .when(spread < 0)
        .then(pl.lit("loss"))
        .otherwise(pl.lit("draw"))
    )
    return scores.with_columns(
        spread=score - pl.when(score == highest).then(second).otherwise(highest)
    ).with_columns(
        player=pl.col("name"), outcome=pl.when(pl.col("finished") & spread.is_not_null()).then(outcome)
    )
