"""What the runner needs to know about a kind of input."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexmill.settings.context import Context
from lexmill.settings.folders import Folders
from lexmill.store.segments import Segment
from lexmill.store.snapshots import scan_segments
from lexmill.support.text import Document

Rows = tuple[str, pl.DataFrame]
"""A table's name, and rows for it from `store.schemas.rows_of`."""


class Splitting(NamedTuple):
    """For kinds with one item a line, whose long files are solved in pieces."""

    piece_bytes: int
    count_items: Callable[[str], int]


class NextSnapshot(NamedTuple):
    """As it stands once every file is solved."""

    segments: list[Segment]
    folders: Folders
    held: pl.Series  # the sources that cannot be read tonight, whose rows are from an earlier run
    folder: Path  # for new segments

    def scan(self, table: str) -> pl.LazyFrame:
        return scan_segments(self.segments, table)


class Across(NamedTuple):
    """What a kind finds by looking across files."""

    segments: list[Segment]  # all of them
    codes: tuple[str, ...]  # of the warnings that it can give...
    warnings: pl.DataFrame  # ...and those that hold tonight, as rows of `problems`


class Kind(NamedTuple):
    name: str
    version: int  # raise it when the same input would give other rows; those files are then solved again
    recognises: Callable[[Document], bool]  # broken files of this kind too, so that they are rejected
    read: Callable[[Document, Context], Any]  # one file to a record, or an InputError
    solve: Callable[[list[Any]], Iterator[Rows]]  # the records of a batch; yields often, to bound memory
    suffixes: tuple[str, ...] = ()  # a file with one of these that no kind recognises is a broken one of ours
    splitting: Splitting | None = None
    across: Callable[[NextSnapshot], Across] | None = None  # at each publication
    most_bytes: int | None = None  # in place of the usual limit on a file that is read whole
