"""The one verdict on a turn, which every page and every list of mistakes follows.

A review decides if there is one. Otherwise equity does, but only where a review would seldom overturn it.
`python -m benchmarks verdicts` measures how seldom, and the limits below come from there.
"""

from collections.abc import Sequence

import polars as pl
from polars import col, when

from lexmill.scrabble.analysis.effort import PRE_ENDGAME_BAG
from lexmill.tables.games import CAN_REVIEW, IS_LOST_CHALLENGE
from lexmill.tables.table import ITEM

MISTAKES = ("none", "small", "medium", "large")
LEAST_EQUITY_LOST = {"large": 20, "medium": 12, "small": 8}
FEWEST_IN_BAG = 21  # later in the game, the board and the lead matter too much for equity to judge

_MOST_SCORELESS = 2  # after a longer run, a player may be angling to end the game by scoreless turns
_LITTLE_EQUITY = 3
_FINDINGS = {
    **dict.fromkeys(("review_mistake", "review_move", "review_leave"), pl.String),
    "review_spread_lost": pl.Int32,
    "review_score": pl.Int32,
    "review_equity": pl.Float64,
}

IS_MISTAKE = col("mistake") != "none"
IS_MISSED_BINGO = col("mistake_kind").eq_missing("missed_bingo")


def with_verdicts(
    turns: pl.LazyFrame,
    reviews: pl.LazyFrame | None = None,
    candidates: pl.LazyFrame | None = None,
    item: Sequence[str] = ITEM,
) -> pl.LazyFrame:
    """Add the verdict to rows of `turns`. Its columns are null for a turn that cannot be judged.

    They are `judged_by`, `better_move`, `better_score`, `mistake`, `mistake_kind` and `points_lost`. `item`
    names the columns by which the three tables tell their games apart.
    """
    if reviews is None or candidates is None:  # most of an archive has no reviews, and is spared the join
        turns = turns.with_columns(pl.lit(None, kind).alias(name) for name, kind in _FINDINGS.items())
    else:
        key = [*item, "turn"]
        turns = turns.join(_findings(reviews, candidates, key), key, "left", maintain_order="left")
    # A play whose `phony` is null was graded with a word list of another language.
    can_judge = CAN_REVIEW & ~IS_LOST_CHALLENGE
    can_judge &= (col("kind") != "play") | col("phony").is_not_null()
    by_review = can_judge & col("review_mistake").is_not_null()
    by_equity = can_judge & col("equity_lost").is_not_null() & (col("bag") >= FEWEST_IN_BAG)
    by_equity &= col("scoreless").fill_null(0) <= _MOST_SCORELESS

    def either(of_review: str | pl.Expr, of_equity: str | pl.Expr) -> pl.Expr:
        return when(by_review).then(of_review).when(by_equity).then(of_equity)

    judged = turns.with_columns(
        judged_by=either(pl.lit("review"), pl.lit("equity")),
        better_move=either("review_move", "best_equity_move"),
        better_score=either("review_score", "best_equity_score"),
        mistake=either("review_mistake", _mistake_by_equity()),
        points_lost=either(_points_lost_by_review(), "equity_lost"),
        is_bingo_better=either(
            (col("review_move") == col("best_bingo"))
            | ((col("review_leave") == "") & (col("review_score") > 0)),
            (col("best_equity") == col("best_bingo_score"))
            & (col("best_equity_score") == col("best_bingo_score")),
        ),
    )
    return judged.with_columns(mistake_kind=when(IS_MISTAKE).then(_kind_of_mistake())).drop(
        "is_bingo_better", *_FINDINGS
    )


def _findings(reviews: pl.LazyFrame, candidates: pl.LazyFrame, key: list[str]) -> pl.LazyFrame:
    """Return what each review says of its turn and of the best move, under names that `turns` lacks."""
    best = candidates.filter(rank=1).select(*key, col("score", "equity", "leave").name.prefix("review_"))
    said = reviews.select(*key, col("mistake", "spread_lost").name.prefix("review_"), review_move="best_move")
    return said.join(best, key, "left")


def _mistake_by_equity() -> pl.Expr:
    classes = (
        when(col("equity_lost") >= least).then(pl.lit(name)) for name, least in LEAST_EQUITY_LOST.items()
    )
    return pl.coalesce(*classes, pl.lit("none"))


def _points_lost_by_review() -> pl.Expr:
    equity_gap = (col("review_equity") - col("equity")).round(3).clip(lower_bound=0)
    return pl.coalesce(col("review_spread_lost").cast(pl.Float64), equity_gap, 0.0)


def _kind_of_mistake() -> pl.Expr:
    """Name what a mistake gives the player to practise. It is of the first kind that fits."""
    score_gap = col("better_score") - col("computed_score")
    fits = {
        "missed_bingo": col("bingo_missed") & col("is_bingo_better"),
        "phony": col("withdrawn"),
        "endgame": col("bag") == 0,
        "pre_endgame": col("bag") <= PRE_ENDGAME_BAG,
        "exchange": (col("kind") != "play") | col("better_move").str.starts_with("-"),
        "position": col("points_lost") < _LITTLE_EQUITY,
        "score": (2 * score_gap >= col("points_lost")).fill_null(True),
        "leave": pl.lit(True),
    }
    return pl.coalesce(when(fit).then(pl.lit(name)) for name, fit in fits.items())
