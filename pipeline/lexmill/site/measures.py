"""Which measure a page leads with: equity if any of its turns has one, and otherwise score."""

from typing import Any, NamedTuple

import polars as pl

from lexmill.leaderboards.selection import Scope


class Measure(NamedTuple):
    """Of a page's turns: those graded by score, and those of them that are judged by equity too."""

    graded: int
    judged: int


def turns_measured(turn_counts: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    return turn_counts.group_by(scope).agg(pl.col("graded", "judged").sum()).sort(scope)


def measures(turn_counts: pl.DataFrame, scope: Scope) -> dict[tuple[Any, ...], Measure]:
    sums = turns_measured(turn_counts, scope)
    return {tuple(key): Measure(graded, judged) for *key, graded, judged in sums.iter_rows()}
