"""The rows of word searches."""

from collections.abc import Iterator

import polars as pl

from lexmill.kinds.wordsearch.solved import SolvedPuzzle
from lexmill.kinds.wordsearch.tables import PUZZLE_WORDS, PUZZLES
from lexmill.tables.table import Rows
from lexmill.wordsearch.difficulty import difficulty_of
from lexmill.wordsearch.export import Place, places
from lexmill.wordsearch.frozen import FrozenPuzzle

_WORD_ROWS = 200_000  # at a time


def tabulate(files: list[list[SolvedPuzzle]]) -> Iterator[Rows]:
    waiting: list[SolvedPuzzle] = []
    rows = 0
    for record in (record for records in files for record in records):
        waiting.append(record)
        rows += len(record.solution.occurrences)
        if rows >= _WORD_ROWS:
            yield from _tables(waiting)
            waiting, rows = [], 0
    if waiting:
        yield from _tables(waiting)


def tabulate_requests(files: list[list[SolvedPuzzle] | FrozenPuzzle]) -> Iterator[Rows]:
    yield from tabulate([each for each in files if not isinstance(each, FrozenPuzzle)])
    for frozen in (each for each in files if isinstance(each, FrozenPuzzle)):
        for table, rows in ((PUZZLES, [frozen.puzzle]), (PUZZLE_WORDS, frozen.words)):
            columns = {name: [row[name] for row in rows] for name in rows[0]}
            yield table, table.rows(columns, source=frozen.source)


def _tables(records: list[SolvedPuzzle]) -> Iterator[Rows]:
    grids = [record.solution.grid for record in records]
    columns = {
        "source": [record.source for record in records],
        "item": [record.item for record in records],
        "width": [grid.width for grid in grids],
        "height": [grid.height for grid in grids],
        "grid": ["\n".join(grid.rows) for grid in grids],
        "generated": [record.text is not None for record in records],
        "title": [record.puzzle.title for record in records],
        "leftover": [record.solution.leftover() for record in records],
        "lexicon": [record.lexicon for record in records],
        "text": [record.text for record in records],
        "difficulty": [difficulty_of(record.solution, record.directions) for record in records],
        "message": [record.message for record in records],
    }
    yield PUZZLES, PUZZLES.rows(columns)
    yield PUZZLE_WORDS, _word_rows(records)


def _word_rows(records: list[SolvedPuzzle]) -> pl.DataFrame:
    rows = [
        (record.source, record.item, place[0] in record.secret, *place)
        for record in records
        for place in places(record.solution)
    ]
    return PUZZLE_WORDS.rows_from(("source", "item", "secret", *Place._fields), rows)
