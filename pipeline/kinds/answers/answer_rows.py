"""The kind of answer sheets."""

from collections.abc import Iterator

import polars as pl

from pipeline import limits
from pipeline.kinds.answers.marking import mark_sheets
from pipeline.kinds.answers.sheet import is_sheet, read_sheet
from pipeline.kinds.kind import Kind, Rows
from pipeline.settings.context import Context
from pipeline.store.schemas import rows_of
from pipeline.text import Document


def _read(document: Document, context: Context) -> pl.DataFrame:
    return rows_of("answers", read_sheet(document, context.warn), source=document.name)


def _tabulate(sheets: list[pl.DataFrame]) -> Iterator[Rows]:
    return (("answers", rows) for rows in sheets)


SHEET = Kind("answers", 3, is_sheet, _read, _tabulate, across=mark_sheets, most_bytes=limits.SHEET_BYTES)
