"""Board files: rows of squares, then the rack."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.errors import InputError, Warn, quoted
from pipeline.scrabble.racks import LABEL, written_tiles
from pipeline.text import Document, is_comment, plain_punctuation

EMPTY = ""
_EMPTY_MARKS = frozenset("-._·")
_PACKED_CELL = re.compile(r"\[[^\[\]]{1,8}\]|.")
_ROW_LABEL = re.compile(r"\s*\"?(\d{1,2})\"?[.:)]?(?:[ ]+|[\t,;|])|\s*(\d{1,2})(?=[^\d\s,;|])")
_RULE = re.compile(r"\s*(?:\+[-+=]*|=+|```\w*|[\u2500-\u257f]+)\s*")
# What an en and an em dash may stand for, the likeliest first.
_DASH_WIDTHS = ((2, 2), (1, 1), (2, 3), (1, 2))
_WORD_LIST = re.compile(r"\b(?:contains|words?|find)\b|[^\W\d_]{3}, ?[^\W\d_]{3}", re.I)
_TRAILING_COMMENT = re.compile(r"(?<=\S) +# *[^\W\d_]{2}.*")  # a lone # may be a hole in a word search
_MOST_LINES = 200


class Row(NamedTuple):
    line: int
    cells: list[str]


class BoardFile(NamedTuple):
    rows: list[Row]  # upper-case letters, or EMPTY
    rack: str
    rack_line: int


def is_board(document: Document) -> bool:
    """Mostly a grid of mostly empty squares, with little but a rack below it."""
    lines = [text for _, text in _content(document.head, _DASH_WIDTHS[0])[:_MOST_LINES]]
    rows = [_cells(_unlabelled(text)) for text in lines]
    sparse = [index for index, cells in enumerate(rows) if _is_sparse(cells)]
    if len(sparse) < max(3, 0.4 * len(lines)):
        return False
    grid, below = rows[sparse[0] : sparse[-1] + 1], lines[sparse[-1] + 1 :]
    if sum(len(cells) > 2 and max(map(len, cells)) < 5 for cells in grid) < 0.8 * len(grid):
        return False  # prose with underlined headings
    if any(LABEL.match(text.strip(' "')) for text in lines):
        return True
    squares = [cell for cells in grid for cell in cells]
    empty_share = sum(map(_is_empty, squares)) / len(squares)
    has_rack = bool(below) and written_tiles(below[-1]) is not None
    is_shaped_puzzle = _solid_blocks(grid) > 5 or any(map(_WORD_LIST.search, below))
    return empty_share > (0.35 if has_rack else 0.6) and len(below) < 3 and not is_shaped_puzzle


def read_board(document: Document, warn: Warn) -> BoardFile:
    if document.text.count("\n") > 100 * _MOST_LINES or len(document.text) > 1000 * _MOST_LINES:
        raise InputError(None, "board-size", "far too long for a board and a rack")
    boards, errors = [], []
    for widths in _DASH_WIDTHS if re.search("[–—]", document.text) else _DASH_WIDTHS[:1]:
        try:
            boards.append(_read(_content(document.text, widths)))
        except InputError as error:
            errors.append(error)
    if not boards:
        raise errors[0]
    rows, rack, rack_line = min(boards, key=lambda board: abs(len(board.rows) - len(board.rows[0].cells)))
    letters = "".join(cell for row in rows for cell in row.cells)
    if letters not in (letters.upper(), letters.lower()):
        warn(rows[0].line, "mixed-case", "letter case means nothing in a board file; to mark blanks, use CGP")
    if len(rows) != len(rows[0].cells):
        warn(
            rows[0].line,
            "board-shape",
            f"the board is {len(rows[0].cells)}x{len(rows)}; is a row missing or extra?",
        )
    return BoardFile([Row(row.line, [_square(cell) for cell in row.cells]) for row in rows], rack, rack_line)


def _content(text: str, dash_widths: tuple[int, int]) -> list[tuple[int, str]]:
    """Lines keep their leading and trailing tabs, which may be empty squares."""
    text = text.replace("–", "-" * dash_widths[0]).replace("—", "-" * dash_widths[1]).replace("…", "...")
    lines = enumerate(_TRAILING_COMMENT.sub("", plain_punctuation(text)).split("\n"), 1)
    has_marks = sum(map(text.count, _EMPTY_MARKS)) > 8
    nothing = ' \t,;"' if has_marks else " "
    return [
        (number, line.strip(" \t,;") if has_marks else line.strip(" "))
        for number, line in lines
        if line.strip(nothing) and not is_comment(line.lstrip(' "')) and not _RULE.fullmatch(line)
    ]


def _read(lines: list[tuple[int, str]]) -> BoardFile:
    if len(lines) < 2:
        raise InputError(lines[0][0] if lines else None, "board", "expected the rows of a board, then a rack")
    labelled = [line for line in lines if LABEL.match(line[1].strip(' "'))]
    if len(labelled) > 1:
        raise InputError(labelled[1][0], "rack", f"a second rack; the first is on line {labelled[0][0]}")
    rack_line, rack_text = (labelled or lines)[-1]
    rack = written_tiles(rack_text)
    if not rack or (not labelled and re.search(r"[-.]|___", rack)):
        raise InputError(rack_line, "rack", f"expected the rack on the last line, found {quoted(rack_text)}")
    return BoardFile(_grid([line for line in lines if line[0] != rack_line]), rack, rack_line)


def _grid(lines: list[tuple[int, str]]) -> list[Row]:
    if sum(bool(_ROW_LABEL.match(text)) for _, text in lines) > len(lines) / 2:
        lines = _numbered_rows(lines)
    rows = [Row(number, _cells(text)) for number, text in lines]
    rows = [row for row in rows if not _is_column_labels(row.cells)]
    widths = Counter(len(row.cells) for row in rows if _is_sparse(row.cells))
    if not widths:
        raise InputError(
            lines[0][0] if lines else None, "board", "expected rows of letters, with - for an empty square"
        )
    width = widths.most_common(1)[0][0]
    first = next(i for i, row in enumerate(rows) if _is_sparse(row.cells) or _is_full_row(row.cells, width))
    if len(rows) - first > width and _are_title(rows[first:-width], has_title=first > 0):
        first = len(rows) - width
    rows = rows[first:]
    if len(rows) > 2 and _is_column_labels([row.cells[0] for row in rows if row.cells]):
        rows, width = [Row(row.line, row.cells[1:]) for row in rows], width - 1
    for index, row in enumerate(rows, 1):
        if len(row.cells) != width:
            raise InputError(row.line, "board", f"row {index} has {len(row.cells)} squares; expected {width}")
    return rows


def _are_title(extra_rows: list[Row], has_title: bool) -> bool:
    """Rows above a square board may be a title of just its width, or a line under a title."""
    is_word = not any(map(_is_empty, extra_rows[0].cells))
    is_line = [all(map(_is_empty, row.cells)) for row in extra_rows]
    return len(extra_rows) < 3 and all(is_line[1:]) and (is_word or (has_title and is_line[0]))


def _numbered_rows(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The rows without their numbers, which must count up by one."""
    rows: list[tuple[int, str]] = []
    previous = None
    for number, text in lines:
        if (label := _ROW_LABEL.match(text)) and not _is_column_labels(_cells(text)):
            row = int(label[1] or label[2])
            if row not in ((0, 1) if previous is None else (previous + 1,)):
                raise InputError(
                    number, "board", f"this row is numbered {row}; expected {(previous or 0) + 1}"
                )
            rows.append((number, _unlabelled(text)))
            previous = row
    return rows


