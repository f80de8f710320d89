"""Read the rows of an output folder of an earlier format as today's, and upgrade its segments.

Tables and columns are only ever added. In old rows a new column is null, unless the table's `migrations`
derive it from the old ones. A column that takes solving is filled by raising the version of its kind, so the
rows of a file that cannot be read that night stay as they are.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from lexmill.store.segments import Segment, segments_of, write_segment
from lexmill.support.hashes import json_hash
from lexmill.tables.table import Table

FORMAT_VERSION = 3


def columns_digest(tables: Iterable[Table]) -> str:
    """Hash the columns of all tables, so that a change shows even without a new format."""
    return json_hash({table.name: table.schema.names() for table in tables})


def scan_as_current(paths: Sequence[Path], table: Table, written_as: int) -> pl.LazyFrame:
    """Scan some files of a table, which were written in the format `written_as`, with today's columns."""
    if not paths:
        return table.no_rows.lazy()
    # A user's folder name may look like a pattern, or like `key=value`.
    rows = pl.scan_parquet(
        list(paths), schema=table.schema, missing_columns="insert", glob=False, hive_partitioning=False
    )
    for format, derived in sorted(table.migrations.items()):
        if format > written_as:
            rows = rows.with_columns(**derived).cast(table.schema)
    return rows


def scan_segments(segments: list[Segment], table: Table, written_as: int = FORMAT_VERSION) -> pl.LazyFrame:
    """Scan those of the segments that belong to a table. There may be none."""
    return scan_as_current([segment.path for segment in segments_of(segments, table)], table, written_as)


def upgrade_segments(folder: Path, segments: Iterable[Segment], written_as: int) -> Iterator[Segment]:
    """Yield each segment with today's columns. One whose footer shows them already is kept as it is."""
    import pyarrow.parquet  # slow to import, and most nights need none of it

    for segment in segments:
        with segment.path.open("rb") as file:
            columns = pyarrow.parquet.read_schema(file).names
        if columns == segment.table.schema.names():
            yield segment
        else:
            rows = scan_as_current([segment.path], segment.table, written_as).collect()
            yield write_segment(folder, segment.table, rows)
