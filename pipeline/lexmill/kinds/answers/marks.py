"""What the markers of boards, racks and word searches share."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import polars as pl

from lexmill.kinds.kind import NextSnapshot
from lexmill.store.frames import of_items
from lexmill.store.schemas import ITEM, TABLES

UNKNOWN = "unknown_puzzle"

QUESTION = [*ITEM, "answer"]
"""An answer to a puzzle, whoever gave it. Here `source` and `item` are the puzzle's."""

FIGURES = r"(?:[\s,]+(?:for |scores |= ?)?\(?[-+]?\d+(?:\.\d+)?(?: ?(?:pts?|points?|%))?\)?){0,3}[.:!]?"
"""The pattern of the score, equity and chance of winning that may follow a move or a word."""


class Mark(NamedTuple):
    verdict: str
    score: int
    best_score: int | None
    reason: str | None = None
    move: str | None = None
    secret_score: int = 0


MARK = pl.Schema({name: TABLES["answers"][name] for name in Mark._fields})


def with_marks(questions: pl.DataFrame, marks: Iterable[Mark]) -> pl.DataFrame:
    return questions.select(QUESTION).hstack(pl.DataFrame(list(marks), MARK, orient="row"))


def puzzles_of(questions: pl.DataFrame, snapshot: NextSnapshot, table: str) -> pl.LazyFrame:
    """The rows of a table that the questions are about."""
    return of_items(snapshot.scan(table), questions)


class PuzzleVersion(NamedTuple):
    """What the marks of a file's puzzles depend on."""

    sha256: str | None
    fingerprint: str | None
    generated_grid: str | None  # a puzzle can be generated anew from the same file and settings


def puzzle_versions(
    files: pl.LazyFrame, puzzles: pl.LazyFrame, sources: Collection[str]
) -> dict[str, PuzzleVersion]:
    """Return the version of each of the sources that the table `files` has."""
    is_wanted = pl.col("source").is_in(pl.Series(list(sources), dtype=pl.String).implode())
    grids = puzzles.filter(is_wanted, "generated").select("source", "grid")
    rows = files.filter(is_wanted).select("source", "sha256", "fingerprint").join(grids, "source", "left")
    return {source: PuzzleVersion(*version) for source, *version in rows.collect().iter_rows()}