def _unlabelled(text: str) -> str:
    if label := _ROW_LABEL.match(text):
        return text[label.end() :].removesuffix(label[1] or label[2]).removesuffix(" ")
    return text


def _cells(text: str) -> list[str]:
    text = re.sub("[|│┃]", " ", text)
    for separator in "\t,;":
        if text.count(separator) > 1:
            return [cell.strip(' "') for cell in text.split(separator)]
    tokens = text.strip(' "').split()
    return _PACKED_CELL.findall(tokens[0]) if len(tokens) == 1 else tokens


def _square(cell: str) -> str:
    return EMPTY if cell in _EMPTY_MARKS else cell.strip("[]").upper() or cell


def _is_empty(cell: str) -> bool:
    return not cell or cell in _EMPTY_MARKS


def _is_sparse(cells: Sequence[str]) -> bool:
    odd = sum(len(cell) > 4 or not (_is_empty(cell) or cell.strip("[]").isalpha()) for cell in cells)
    is_padded_title = odd > 0 and not _EMPTY_MARKS.intersection(cells)
    return (
        4 * sum(map(_is_empty, cells)) >= len(cells) > 2
        and odd <= 1 + len(cells) // 8
        and not is_padded_title
    )


def _solid_blocks(rows: Sequence[Sequence[str]]) -> int:
    """How many squares of three by three are all letters. Boards have hardly any."""
    letters = {(x, y) for y, cells in enumerate(rows) for x, cell in enumerate(cells) if not _is_empty(cell)}
    return sum(all((x + n % 3, y + n // 3) in letters for n in range(9)) for x, y in letters)


def _is_full_row(cells: Sequence[str], width: int) -> bool:
    return len(cells) == width and all(len(cell) < 5 for cell in cells)


def _is_column_labels(cells: Sequence[str]) -> bool:
    labels = [cell.upper() for cell in cells if cell]
    letters = [chr(ord("A") + index) for index in range(len(labels))]
    return len(labels) > max(2, len(cells) - 3) and (
        labels == letters or all(label.isdigit() for label in labels)
    )
