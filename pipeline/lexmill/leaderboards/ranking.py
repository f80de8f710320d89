"""Putting a leaderboard's rows in order, and which games and players that can fairly go by."""

from collections.abc import Iterable, Sequence

import polars as pl
from polars import col

from lexmill.leaderboards.selection import OVERALL, Scope, Selection
from lexmill.tables.table import ITEM

RECORDS = 100  # the rows of a list of records
ALWAYS_ENOUGH = 10  # games; in a small table, the root of the busiest player's are enough
GRADED_PERCENT = 90  # of a player's turns in a game, for that game to count towards accuracy or mistakes
COVERAGE = pl.len() / col("all_games").first()  # of a player's `well_covered` seats


def ranked(
    frame: pl.DataFrame, scope: Scope, *merits: pl.Expr, then: Sequence[str] = ("player",)
) -> pl.DataFrame:
    """Best first, with a `rank` that equal merits share (1, 2, 2, 4). `then` puts ties in a fixed order."""
    named = [merit.alias(f"merit {number}") for number, merit in enumerate(merits)]
    descending = [False] * len(scope) + [True] * len(merits) + [False] * len(then)
    row = pl.int_range(pl.len())

    def start_of_run(*columns: str | pl.Expr) -> pl.Expr:
        run = pl.struct(*columns).rle_id()
        return pl.when(run.ne_missing(run.shift())).then(row).forward_fill()

    return frame.sort(*scope, *named, *then, descending=descending, nulls_last=True).select(
        *scope,
        (start_of_run(*scope, *named) - start_of_run(*scope) + 1).alias("rank"),
        pl.exclude(*scope),
    )


def ranked_fairly(
    table: pl.DataFrame, selection: Selection, scope: Scope, merit: pl.Expr, games: str
) -> pl.DataFrame:
    """Those with enough games lead, with a `qualified_rank` among themselves. `rank` is among all."""
    asked = selection.options.enough_games if scope == OVERALL else None
    enough = (
        pl.lit(asked) if asked else col(games).max().over(scope).sqrt().ceil().clip(upper_bound=ALWAYS_ENOUGH)
    )
    table = ranked(table.filter(col(games) >= selection.min_games(scope)), scope, merit)
    table = table.with_columns(enough_games=enough.cast(pl.Int64))
    qualified_rank = pl.when(col(games) >= col("enough_games")).then("rank").rank("min").over(scope)
    table = table.with_columns(qualified_rank=qualified_rank)
    return selection.chosen(table.sort(*scope, col("qualified_rank").is_null(), maintain_order=True))


def first(frame: pl.DataFrame, count: int, per: Iterable[str]) -> pl.DataFrame:
    """The first rows of each group, in the frame's order."""
    return frame.filter(pl.int_range(pl.len()).over(*per) < count)


def well_covered(seats: pl.DataFrame, scope: Scope, turns: str) -> pl.LazyFrame:
    """Those of finished games in which the column `turns` counts nearly all of the player's turns.

    If only their bingos are graded, anyone is perfect.
    """
    return (
        seats.lazy()
        .filter("finished")
        .drop_nulls(scope)
        .with_columns(all_games=pl.len().over(*scope, "player"))
        .filter(col(turns) > 0, 100 * col(turns) >= GRADED_PERCENT * col("turns"))
    )


def highest(items: pl.LazyFrame, score: str) -> pl.DataFrame:
    """Rank the positions or racks with the highest values in a column, and keep the first RECORDS."""
    top = items.drop_nulls(score).sort(score, *ITEM, descending=[True, False, False]).head(RECORDS).collect()
    return top.select(col(score).rank("min", descending=True).alias("rank"), pl.all())
