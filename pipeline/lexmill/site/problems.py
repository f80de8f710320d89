"""The problems of the inputs, each with the game or the puzzle that has it."""

import polars as pl
from polars import col

from lexmill.site.addresses import GAME_PAGE, PUZZLE_PAGE
from lexmill.store.snapshots import Snapshot
from lexmill.tables.core import FILES, PROBLEMS
from lexmill.tables.table import ITEM


def located_problems(snapshot: Snapshot, games: pl.DataFrame, puzzles: pl.DataFrame) -> pl.DataFrame:
    """Add the `viewer` that shows each problem's item, if any does. A whole file's goes to its first item."""
    problems = snapshot.scan(PROBLEMS).collect().sort("source", "line", "message")
    flawed = col("source").is_in(problems["source"].unique().implode())
    views = pl.concat(
        rows.filter(flawed).select(ITEM).with_columns(viewer=pl.lit(page))
        for rows, page in ((games, GAME_PAGE), (puzzles, PUZZLE_PAGE))
    )
    firsts = views.group_by("source").agg(first=col("item").min())
    # An error leaves nothing to show.
    item = pl.when(severity="warning").then(pl.coalesce("item", "first"))
    return (
        problems.join(firsts, "source", "left", maintain_order="left")
        .with_columns(item=item)
        .drop("first")
        .join(views, ITEM, "left", maintain_order="left")
    )


def needing_attention(snapshot: Snapshot, problems: pl.DataFrame) -> pl.DataFrame:
    """Every problem that is not acknowledged; those of rejected files first."""
    statuses = snapshot.scan(FILES).select("source", "status")
    return (
        problems.lazy()
        .filter(acknowledged=False)
        .join(statuses, "source", "left", maintain_order="left")
        .sort(col("status").ne_missing("rejected"), "source", "severity", maintain_order=True)
        .select("source", "line", "message", "status", "item", "viewer")
        .collect()
    )


def for_viewers(problems: pl.DataFrame, page: str) -> pl.DataFrame:
    return problems.filter(viewer=page).select(*ITEM, "line", "message")
