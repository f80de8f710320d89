"""The kind of answer sheets."""

from collections.abc import Iterator

import polars as pl

from lexmill.kinds.answers.marking import mark_sheets
from lexmill.kinds.answers.sheet import is_sheet, read_sheet
from lexmill.kinds.kind import Kind, Rows
from lexmill.settings.context import Context
from lexmill.store.schemas import rows_of
from lexmill.support import limits
from lexmill.support.text import Document


def _read(document: Document, context: Context) -> pl.DataFrame:
    return rows_of("answers", read_sheet(document, context.warn), source=document.name)


def _tabulate(sheets: list[pl.DataFrame]) -> Iterator[Rows]:
    return (("answers", rows) for rows in sheets)


SHEET = Kind("answers", 3, is_sheet, _read, _tabulate, across=mark_sheets, most_bytes=limits.SHEET_BYTES)
