"""Find each input's hash. Hashes are cached by stamp, so an unchanged file is not read again.

A file's stamp is its size and its times. Stamps stay out of the tables, which must not depend on when a file
was touched.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import polars as pl
from polars import col

from lexmill.buckets.files import is_version, map_inputs, read_input
from lexmill.sources.inventory import STAMP, Inventory
from lexmill.sources.unsolved import unreadable_file
from lexmill.store.segments import POLARS_ERRORS, parquet_bytes
from lexmill.support.disk import write_whole
from lexmill.support.hashes import sha256_of

_STAMPS_FILE = "stamps.parquet"
_STAMPS_COLUMNS = ["source", *STAMP, "sha256"]


def with_hashes(inventory: Inventory, work: Path, known: pl.DataFrame) -> pl.DataFrame:
    """Return the inventory's files, with `sha256` for each that may be unchanged. Workers hash the rest.

    A hash comes from the cache of stamps, or from reading a file whose source and size are in `known`.
    """
    cached = inventory.files.select(_STAMPS_COLUMNS).clear()
    with suppress(OSError, *POLARS_ERRORS):
        cached = pl.concat([cached, pl.read_parquet((work / _STAMPS_FILE).read_bytes())])
    stamps = inventory.files.select("source", *STAMP)  # a join would copy the other columns too
    found = stamps.join(cached, stamps.columns, "left", maintain_order="left")["sha256"]
    files = inventory.files.with_columns(cached=found, sha256=col("sha256").fill_null(found))
    to_hash = files.filter(col("sha256").is_null()).join(known, ["source", "size"], "semi")
    if to_hash.height:
        rows = [(source, os.fsdecode(path)) for source, path in to_hash.select("source", "path").rows()]
        hashes = map_inputs(lambda row: _hash_file(inventory, *row), rows, (path for _, path in rows))
        hashed = to_hash.select("source", sha256=pl.Series(hashes, dtype=pl.String))
        files = files.update(hashed, on="source", maintain_order="left")
    return files.filter(~col("source").is_in(list(inventory.unsolved)))


def save_stamps(work: Path, files: pl.DataFrame) -> None:
    """Cache the hashes by stamp. Stamps were taken before the files were read, so a later edit shows."""
    settled = files.filter("settled", col("sha256").is_not_null())
    if settled["sha256"].ne_missing(settled["cached"]).any():
        write_whole(work / _STAMPS_FILE, parquet_bytes(settled.select(_STAMPS_COLUMNS)))


def _hash_file(inventory: Inventory, source: str, path: str) -> str | None:
    """Return a file's SHA-256. If it cannot be read, record that in the inventory and return None."""
    try:
        return hashlib.sha256(read_input(path)).hexdigest() if is_version(path) else sha256_of(path)
    except OSError as error:
        inventory.unsolved[source] = unreadable_file(source, error)
        return None
