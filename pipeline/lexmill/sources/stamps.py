"""Which content each file had at which size and times, so that unchanged files are not read.

This is only a cache. It stays out of the tables, which do not depend on when a file was touched.
"""

from pathlib import Path

import polars as pl
from polars import col

from lexmill.sources.inventory import STAMP, Inventory
from lexmill.sources.verdicts import unreadable
from lexmill.store.frames import POLARS_ERRORS, parquet_bytes
from lexmill.support.disk import write_whole
from lexmill.support.hashes import sha256_of

_FILE = "stamps.parquet"
_COLUMNS = ["source", *STAMP, "sha256"]


def with_hashes(inventory: Inventory, work: Path, known: pl.DataFrame) -> pl.DataFrame:
    """The files, with `sha256` wherever a file may still be what `known` (source and size) says.

    Workers hash the others as they solve them.
    """
    cached = _read(work / _FILE, inventory.files.select(_COLUMNS).clear()).rename({"sha256": "cached"})
    files = inventory.files.join(cached, ["source", *STAMP], "left", maintain_order="left")
    files = files.with_columns(sha256=pl.coalesce("sha256", "cached"))
    doubtful = files.filter(col("sha256").is_null()).join(known, ["source", "size"], "semi")
    if doubtful.height:
        hashes = (_hash(inventory, source, path) for source, path in doubtful.select("source", "path").rows())
        hashed = doubtful.select("source", sha256=pl.Series(hashes, dtype=pl.String))
        files = files.update(hashed, on="source", maintain_order="left")
    return files.filter(~col("source").is_in(list(inventory.verdicts)))


def save_stamps(work: Path, files: pl.DataFrame) -> None:
    """Stamps were taken before the files were read, so an edit in between shows next time."""
    settled = files.filter("settled", col("sha256").is_not_null())
    if settled["sha256"].ne_missing(settled["cached"]).any():
        write_whole(work / _FILE, parquet_bytes(settled.select(_COLUMNS)))


def _read(stamps: Path, empty: pl.DataFrame) -> pl.DataFrame:
    try:
        return pl.concat([empty, pl.read_parquet(stamps.read_bytes())])
    except (OSError, *POLARS_ERRORS):
        return empty


def _hash(inventory: Inventory, source: str, path: bytes) -> str | None:
    try:
        return sha256_of(path)
    except OSError as error:
        inventory.verdicts[source] = unreadable(source, error)
        return None
