"""Recognise and parse a board file, which holds the rows of one board and then the rack."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lexmill.kinds.positions.board_layouts import (
    EMPTY,
    EMPTY_MARKS,
    BoardRow,
    Drawing,
    check_row_numbers,
    check_widths,
    count_solid_blocks,
    find_drawing,
    is_empty,
    is_sparse,
    read_marked_rows,
    split_cells,
    without_row_label,
)
from lexmill.scrabble.notation import RACK_LABEL, written_tiles
from lexmill.scrabble.rules import USUAL_SIDE
from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import Document, is_comment, plain_punctuation

_RULE = re.compile(r"\s*(?:\+[-+=]*|=+|```\w*|[\u2500-\u257f]+)\s*")
# How many hyphens an editor's en dash and em dash may stand for, the likeliest first.
_DASH_WIDTHS = ((2, 2), (1, 1), (2, 3), (1, 2))
_WORD_LIST = re.compile(r"\b(?:contains|words?|find)\b|[^\W\d_]{3}, ?[^\W\d_]{3}", re.I)
_TRAILING_COMMENT = re.compile(r"(?<=\S) +# *[^\W\d_]{2}.*")  # a lone # may be a hole in a word search
_MOST_LINES = 200


class BoardFile(NamedTuple):
    rows: list[BoardRow]  # tiles, in lower case if blank, or EMPTY
    rack: str
    rack_line: int
    premiums: Sequence[tuple[int, int]] = ()  # the squares marked as such


def is_board(document: Document) -> bool:
    drawing = find_drawing(document.head)
    return (drawing is not None and _is_drawn_board(drawing)) or _is_marked_board(document)


def _is_drawn_board(drawing: Drawing) -> bool:
    """Tell a Scrabble board from tables of ticks and other games' boards, which lack letters or a rack."""
    grid = [row.cells for row in drawing.rows]
    tiles = [cell.strip("[]") for cells in grid for cell in cells if cell]
    letters = [tile for tile in tiles if len(tile) < 4 and tile.replace("·", "").isalpha()]
    squares, widths = sum(map(len, grid)), Counter(map(len, grid))
    if len(letters) < 0.9 * len(tiles) or len(tiles) > 0.65 * squares or len(drawing.around) > 3 * len(grid):
        return False
    if drawing.rack or any(_has_rack_label(text) for _, text in drawing.around):
        return True
    if count_solid_blocks(grid) > 5 or any(_WORD_LIST.search(text) for _, text in drawing.around):
        return False
    width, variety = widths.most_common(1)[0][0], len(set(letters))
    if drawing.premiums or (width >= USUAL_SIDE and variety > 3):
        return width >= USUAL_SIDE and len(grid) >= width - 1
    below = [text for number, text in drawing.around if number > drawing.rows[-1].line]
    return len(below) == 1 and bool(written_tiles(below[0])) and width == len(grid) and variety != 1


def _is_marked_board(document: Document) -> bool:
    """Return whether the text is mainly a grid of mostly empty squares, with little but a rack below it."""
    lines = [text for _, text in _content_lines(document.head, _DASH_WIDTHS[0])[:_MOST_LINES]]
    rows = [split_cells(without_row_label(text)) for text in lines]
    sparse = [index for index, cells in enumerate(rows) if is_sparse(cells)]
    if len(sparse) < max(3, 0.4 * len(lines)):
        return False
    grid, below = rows[sparse[0] : sparse[-1] + 1], lines[sparse[-1] + 1 :]
    if sum(len(cells) > 2 and max(map(len, cells)) < 5 for cells in grid) < 0.8 * len(grid):
        return False  # prose with underlined headings
    if any(map(_has_rack_label, lines)):
        return True
    squares = [cell for cells in grid for cell in cells]
    empty_share = sum(map(is_empty, squares)) / len(squares)
    has_rack = bool(below) and written_tiles(below[-1]) is not None
    is_shaped_puzzle = count_solid_blocks(grid) > 5 or any(map(_WORD_LIST.search, below))
    return empty_share > (0.35 if has_rack else 0.6) and len(below) < 3 and not is_shaped_puzzle


def read_board(document: Document, warn: Warn) -> BoardFile:
    if document.text.count("\n") > 100 * _MOST_LINES or len(document.text) > 1000 * _MOST_LINES:
        raise InputError(None, "board-size", "far too long for a board and a rack")
    drawing = find_drawing(document.text)
    board = _read_drawn(drawing) if drawing else _read_marked(document.text)
    first, width, height = board.rows[0], len(board.rows[0].cells), len(board.rows)
    letters = "".join(cell for row in board.rows for cell in row.cells)
    is_mixed = letters not in (letters.upper(), letters.lower())
    shows_blanks = is_mixed and drawing is not None and drawing.shows_blanks
    if is_mixed and not shows_blanks:
        warn(first.line, "mixed-case", "letter case means nothing in a board file; to mark blanks, use CGP")
    if height != width:
        warn(first.line, "board-shape", f"the board is {width}x{height}; is a row missing or extra?")
    rows = [BoardRow(row.line, [_tile_of(cell, shows_blanks) for cell in row.cells]) for row in board.rows]
    return board._replace(rows=rows)


