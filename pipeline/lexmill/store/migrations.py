"""Output folders of earlier formats: reading their rows as today's, and rewriting them so.

Tables and columns are only ever added. In old rows a new column is null, unless a migration derives it
from the old ones. One that takes solving is filled by raising the version of its kind, so the rows of a
file that cannot be read that night stay as they are.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl
from polars import col

from lexmill.store.schemas import TABLES
from lexmill.store.segments import Segment, write_segment
from lexmill.support.hashes import short_hash
from lexmill.support.text import EMAIL_ADDRESS

_FULL_POINTS = pl.max_horizontal("best_score", 1)
_SOLVER_WITH_ADDRESS = pl.when(col("solver").str.contains(EMAIL_ADDRESS)).then("solver")

MIGRATIONS: dict[int, Mapping[str, Mapping[str, pl.Expr]]] = {
    2: {
        "problems": {"acknowledged": pl.lit(False)},
        "games": {
            "event_id": col("event"),
            "event_name": col("event"),
            "year": col("date").dt.year(),
            "month": col("date").dt.month(),
            "counts": col("finished") & col("duplicate_of").is_null(),
            "result_from": pl.when("finished").then(pl.lit("log")),
        },
        "scores": {"opponent_score": col("score") - col("spread")},
    },
    3: {
        "answers": {
            "late": pl.lit(False),
            "points": pl.when("counts", verdict="best")
            .then(_FULL_POINTS)
            .when("counts")
            .then(pl.min_horizontal("score", _FULL_POINTS - 1))
            .otherwise(0),
            "public_name": pl.format("Solver {}", _SOLVER_WITH_ADDRESS.rank("dense")).fill_null(
                col("solver")
            ),
            "secret_score": pl.lit(0),
        },
    },
}
"""For each format, by table: the new columns that follow from the others of the same row."""

FORMAT_VERSION = max(MIGRATIONS)


def columns_digest() -> str:
    """Stands for the columns of all tables, so that a change shows even without a new format."""
    return short_hash({table: schema.names() for table, schema in TABLES.items()})


def scan_as_current(paths: Sequence[Path], table: str, written_as: int) -> pl.LazyFrame:
    """The rows of some files of a table, with today's columns."""
    if not paths:
        return TABLES[table].to_frame(eager=False)
    # A user's folder name may look like a pattern, or like `key=value`.
    rows = pl.scan_parquet(
        list(paths), schema=TABLES[table], missing_columns="insert", glob=False, hive_partitioning=False
    )
    for format, derived in sorted(MIGRATIONS.items()):
        if format > written_as and table in derived:
            rows = rows.with_columns(**derived[table]).cast(TABLES[table])
    return rows


def upgrade_segments(folder: Path, segments: Iterable[Segment], written_as: int) -> Iterator[Segment]:
    """Each segment with today's columns. One whose footer shows them already is kept as it is."""
    import pyarrow.parquet  # slow to import, and most nights need none of it

    for segment in segments:
        with segment.path.open("rb") as file:
            columns = pyarrow.parquet.read_schema(file).names
        if columns == TABLES[segment.table].names():
            yield segment
        else:
            rows = scan_as_current([segment.path], segment.table, written_as).collect()
            yield write_segment(folder, segment.table, rows)
