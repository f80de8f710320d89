"""The rows of word searches."""

from collections.abc import Iterator

import polars as pl

from lexmill.kinds.kind import Across, Kind, NextSnapshot, Rows
from lexmill.kinds.wordsearch.recognise import is_puzzle
from lexmill.kinds.wordsearch.request import is_request
from lexmill.kinds.wordsearch.solved import Solved, read_and_proofread, read_request_file
from lexmill.store.schemas import ITEM, problem_rows, rows_from, rows_of
from lexmill.support.errors import quoted
from lexmill.wordsearch.difficulty import difficulty_of
from lexmill.wordsearch.export import Place, places
from lexmill.wordsearch.frozen import FrozenPuzzle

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


def _tabulate_requests(files: list[list[Solved] | FrozenPuzzle]) -> Iterator[Rows]:
    yield from tabulate([each for each in files if not isinstance(each, FrozenPuzzle)])
    for frozen in (each for each in files if isinstance(each, FrozenPuzzle)):
        for table, rows in (("puzzles", [frozen.puzzle]), ("puzzle_words", frozen.words)):
            yield (
                table,
                rows_of(table, {name: [row[name] for row in rows] for name in rows[0]}, source=frozen.source),
            )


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
        "difficulty": [difficulty_of(record.solution, record.directions) for record in records],
        "message": [record.message for record in records],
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


def _same_grids(snapshot: NextSnapshot) -> Across:
    """Each copy of a grid but the first, in the order of their paths."""
    grids = snapshot.scan("puzzles").select(*ITEM, "grid").collect()
    copies = grids.filter(pl.col("grid").is_duplicated()).sort(ITEM)
    copies = copies.with_columns(pl.col(ITEM).first().over("grid").name.prefix("first_"))
    warnings = (
        (
            source,
            None,
            "warning",
            "same-grid",
            f"puzzle {n + 1} has the grid of puzzle {m + 1} of {quoted(first, 200)}",
        )
        for source, n, first, m in copies.filter(~pl.col("grid").is_first_distinct()).drop("grid").iter_rows()
    )
    return Across(snapshot.segments, ("same-grid",), problem_rows(warnings))


PUZZLE = Kind("puzzle", 4, is_puzzle, read_and_proofread, tabulate, across=_same_grids)
REQUEST = Kind("puzzle_request", 3, is_request, read_request_file, _tabulate_requests)