def _read_drawn(drawing: Drawing) -> BoardFile:
    """Check a drawing's rows, and find its rack beside the board or below it."""
    if drawing.labels and drawing.labels[0].isdecimal():
        labelled = zip(drawing.rows, drawing.labels, strict=True)
        check_row_numbers([(row.line, int(label)) for row, label in labelled])
    check_widths(drawing.rows, Counter(len(row.cells) for row in drawing.rows).most_common(1)[0][0])
    around = [line for line in drawing.around if _is_content(line[1], " ")]
    if drawing.rack and not any(_has_rack_label(text) for _, text in around):
        rack_line, rack = drawing.rack
    elif any(number > drawing.rows[-1].line or _has_rack_label(text) for number, text in around):
        rack_line, rack = _find_rack([(number, _TRAILING_COMMENT.sub("", text)) for number, text in around])
    else:
        cause = "expected the rack below the board, as 'Rack: AEINRST'"
        raise InputError(drawing.rows[-1].line, "rack", cause)
    return BoardFile(drawing.rows, rack, rack_line, drawing.premiums)


def _read_marked(text: str) -> BoardFile:
    """Parse a marked board. If an editor joined hyphens into dashes, take the reading nearest to a square."""
    boards, errors = [], []
    for widths in _DASH_WIDTHS if re.search("[–—]", text) else _DASH_WIDTHS[:1]:
        try:
            boards.append(_read_rows_and_rack(_content_lines(text, widths)))
        except InputError as error:
            errors.append(error)
    if not boards:
        raise errors[0]
    return min(boards, key=lambda board: abs(len(board.rows) - len(board.rows[0].cells)))


def _content_lines(text: str, dash_widths: tuple[int, int]) -> list[tuple[int, str]]:
    """Return the numbered lines but for blank ones, comments and rules. Outer tabs stay, as squares."""
    text = text.replace("–", "-" * dash_widths[0]).replace("—", "-" * dash_widths[1]).replace("…", "...")
    lines = enumerate(_TRAILING_COMMENT.sub("", plain_punctuation(text)).split("\n"), 1)
    has_marks = sum(map(text.count, EMPTY_MARKS)) > 8
    padding = ' \t,;"' if has_marks else " "
    margin = padding.rstrip('"')
    return [(number, line.strip(margin)) for number, line in lines if _is_content(line, padding)]


def _is_content(line: str, padding: str) -> bool:
    return bool(line.strip(padding)) and not is_comment(line.lstrip(' "')) and not _RULE.fullmatch(line)


def _read_rows_and_rack(lines: list[tuple[int, str]]) -> BoardFile:
    if len(lines) < 2:
        raise InputError(lines[0][0] if lines else None, "board", "expected the rows of a board, then a rack")
    rack_line, rack = _find_rack(lines)
    return BoardFile(read_marked_rows([line for line in lines if line[0] != rack_line]), rack, rack_line)


def _has_rack_label(line: str) -> bool:
    return RACK_LABEL.match(line.replace("**", "").strip(' "')) is not None


def _find_rack(lines: list[tuple[int, str]]) -> tuple[int, str]:
    """Return the line number and the tiles of the rack: the line with a rack's label, or else the last."""
    labelled = [line for line in lines if _has_rack_label(line[1])]
    if len(labelled) > 1:
        raise InputError(labelled[1][0], "rack", f"a second rack; the first is on line {labelled[0][0]}")
    rack_line, rack_text = (labelled or lines)[-1]
    rack = written_tiles(re.sub(r"\*\*(?=\w)(.*?)\*\*|`", r"\1", rack_text))  # less Markdown's emphasis
    if not rack or (not labelled and re.search(r"[-.]|___", rack)):
        raise InputError(rack_line, "rack", f"expected the rack on the last line, found {quoted(rack_text)}")
    return rack_line, rack


def _tile_of(cell: str, shows_blanks: bool) -> str:
    """Return a cell's tile without brackets, or EMPTY. Lower case is kept only where it marks a blank."""
    tile = EMPTY if cell in EMPTY_MARKS else cell.strip("[]") or cell
    return tile if shows_blanks else tile.upper()
