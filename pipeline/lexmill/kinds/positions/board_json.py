"""Recognise and parse positions in JSON: objects with a board and a rack, alone or within other data."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from lexmill.kinds.positions.board_file import BoardFile
from lexmill.kinds.positions.board_layouts import (
    EMPTY,
    BoardRow,
    check_widths,
    count_solid_blocks,
    split_cells,
    without_marks,
)
from lexmill.kinds.positions.board_lines import rack_on
from lexmill.scrabble.rules import USUAL_SIDE
from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, ignore_warning, quoted
from lexmill.support.text import Document, normalise_text, parse_json, storable

# Keys are compared in lower case, and without spaces, hyphens and underscores.
_BOARD_KEYS = ("board", "boardstate", "grid")
_RACK_KEYS = ("rack", "playerrack", "hand", "tray", "tiles", "letters")
_LETTER_KEYS = ("letter", "char", "tile")
_BLANK_KEYS = ("isblank", "blank", "wildcard", "iswildcard")
_BOARD_KEY = re.compile(r"""["“](?:board(?:[ _-]?state)?|grid)["”]\s*:""", re.I)
_RACK_KEY = re.compile(r"""["“](?:(?:player[ _-]?)?rack|hand|tray|tiles|letters)["”]\s*:""", re.I)
_PLAIN_RACK = re.compile(r"""["“]rack["”]\s*:""", re.I)
_START = re.compile(r"""[\s\[]*\{\s*["“]""")
_TILES = re.compile(r"(?:[^\W\d]|[?·\[\]]){1,30}")
_DEPTH = 4

Fields = dict[str, Any]


class JsonPosition(NamedTuple):
    line: int
    fields: Fields


def is_json(document: Document) -> bool:
    return bool(_START.match(document.head))


def is_json_board(document: Document) -> bool:
    """Return whether JSON holds a position. Broken JSON does if it has keys for a board and a `rack`."""
    if not (_RACK_KEY.search(document.text) and _BOARD_KEY.search(document.text)):
        return False
    try:
        return any(map(_is_position, find_positions(document)[:20]))
    except InputError as error:
        return error.code == "json" and bool(_PLAIN_RACK.search(document.text))


def _is_position(position: JsonPosition) -> bool:
    """Tell a position, even a broken one, from word searches and from the boards of other games."""
    has_rack_key, has_tiles = "rack" in position.fields, False
    with suppress(InputError):
        has_tiles = bool(_TILES.fullmatch(_read_rack(position)))
    try:
        grid = [row.cells for row in _read_squares(position, ignore_warning).rows]
    except InputError:
        return has_rack_key and has_tiles and isinstance(position.fields.get("board"), list)
    tiles = [cell for cells in grid for cell in cells if cell]
    are_letters = sum(len(tile) < 4 and tile[0].isalpha() for tile in tiles) >= 0.9 * len(tiles)
    is_sparse = len(tiles) < 0.65 * sum(map(len, grid)) and count_solid_blocks(grid) <= 5
    return are_letters and is_sparse and has_rack_key + has_tiles + bool(tiles) > 1


def find_positions(document: Document) -> list[JsonPosition]:
    """Return each object that has a board, with the line of that key."""
    data = parse_json(document.text, lambda pairs: {re.sub("[ _-]", "", k.lower()): v for k, v in pairs})
    if not (found := list(_objects_with_board(data, _DEPTH))):
        raise InputError(None, "board", 'expected an object with a "board" and a "rack"')
    lines, line, offset = [], document.first_line, 0
    for key in _BOARD_KEY.finditer(document.text):
        line, offset = line + document.text.count("\n", offset, key.start()), key.start()
        lines.append(line)
    if len(lines) != len(found):  # the parser gives no lines, and now the keys cannot tell them
        lines = [document.first_line] * len(found)
    return list(map(JsonPosition, lines, found))


def _objects_with_board(data: Any, depth: int) -> Iterator[Fields]:
    if isinstance(data, dict) and data.keys() & _BOARD_KEYS:
        yield data
    elif depth and isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _objects_with_board(each, depth - 1)


def read_position(position: JsonPosition, warn: Warn) -> BoardFile:
    return _read_squares(position, warn)._replace(rack=_read_rack(position))


def _read_squares(position: JsonPosition, warn: Warn) -> BoardFile:
    line, board = position.line, _field(position.fields, _BOARD_KEYS)
    is_tile_list = isinstance(board, list) and all(isinstance(each, dict) and _square(each) for each in board)
    table = _place_tiles(position, board, warn) if is_tile_list else _rows_of(board, line)
    shows_blanks = any(_is_blank(cell) for cells in table for cell in cells)
    rows = [BoardRow(line, [_read_cell(cell, shows_blanks, line) for cell in cells]) for cells in table]
    check_widths(rows, len(rows[0].cells))
    rows, premiums = without_marks(rows)
    return BoardFile(rows, "", line, premiums, shows_blanks)


def _field(fields: Fields, keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


def _rows_of(board: Any, line: int) -> list[list[Any]]:
    """Return the cells of a board that is written as rows, or as all the squares of a square in turn."""
    if isinstance(board, str):
        board = re.split("[\n/]", board.strip("\n")) if re.search("[\n/]", board) else list(board)
    side = math.isqrt(len(board)) if isinstance(board, list) else 0
    if side > 2 and side * side == len(board) and not any(map(_is_row, board)):
        return [board[start : start + side] for start in range(0, len(board), side)]
    if side and len(board) > 2 and all(isinstance(row, list | str) for row in board):
        rows = [
            list(row) if isinstance(row, list) or len(row) == len(board) else split_cells(row)
            for row in board
        ]
        if any(rows):
            return rows
    raise InputError(
        line, "board", "expected the board as a list of rows, or of tiles with a row and a column"
    )


def _is_row(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, str) and len(value) > 3)


def _square(tile: Fields) -> tuple[Any, Any] | None:
    x, y = _field(tile, ("col", "column", "x")), _field(tile, ("row", "y"))
    return None if x is None or y is None else (x, y)


def _place_tiles(position: JsonPosition, tiles: list[Fields], warn: Warn) -> list[list[Any]]:
    """Lay tiles on a board of the stated size, or else the usual one."""
    side = _field(position.fields, ("size", "boardsize")) or USUAL_SIDE
    if not (isinstance(side, int) and 0 < side <= limits.BOARD_SIDE):
        raise InputError(position.line, "board-size", f"expected a size from 1 to {limits.BOARD_SIDE}")
    table: list[list[Any]] = [[None] * side for _ in range(side)]
    numbers = {str(number): number for number in range(side)}  # a file may have them as text
    for tile in tiles:
        column, row = (str(each).removesuffix(".0") for each in _square(tile) or ("", ""))
        place, x, y = f"row {quoted(row)}, column {quoted(column)}", numbers.get(column), numbers.get(row)
        if x is None or y is None:
            raise InputError(
                position.line, "board", f"a tile is at {place}; expected numbers from 0 to {side - 1}"
            )
        if table[y][x]:
            raise InputError(position.line, "board", f"two tiles are at {place}")
        table[y][x] = tile
    centre = side // 2
    if side > 2 and not table[centre][centre] and table[centre + 1][centre + 1]:
        warn(position.line, "board-shape", "the centre is empty; are rows and columns counted from 1, not 0?")
    return table


def _letter_of(cell: Any) -> Any:
    """Return what a square, or the tile within it, gives as its letter."""
    for _ in range(2):
        cell = _field(cell, _LETTER_KEYS) if isinstance(cell, dict) else cell
    return cell


def _is_blank(cell: Any) -> bool:
    holders = [cell, cell.get("tile")] if isinstance(cell, dict) else []
    return any(isinstance(each, dict) and _field(each, _BLANK_KEYS) in (True, "true") for each in holders)


def _read_cell(cell: Any, shows_blanks: bool, line: int) -> str:
    """Return a square's letter or mark. Where blanks are flagged, only they are in lower case."""
    if isinstance(cell, dict) and _square(cell) and not cell.keys() & _LETTER_KEYS:
        raise InputError(line, "board", 'a tile has no "letter"')
    letter = _letter_of(cell) or EMPTY
    if not isinstance(letter, str):
        raise InputError(line, "board", f"a square has {quoted(str(letter))}; expected a letter")
    letter = normalise_text(storable(letter)).strip(" []")
    return letter.lower() if _is_blank(cell) else letter.upper() if shows_blanks else letter


def _read_rack(position: JsonPosition) -> str:
    rack = _field(position.fields, _RACK_KEYS)
    if isinstance(rack, list):
        tiles = ["?" if _is_blank(tile) or _letter_of(tile) == " " else _letter_of(tile) for tile in rack]
        if all(isinstance(tile, str) and len(tile) < 6 for tile in tiles if tile):
            rack = " ".join(filter(None, tiles))
    if isinstance(rack, str) and (written := rack_on(normalise_text(storable(rack)))):
        return written
    raise InputError(position.line, "rack", 'expected a "rack", such as "AEINRS?" or a list of tiles')
