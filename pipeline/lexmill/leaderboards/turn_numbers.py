"""Turns as players count them. `turn` counts every line of a log, withdrawals and penalties too."""

import polars as pl
from polars import col

from lexmill.store.schemas import IS_TURN, ITEM


def uncounted_lines(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(~IS_TURN).select(*ITEM, uncounted="turn")


def with_turn_numbers(turns: pl.DataFrame, uncounted: pl.DataFrame) -> pl.DataFrame:
    rows = turns.select(*ITEM, "turn").with_row_index("row")
    before = rows.join(uncounted, ITEM).filter(col("uncounted") < col("turn")).group_by("row").len()
    skipped = rows.join(before, "row", "left", maintain_order="left")["len"].fill_null(0)
    return turns.with_columns(turn_number=col("turn").cast(pl.Int64) - skipped)
