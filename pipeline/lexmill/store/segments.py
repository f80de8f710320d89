"""Segments are the immutable Parquet files of tables, each named by the hash of its content.

So a name is never reused for other content, writing one twice is harmless, and damage shows.
"""

import functools
import hashlib
import heapq
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexmill.support.disk import write_whole
from lexmill.support.hashes import sha256_of
from lexmill.tables.table import Rows, Table

MOST_ROWS = 200_000  # so that rewriting one takes little memory
MERGE_COUNT = 16  # so many segments of one tier, that is of similar size, are merged
LEFT_ALONE = 250  # so many in each large tier are never merged, since there it costs real time
_LARGE_TIER = 3  # from 2,048 rows
_NAME_LENGTH = 24
SEGMENT_NAMES = "[0-9a-f]" * _NAME_LENGTH + ".parquet"  # as a glob
POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)  # a damaged file may give either


class Segment(NamedTuple):
    table: Table
    path: Path
    rows: int

    def read(self, columns: list[str] | None = None) -> pl.DataFrame:
        return pl.read_parquet(self.path, columns=columns, glob=False, hive_partitioning=False)

    def is_whole(self) -> bool:
        return is_whole(self.path)


def is_whole(path: Path) -> bool:
    """Tell whether a segment's file is there, with the content that its name stands for."""
    try:
        return sha256_of(path)[:_NAME_LENGTH] == path.stem
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return False


def parquet_bytes(rows: pl.DataFrame, metadata: dict[str, str] | None = None) -> bytes:
    rows.write_parquet(buffer := io.BytesIO(), compression_level=1, metadata=metadata)
    return buffer.getvalue()


@functools.cache
def _without_rows(table: Table) -> bytes:
    return parquet_bytes(table.no_rows, table.parquet_metadata)


def write_segment(folder: Path, table: Table, rows: pl.DataFrame) -> Segment:
    data = parquet_bytes(rows, table.parquet_metadata) if rows.height else _without_rows(table)
    path = folder / f"{hashlib.sha256(data).hexdigest()[:_NAME_LENGTH]}.parquet"
    write_whole(path, data)
    return Segment(table, path, rows.height)


def write_segments(folder: Path, tables: Iterable[Rows]) -> Iterator[Segment]:
    """Gather a stream of rows into as few segments as their size allows."""
    waiting: dict[Table, list[pl.DataFrame]] = defaultdict(list)
    counts: dict[Table, int] = defaultdict(int)
    for table, rows in tables:
        for part in rows.iter_slices(MOST_ROWS) if rows.height else ():
            if counts[table] + part.height > MOST_ROWS:
                yield write_segment(folder, table, pl.concat(waiting.pop(table), rechunk=True))
                counts[table] = 0
            waiting[table].append(part)
            counts[table] += part.height
    for table, parts in waiting.items():
        yield write_segment(folder, table, pl.concat(parts, rechunk=True))


def segments_of(segments: Iterable[Segment], *tables: Table) -> list[Segment]:
    return [segment for segment in segments if segment.table in tables]


def segments_except(segments: Iterable[Segment], *tables: Table) -> list[Segment]:
    return [segment for segment in segments if segment.table not in tables]


def edit_segments(
    folder: Path,
    segments: Iterable[Segment],
    sources: pl.Series,
    edit: Callable[[pl.DataFrame], pl.DataFrame],
) -> Iterator[Segment]:
    """Yield the segments, with `edit` applied to those that have rows of any of the sources."""
    sources = sources.sort()
    for segment in segments:
        if sources.is_empty() or not _has_any(segment, sources):
            yield segment
        elif not (rows := edit(segment.read())).is_empty():
            yield write_segment(folder, segment.table, rows)


def drop_sources(folder: Path, segments: Iterable[Segment], sources: pl.Series) -> Iterator[Segment]:
    is_kept = ~pl.col("source").is_in(sources.implode())
    return edit_segments(folder, segments, sources, lambda rows: rows.filter(is_kept))


def _has_any(segment: Segment, sorted_sources: pl.Series) -> bool:
    own = segment.read(["source"])["source"].rle().struct[1]
    return own.is_in(sorted_sources[span_of(own, sorted_sources)].implode()).any()


def span_of(own: pl.Series, sorted_sources: pl.Series) -> slice:
    """Find the stretch of `sorted_sources` in which a segment's `own` sources lie. It is mostly short."""
    return slice(
        sorted_sources.search_sorted(str(own.min())), sorted_sources.search_sorted(str(own.max()), "right")
    )


def merge_segments(folder: Path, segments: Iterable[Segment]) -> list[Segment]:
    """Merge small segments in tiers, so that a row is rewritten only a few times in any number of runs."""
    segments = list(segments)
    while crowded := list(_segments_to_merge(segments)):
        merged = write_segments(folder, ((segment.table, segment.read()) for segment in crowded))
        segments = [*sorted(set(segments) - set(crowded), key=lambda segment: segment.path), *merged]
    return segments


def _segments_to_merge(segments: list[Segment]) -> Iterator[Segment]:
    tiers: dict[tuple[Table, int], list[Segment]] = defaultdict(list)
    for segment in segments:
        if segment.rows <= MOST_ROWS // 2:
            tiers[segment.table, segment.rows.bit_length() // 4].append(segment)
    for (_, tier), alike in tiers.items():
        largest = heapq.nlargest(LEFT_ALONE if tier >= _LARGE_TIER else 0, alike, key=lambda each: each.rows)
        if len(alike) - len(largest) >= MERGE_COUNT:
            yield from (segment for segment in alike if segment not in largest)
