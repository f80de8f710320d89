"""Small things that every reader and writer of tables needs."""

import io

import polars as pl

from lexmill.tables.table import ITEM

POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)  # a damaged file may give either


def parquet_bytes(rows: pl.DataFrame, metadata: dict[str, str] | None = None) -> bytes:
    rows.write_parquet(buffer := io.BytesIO(), compression_level=1, metadata=metadata)
    return buffer.getvalue()


def texts(written: list[str]) -> pl.Series:
    """An empty one is null."""
    return pl.Series(written, dtype=pl.String).replace("", None)


def of_items(rows: pl.LazyFrame, items: pl.DataFrame) -> pl.LazyFrame:
    """Asking for their sources first lets a scan pass over most segments."""
    of_sources = rows.filter(pl.col("source").is_in(items["source"].unique().implode()))
    return of_sources.join(items.lazy().select(ITEM), ITEM, "semi")
