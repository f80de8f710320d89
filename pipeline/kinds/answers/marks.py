"""What the markers of boards, racks and word searches share."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from pipeline.kinds.kind import NextSnapshot
from pipeline.store.frames import of_items
from pipeline.store.schemas import ITEM, TABLES

QUESTION = [*ITEM, "answer"]
"""An answer to a puzzle, whoever gave it. Here `source` and `item` are the puzzle's."""


class Mark(NamedTuple):
    verdict: str
    score: int
    best_score: int | None
    reason: str | None = None
    move: str | None = None


MARK = pl.Schema({name: TABLES["answers"][name] for name in Mark._fields})


def with_marks(questions: pl.DataFrame, marks: Iterable[Mark]) -> pl.DataFrame:
    return questions.select(QUESTION).hstack(pl.DataFrame(list(marks), MARK, orient="row"))


def puzzles_of(questions: pl.DataFrame, snapshot: NextSnapshot, table: str) -> pl.LazyFrame:
    """The rows of a table that the questions are about."""
    return of_items(snapshot.scan(table), questions)
