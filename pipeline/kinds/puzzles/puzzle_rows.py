"""Word searches to solve."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from pipeline.kinds.kind import Kind, Rows
from pipeline.kinds.puzzles.read import read_puzzles
from pipeline.kinds.puzzles.recognise import is_puzzle
from pipeline.settings.context import Context
from pipeline.store.schemas import rows_of
from pipeline.text import Document
from pipeline.wordsearch import finder
from pipeline.wordsearch.export import PLACE_COLUMNS, places

_WORD_ROWS = 200_000  # at a time


class Solved(NamedTuple):
    source: str
    item: int
    title: str | None
    solution: finder.Solution
    lexicon: str | None = None
    text: str | None = None  # of a generated puzzle
    secret: frozenset[str] = frozenset()


def read(document: Document, context: Context) -> list[Solved]:
    """The search is done here, because one that passes its bounds is the fault of this file alone."""
    options = context.search()
    records = []
    for item, puzzle in enumerate(read_puzzles(document, options, context.warn)):
        if puzzle.entries:
            solution, lexicon = finder.solve(puzzle.grid, puzzle.entries, options, context.warn), None
        else:
            wordlist = context.wordlist()
            solution = finder.solve_with_wordlist(puzzle.grid, wordlist, options, context.warn)
            lexicon = wordlist.name
        records.append(Solved(document.name, item, puzzle.title, solution, lexicon))
    return records


def tabulate(files: list[list[Solved]]) -> Iterator[Rows]:
    waiting: list[Solved] = []
    rows = 0
    for record in (record for records in files for record in records):
        waiting.append(record)
        rows += len(record.solution.occurrences)
        if rows >= _WORD_ROWS:
            yield from _tables(waiting)
            waiting, rows = [], 0
    if waiting:
        yield from _tables(waiting)


def _tables(records: list[Solved]) -> Iterator[Rows]:
    grids = [record.solution.grid for record in records]
    columns = {
        "source": [record.source for record in records],
        "item": [record.item for record in records],
        "width": [grid.width for grid in grids],
        "height": [grid.height for grid in grids],
        "grid": ["\n".join(grid.rows) for grid in grids],
        "generated": [record.text is not None for record in records],
        "title": [record.title for record in records],
        "leftover": [record.solution.leftover() for record in records],
        "lexicon": [record.lexicon for record in records],
        "text": [record.text for record in records],
    }
    yield "puzzles", rows_of("puzzles", columns)
    yield "puzzle_words", _word_rows(records)


def _word_rows(records: list[Solved]) -> pl.DataFrame:
    rows = [
        (record.source, record.item, place[0] in record.secret, *place)
        for record in records
        for place in places(record.solution)
    ]
    names = ("source", "item", "secret", *PLACE_COLUMNS)
    return rows_of("puzzle_words", {name: [row[at] for row in rows] for at, name in enumerate(names)})


KIND = Kind("puzzle", 2, is_puzzle, read, tabulate)
