"""The problems of the inputs, each with the game or the puzzle that has it."""

from typing import Literal

import polars as pl
from polars import col

from lexmill.site.addresses import GAME_PAGE, PUZZLE_PAGE
from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot


def located_problems(snapshot: Snapshot, games: pl.DataFrame, puzzles: pl.DataFrame) -> pl.DataFrame:
    """With the `item` and the `viewer` that show each, if any does. A whole file's goes to its first item."""
    problems = snapshot.scan("problems").collect().sort("source", "line", "message")
    flawed = col("source").is_in(problems["source"].unique().implode())
    games, puzzles = games.filter(flawed), puzzles.filter(flawed)
    views = pl.concat(
        rows.select(ITEM).with_columns(viewer=pl.lit(page))
        for rows, page in ((games, GAME_PAGE), (puzzles, PUZZLE_PAGE))
    )
    of_several = col("source").is_in(games.filter(col("item") > 0)["source"].implode())
    game_ends = snapshot.scan("turns").filter(of_several).group_by(ITEM).agg(col("line").max())
    position_starts = snapshot.scan("positions").filter(flawed).select(*ITEM, "line")
    in_game, in_position = (
        _nearest(problems, game_ends, "forward"),
        _nearest(problems, position_starts, "backward"),
    )
    in_search = col("message").str.extract("^puzzle ([0-9]{1,9})").cast(pl.Int32) - 1
    ends = views.group_by("source").agg(first=col("item").min(), last=col("item").max())
    otherwise = pl.when(col("line").is_null()).then("first").otherwise("last")
    item = pl.coalesce(in_game, in_position, in_search, otherwise).cast(views["item"].dtype)
    return (
        problems.join(ends, "source", "left", maintain_order="left")
        .with_columns(item=pl.when(severity="warning").then(item))  # an error leaves nothing to show
        .drop("first", "last")
        .join(views, ITEM, "left", maintain_order="left")
    )


def needing_attention(snapshot: Snapshot, problems: pl.DataFrame) -> pl.DataFrame:
    """Every problem that is not acknowledged; those of rejected files first."""
    statuses = snapshot.scan("files").select("source", "status")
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


def _nearest(problems: pl.DataFrame, lines: pl.LazyFrame, way: Literal["forward", "backward"]) -> pl.Series:
    """For each problem, the item with the next `line` that way."""
    items = lines.sort("line").collect()
    return problems.join_asof(items, on="line", by="source", strategy=way, check_sortedness=False)["item"]
