"""The kind of answer sheets."""

from collections.abc import Iterator

import polars as pl

from lexmill.kinds.answers.changes import changed_marks
from lexmill.kinds.answers.leaderboards import folder_solvers, puzzle_results, solvers
from lexmill.kinds.answers.marking import mark_sheets
from lexmill.kinds.answers.points import link_answers
from lexmill.kinds.answers.sheet import is_sheet, read_sheet
from lexmill.kinds.answers.tables import ANSWERS
from lexmill.kinds.kind import Hooks, Kind
from lexmill.settings.context import Context
from lexmill.support import limits
from lexmill.support.text import Document
from lexmill.tables.table import Rows


def _read(document: Document, context: Context) -> pl.DataFrame:
    return ANSWERS.rows(read_sheet(document, context.warn), source=document.name)


def _tabulate(sheets: list[pl.DataFrame]) -> Iterator[Rows]:
    return ((ANSWERS, rows) for rows in sheets)


SHEET = Kind(
    "answers",
    3,
    is_sheet,
    _read,
    _tabulate,
    tables=[ANSWERS],
    most_bytes=limits.SHEET_BYTES,
    leaderboards=[solvers, folder_solvers, puzzle_results],
    hooks=Hooks(across_files=mark_sheets, link=link_answers, summary=changed_marks),
)
