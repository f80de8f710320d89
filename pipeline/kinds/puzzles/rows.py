"""The rows of a grid, however they were written: their holes, their faults, and solved copies of them."""

from collections import Counter
from collections.abc import Sequence

from pipeline import limits
from pipeline.errors import InputError, counted, quoted
from pipeline.wordsearch.grid import HOLE, is_letter, upper

HOLE_MARKS = ".-_*#+·•■□█"
GRID_LINES_ADVICE = "--grid-lines says which lines are the grid"

_TO_HOLES = str.maketrans(dict.fromkeys(HOLE_MARKS, HOLE))


def with_holes(row: str) -> str:
    return row if row.isalpha() else row.translate(_TO_HOLES)


def bad_cell(number: int, cells: Sequence[str]) -> InputError | None:
    if isinstance(cells, str) and cells.isalpha():
        return None
    for column, cell in enumerate(cells, 1):
        if len(cell) != 1 or not (is_letter(cell) or cell in HOLE_MARKS):
            return InputError(
                number, "grid-cell", f"cell {column} is {quoted(cell)}; expected one letter, or . for a hole"
            )
    return None


def ragged(numbers: list[int], rows: list[str]) -> InputError | None:
    """The first row that is not as long as most. `numbers` are the rows' lines."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for at, (number, row) in enumerate(zip(numbers, rows, strict=True), 1):
        if len(row) != width:
            found = f"row {at} of the grid has {counted(len(row), 'cell')}"
            return InputError(number, "grid-row", f"{found}; expected {width}, like the others")
    return None


def first_fault(numbers: list[int], rows: list[str]) -> InputError | None:
    """A bad cell, or else a ragged row."""
    return next(filter(None, map(bad_cell, numbers, rows)), None) or ragged(numbers, rows)


def too_large(number: int | None) -> InputError:
    return InputError(number, "too-large", f"the grid has more than {limits.GRID_SIDE:,} rows or columns")


def is_solution(rows: list[str], puzzle: list[str]) -> bool:
    """Whether rows repeat a grid, perhaps with its unused letters blanked out or in the other case."""
    if len(rows) != len(puzzle) or len(rows) < 3:
        return False
    remaining = (iter(upper(row)) for row in puzzle)
    return all(
        all(letter in letters for letter in upper(with_holes(row)) if letter != HOLE)
        for row, letters in zip(rows, remaining, strict=True)
    )
