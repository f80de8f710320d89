"""A block is the rows of a grid, however they were written: their holes, their faults and their shape."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lexmill.support import limits
from lexmill.support.errors import InputError, counted, quoted
from lexmill.wordsearch.grid import HOLE, is_letter, upper

GRID_LINES_ADVICE = "--grid-lines says which lines are the grid"
_HOLE_MARKS = ".-_*#+·•■□█"
_TO_HOLES = str.maketrans(dict.fromkeys(_HOLE_MARKS, HOLE))


class Block(NamedTuple):
    """A slice of a file's lines. A broken one has a `fault`, which is raised only if the file is read."""

    start: int
    stop: int
    rows: list[str]
    fault: InputError | None = None
    doubt: str = ""
    is_spaced: bool = False
    held: int = 0  # how many of the words around it are in it

    @property
    def width(self) -> int:
        return max(map(len, self.rows))

    @property
    def is_tall(self) -> bool:
        return len(self.rows) > 1 and self.width > 1

    @property
    def area(self) -> int:
        return sum(map(len, self.rows))


def is_cell(mark: str) -> bool:
    return len(mark) == 1 and (is_letter(mark) or mark in _HOLE_MARKS)


def block_of(start: int, stop: int, table: Sequence[tuple[int, Sequence[str]]]) -> Block:
    """From the line number and the cells of each row."""
    texts = ("".join(cells) for _, cells in table)
    rows = [text if text.isalpha() else text.translate(_TO_HOLES) for text in texts]
    return Block(start, stop, rows, _fault(table))


def _fault(table: Sequence[tuple[int, Sequence[str]]]) -> InputError | None:
    width = Counter(len(cells) for _, cells in table).most_common(1)[0][0]
    if max(width, len(table)) > limits.GRID_SIDE:
        cause = f"the grid has more than {limits.GRID_SIDE:,} rows or columns"
        return InputError(table[0][0], "too-large", cause)
    for at, (number, cells) in enumerate(table, 1):
        for column, cell in enumerate("" if isinstance(cells, str) and cells.isalpha() else cells, 1):
            if not is_cell(cell):
                cause = f"cell {column} is {quoted(cell)}; expected one letter, or . for a hole"
                return InputError(number, "grid-cell", f"row {at} of the grid: {cause}")
        if len(cells) != width:
            cause = f"row {at} of the grid has {counted(len(cells), 'cell')}"
            return InputError(number, "grid-row", f"{cause}; expected {width}, like the others")
    return None


def are_two_grids(height: int, other_height: int, width: int) -> bool:
    """Rows on both sides of a gap are one grid, unless each part is tall enough to be a grid alone."""
    return min(height, other_height) >= max(3, 0.6 * width)


def has_grid_shape(rows: list[str]) -> bool:
    """Not small, thin or nearly empty, and with more letters than a table of grades or codes uses."""
    short, long = sorted((len(rows), max(map(len, rows))))
    cells = upper("".join(row[:200] for row in rows[:200]))
    is_varied = len(set(filter(is_letter, set(cells)))) >= min(10, len(cells) // 3)
    is_squarish = long <= 3 * short or len(rows[0]) > 100
    return short > 3 and is_squarish and is_varied and cells.count(HOLE) <= 0.7 * len(cells)


def is_solution(rows: list[str], puzzle: list[str]) -> bool:
    """Whether rows repeat a grid, perhaps with its unused letters blanked out or in the other case."""
    return len(rows) == len(puzzle) > 2 and all(
        all(letter in letters for letter in upper(row) if letter != HOLE)
        for row, letters in zip(rows, (iter(upper(row)) for row in puzzle), strict=True)
    )
