"""The findings on some subjects: one row each, with its rows of `reviews` and `candidates` as lists.

They go by key alone, so they hold whatever becomes of the files. They wait in the work area for a snapshot.
"""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexmill.settings.files import ReviewOptions
from lexmill.store.segments import POLARS_ERRORS, parquet_bytes
from lexmill.support.disk import write_whole
from lexmill.support.hashes import short_hash
from lexmill.tables.core import CANDIDATES, REVIEWS
from lexmill.tables.table import ITEM, Table

VERSION = 1  # raise it when the same turn would get another review
NESTED = (REVIEWS, CANDIDATES)

FINDINGS = pl.Schema(
    {"review_key": pl.String(), "options": pl.String(), "reason": pl.String()}
    | {table.name: pl.List(pl.Struct(table.schema_of(table.own_columns))) for table in NESTED}
)


def options_digest(options: ReviewOptions) -> str:
    """Of those that decide a result."""
    return short_hash(
        VERSION, options.plies, options.candidates, options.iterations, options.nodes, options.seed
    )


def unnested(findings: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Return the rows of a table, from findings that have been given a source and an item."""
    return table.rows(findings.select(*ITEM, table.name).explode(table.name).unnest(table.name))


def save_findings(folder: Path, findings: pl.DataFrame) -> None:
    data = parquet_bytes(findings)
    folder.mkdir(exist_ok=True)
    write_whole(folder / f"{len(saved_files(folder)):06}.parquet", data, staging=folder.parent)


def saved_files(folder: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder.glob("*.parquet"), reverse=True)


def saved_findings(folder: Path) -> Iterator[pl.DataFrame]:
    """The newest first. What is damaged, or from another version, is simply reviewed again."""
    for path in saved_files(folder):
        try:
            findings = pl.read_parquet(path.read_bytes())
        except POLARS_ERRORS:
            continue
        if findings.schema == FINDINGS:
            yield findings
