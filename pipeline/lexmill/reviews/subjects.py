"""What is reviewed, taken from rows of the quick tables."""

from typing import NamedTuple

import polars as pl
from polars import col

from lexmill.scrabble.setup import Setup
from lexmill.tables.games import CAN_REVIEW
from lexmill.tables.table import ITEM


class Turn(NamedTuple):
    """Columns of `turns`. A position is a turn on which nothing was played."""

    board: str
    rack: str
    lead: int
    other_racks: str | None = None
    turn: int | None = None
    seat: int | None = None
    kind: str | None = None
    x: int = 0
    y: int = 0
    vertical: bool = False
    tiles: str = ""
    tiles_used: int | None = None
    leave: str | None = None
    computed_score: int = 0
    withdrawn: bool | None = None
    lost_challenge: bool = False


class Subject(NamedTuple):
    source: str
    key: str
    setup: Setup
    turns: list[Turn]


def turns_of_games(turns: pl.LazyFrame) -> dict[tuple[str, int], list[Turn]]:
    """Those that can be reviewed, by source and item."""
    return _by_item(turns.filter(CAN_REVIEW).with_columns(other_racks=None).sort("turn"), Turn._fields)


def turns_of_positions(positions: pl.LazyFrame) -> dict[tuple[str, int], list[Turn]]:
    """Without scores, the game is taken to be level."""
    scores = col("scores").str.split("/").list.eval(pl.element().cast(pl.Int32, strict=False).cast(pl.Int64))
    lead = (scores.list.first() - scores.list.slice(1).list.max()).fill_null(0)
    return _by_item(positions.with_columns(lead=lead), ("board", "rack", "lead", "other_racks"))


def _by_item(rows: pl.LazyFrame, columns: tuple[str, ...]) -> dict[tuple[str, int], list[Turn]]:
    found = rows.select(*ITEM, *columns).collect().rows_by_key(ITEM)
    return {item: [Turn(*row) for row in own] for item, own in found.items()}
