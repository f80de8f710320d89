"""The rows of a board in which every empty square has a mark, or a cell of its own."""

import re
from collections import Counter
from collections.abc import Sequence

from lexmill.kinds.positions.squares import (
    EMPTY_MARKS,
    Row,
    are_labels,
    check_numbers,
    check_widths,
    is_empty,
)
from lexmill.support.errors import InputError

_PACKED_CELL = re.compile(r"\[[^\[\]]{1,8}\]|.")
_ROW_LABEL = re.compile(r"\s*\"?(\d{1,2})\"?[.:)]?(?:[ ]+|[\t,;|])|\s*(\d{1,2})(?=[^\d\s,;|])")


def marked_grid(lines: list[tuple[int, str]]) -> list[Row]:
    if sum(bool(_ROW_LABEL.match(text)) for _, text in lines) > len(lines) / 2:
        lines = _numbered_rows(lines)
    rows = [Row(number, cells_of(text)) for number, text in lines]
    rows = [row for row in rows if not are_labels(row.cells)]
    widths = Counter(len(row.cells) for row in rows if is_sparse(row.cells))
    if not widths:
        raise InputError(
            lines[0][0] if lines else None, "board", "expected rows of letters, with - for an empty square"
        )
    width = widths.most_common(1)[0][0]
    first = next(i for i, row in enumerate(rows) if is_sparse(row.cells) or _is_full_row(row.cells, width))
    if len(rows) - first > width and _are_title(rows[first:-width], has_title=first > 0):
        first = len(rows) - width
    rows = rows[first:]
    if len(rows) > 2 and are_labels([row.cells[0] for row in rows if row.cells]):
        rows, width = [Row(row.line, row.cells[1:]) for row in rows], width - 1
    check_widths(rows, width)
    return rows


def _are_title(extra_rows: list[Row], has_title: bool) -> bool:
    """Rows above a square board may be a title of just its width, or a line under a title."""
    is_word = not any(map(is_empty, extra_rows[0].cells))
    is_line = [all(map(is_empty, row.cells)) for row in extra_rows]
    return len(extra_rows) < 3 and all(is_line[1:]) and (is_word or (has_title and is_line[0]))


def _numbered_rows(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The rows without their numbers, which must count up by one."""
    found = (
        (number, text, _ROW_LABEL.match(text)) for number, text in lines if not are_labels(cells_of(text))
    )
    rows = [(number, text, int(label[1] or label[2])) for number, text, label in found if label]
    check_numbers([(number, label) for number, _, label in rows])
    return [(number, unlabelled(text)) for number, text, _ in rows]


def unlabelled(text: str) -> str:
    if label := _ROW_LABEL.match(text):
        return text[label.end() :].removesuffix(label[1] or label[2]).removesuffix(" ")
    return text


def cells_of(text: str) -> list[str]:
    text = re.sub("[|│┃]", " ", text)
    for separator in "\t,;":
        if text.count(separator) > 1:
            return [cell.strip(' "') for cell in text.split(separator)]
    tokens = text.strip(' "').split()
    return _PACKED_CELL.findall(tokens[0]) if len(tokens) == 1 else tokens


def is_sparse(cells: Sequence[str]) -> bool:
    odd = sum(len(cell) > 4 or not (is_empty(cell) or cell.strip("[]").isalpha()) for cell in cells)
    is_padded_title = odd > 0 and not EMPTY_MARKS.intersection(cells)
    return (
        4 * sum(map(is_empty, cells)) >= len(cells) > 2 and odd <= 1 + len(cells) // 8 and not is_padded_title
    )


def _is_full_row(cells: Sequence[str], width: int) -> bool:
    return len(cells) == width and all(len(cell) < 5 for cell in cells)
