"""The receipt of a batch: what became of each of its files, and which segments it wrote."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from lexmill.kinds.registry import TABLES, version_of
from lexmill.settings.needs import fingerprint
from lexmill.settings.resolved import ResolvedSettings
from lexmill.sources.unsolved import OTHER, UnsolvedFile
from lexmill.store.segments import Segment
from lexmill.support.text import suffix_of
from lexmill.tables.core import FILES

RECEIPT = ".receipt"
FILE_COLUMNS = ("source", "kind", "status", "sha256", "size", "row_count", "needs", "fingerprint", "reason")


class Piece(msgspec.Struct, frozen=True):
    """A run of lines from a long file, which is solved as a task of its own."""

    kind: str
    sha256: str  # of the whole file, like the size
    size: int
    first_line: int
    first_item: int
    lines: int
    is_recoded: bool = False  # the file was not Unicode


class FileResult(msgspec.Struct, array_like=True):
    """What became of one task."""

    source: str
    kind: str
    sha256: str | None
    size: int | None
    needs: str
    fingerprint: str
    piece: Piece | None = None
    data_rows: int = 0
    warnings: int = 0
    errors: int = 0
    reason: str | None = None  # why it is skipped

    def fingerprint_under(self, settings: ResolvedSettings) -> str:
        return file_fingerprint(settings, self.kind, self.needs, suffix_of(self.source))


class Receipt(msgspec.Struct):
    """The record of a finished batch. It is written last, so it vouches for the batch's segments."""

    columns: str  # a hash of the columns that its segments have
    files: list[FileResult]
    unsolved: dict[str, UnsolvedFile]  # the files that could not be opened
    segment_rows: list[tuple[str, str, int]]  # table, file name, rows

    def segments(self, folder: Path) -> list[Segment]:
        tables = {table.name: table for table in TABLES}
        return [Segment(tables[table], folder / name, rows) for table, name, rows in self.segment_rows]

    def with_only_pieces(self) -> "Receipt":
        """Drop the results of whole files, to save memory. The batch's segment of `files` has them."""
        return msgspec.structs.replace(self, files=[result for result in self.files if result.piece])

    def whole_files(self) -> int:
        return sum(rows for table, _, rows in self.segment_rows if table == FILES.name)


@functools.lru_cache(maxsize=256)  # files whose settings are alike share one object, which is the key
def file_fingerprint(settings: ResolvedSettings, kind: str, needs: str, suffix: str) -> str:
    return fingerprint(settings, needs, version_of(kind, suffix))


def file_rows(results: Iterable[FileResult]) -> pl.DataFrame:
    """Make rows of the table `files`."""
    return FILES.rows_from(FILE_COLUMNS, map(_file_row, results))


def _file_row(result: FileResult) -> tuple[Any, ...]:
    source, kind, sha256, size, needs, fingerprint, *_ = msgspec.structs.astuple(result)
    rows = result.data_rows + result.warnings + result.errors
    status = "skipped" if kind == OTHER else "ok"
    if result.errors or result.warnings:
        status = "rejected" if result.errors and not result.data_rows else "warning"
    return source, kind, status, sha256, size, rows, needs, fingerprint, result.reason
