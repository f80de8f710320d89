"""The rows of word searches."""

from collections.abc import Iterator

import polars as pl

from pipeline.kinds.kind import Kind, Rows
from pipeline.kinds.puzzles.recognise import is_puzzle
from pipeline.kinds.puzzles.request import is_request
from pipeline.kinds.puzzles.solved import Solved, read_and_generate, read_and_solve
from pipeline.store.schemas import rows_from, rows_of
from pipeline.wordsearch.export import Place, places

_WORD_ROWS = 200_000  # at a time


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
        "title": [record.puzzle.title for record in records],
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
    return rows_from("puzzle_words", ("source", "item", "secret", *Place._fields), rows)


PUZZLE = Kind("puzzle", 2, is_puzzle, read_and_solve, tabulate)
REQUEST = Kind("puzzle_request", 1, is_request, read_and_generate, tabulate)
