"""The squares of a board file, however it is laid out."""

from collections.abc import Sequence
from typing import NamedTuple

from lexmill.support.errors import InputError

EMPTY = ""
EMPTY_MARKS = frozenset("-._·")


class Row(NamedTuple):
    line: int
    cells: list[str]


def is_empty(cell: str) -> bool:
    return not cell or cell in EMPTY_MARKS


def are_labels(cells: Sequence[str]) -> bool:
    """Of the columns, or of the rows: numbers, or letters from A."""
    labels = [cell.upper() for cell in cells if cell]
    letters = [chr(ord("A") + index) for index in range(len(labels))]
    return len(labels) > max(2, len(cells) - 3) and (
        labels == letters or all(label.isdecimal() and len(label) < 9 for label in labels)
    )


def solid_blocks(rows: Sequence[Sequence[str]]) -> int:
    """How many squares of three by three are all letters. Boards have hardly any."""
    letters = {(x, y) for y, cells in enumerate(rows) for x, cell in enumerate(cells) if not is_empty(cell)}
    return sum(all((x + n % 3, y + n // 3) in letters for n in range(9)) for x, y in letters)


def check_widths(rows: list[Row], width: int) -> None:
    for index, row in enumerate(rows, 1):
        if len(row.cells) != width:
            raise InputError(row.line, "board", f"row {index} has {len(row.cells)} squares; expected {width}")


def check_numbers(labels: list[tuple[int, int]]) -> None:
    """Each is a line and its row's number."""
    first = min(labels[0][1], 1) if labels else 1
    for expected, (line, number) in enumerate(labels, first):
        if number == first < expected:
            raise InputError(line, "board", "a second board starts here; a file holds one")
        if number != expected:
            raise InputError(line, "board", f"this row is numbered {number}; expected {expected}")
