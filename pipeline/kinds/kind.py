"""What the runner needs to know about a kind of input."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import polars as pl

from pipeline.settings.context import Context
from pipeline.text import Document

Rows = tuple[str, pl.DataFrame]
"""A table's name, and rows for it from `store.schemas.rows_of`."""


class Splitting(NamedTuple):
    """For kinds with one item a line, whose long files are solved in pieces."""

    piece_bytes: int
    count_items: Callable[[str], int]


class Kind(NamedTuple):
    name: str
    version: int  # raise it when the same input would give other rows; those files are then solved again
    recognises: Callable[[Document], bool]  # broken files of this kind too, so that they are rejected
    read: Callable[[Document, Context], Any]  # one file to a record, or an InputError
    solve: Callable[[list[Any]], Iterator[Rows]]  # the records of a batch; yields often, to bound memory
    suffixes: tuple[str, ...] = ()  # a file with one of these that no kind recognises is a broken one of ours
    splitting: Splitting | None = None
