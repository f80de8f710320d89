"""Leaderboards of answer sheets: the solvers, and how each puzzle went."""

import polars as pl
from polars import col

from lexmill.leaderboards.ranking import ranked
from lexmill.leaderboards.selection import Scope, padded
from lexmill.store.schemas import FOLDER, ITEM


def signed_answers(answers: pl.LazyFrame) -> pl.DataFrame:
    """Here `source`, `item` and `folder` are the puzzle's."""
    answers = answers.drop_nulls("solver")
    return (
        answers.select(
            "solver",
            "date",
            "counts",
            "points",
            source="puzzle_source",
            item="puzzle_item",
            is_best=col("verdict") == "best",
        )
        .with_columns(folder=FOLDER)
        .collect()
    )


def solvers(answers: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    who = [*scope, "solver"]
    counted = answers.filter("counts")
    sums = counted.group_by(who).agg(answers=pl.len(), best=col("is_best").sum(), points=col("points").sum())
    everyone = answers.select(who).drop_nulls().unique()
    table = everyone.join(sums, who, "left").join(_streaks(counted, scope), who, "left").fill_null(0)
    table = table.with_columns(whole=True)
    return ranked(table, ("whole", *scope), col("points"), then=("solver",)).drop("whole")


def puzzle_results(answers: pl.DataFrame) -> pl.DataFrame:
    sums = answers.filter("counts").group_by(ITEM).agg(solvers=pl.len(), best=col("is_best").sum())
    return sums.with_columns(best_share=col("best") / col("solvers")).sort(padded("source"), *ITEM)


def _streaks(counted: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    """Puzzles go by their earliest answers, then by their paths. One left out ends a streak."""
    who = [*scope, "solver"]
    puzzles = counted.group_by(*scope, *ITEM).agg(col("date").min())
    newest_first = puzzles.sort("date", padded("source"), *ITEM).reverse()
    age = pl.int_range(pl.len()).over(scope) if scope else pl.int_range(pl.len())
    bests = counted.filter("is_best").join(newest_first.select(*ITEM, age=age), ITEM).sort(*who, "age")
    # Along a streak, the age rises as fast as the count of the solver's bests.
    runs = bests.group_by(*who, missed=col("age") - pl.int_range(pl.len()).over(who)).len()
    return runs.group_by(who).agg(streak=col("len").filter(missed=0).sum(), longest_streak=col("len").max())
