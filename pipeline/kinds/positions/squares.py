"""The squares of a board file, however it is laid out."""

from collections.abc import Sequence
from typing import NamedTuple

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
        labels == letters or all(label.isdigit() for label in labels)
    )


def solid_blocks(rows: Sequence[Sequence[str]]) -> int:
    """How many squares of three by three are all letters. Boards have hardly any."""
    letters = {(x, y) for y, cells in enumerate(rows) for x, cell in enumerate(cells) if not is_empty(cell)}
    return sum(all((x + n % 3, y + n // 3) in letters for n in range(9)) for x, y in letters)
