"""Boards, racks and moves as players write them, to and from arrays."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from lexmill.jit.kernels import kernel, step
from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import BLANK, LETTER, MARK, NEWLINE, Codes, TileSet, split_text, to_matrix, to_text
from lexmill.scrabble.leaves.numbering import sort_leaves
from lexmill.scrabble.move import PLAY, MoveRecord, play_on
from lexmill.scrabble.rules import Rules
from lexmill.support import limits
from lexmill.support.errors import InputError, quoted
from lexmill.support.text import column_name, plain_punctuation

Square = tuple[int, int, bool]  # x, y, vertical

SPACE, SLASH, ZERO, DOT, OPEN, CLOSE = (MARK + ord(character) for character in " /0.()")
_ACROSS = re.compile(r"([0-9]{1,2})(A?[A-Z])")
_DOWN = re.compile(r"(A?[A-Z])([0-9]{1,2})")

RACK_LABEL = re.compile(r"(?:\w{1,12} )?(?:rack|tiles|letters|hand)\s*[:=]", re.I)
_BETWEEN_TILES = re.compile(r"[\s,;|\"']+")


@functools.lru_cache(maxsize=8192)
def read_square(token: str) -> Square | None:
    """Read coordinates such as `8G` (across) or `G8` (down), or return None."""
    if across := _ACROSS.fullmatch(token.upper()):
        row, column = across.groups()
    elif down := _DOWN.fullmatch(token.upper()):
        column, row = down.groups()
    else:
        return None
    x = ord(column[-1]) - ord("A") + 26 * (len(column) - 1)
    return (x, int(row) - 1, not across) if int(row) else None


def read_boards(texts: Sequence[str], rules: Rules) -> tuple[Codes, Int64s]:
    """Read CGP boards into an array. Also return the number of each board's first faulty row, or 0."""
    boards = np.zeros((len(texts), rules.height, rules.width), np.uint8)
    faulty_rows = np.zeros(len(texts), np.int64)
    codes = np.frombuffer(bytearray(rules.tiles.encode("\n".join([*texts, ""]), apart=True)), np.uint8)
    _read_boards(codes, boards, faulty_rows)
    return boards, faulty_rows


def read_racks(texts: Sequence[str], rules: Rules) -> tuple[Codes, Int64s]:
    """Read racks into rows of codes. Also return each rack's length, or -1 if it has an unknown tile."""
    codes = rules.tiles.encode("\n".join([*texts, ""]).upper(), apart=True)
    racks, lengths = to_matrix(codes, rules.rack_size)
    for index in np.flatnonzero(lengths > rules.rack_size):  # perhaps a bare CH is one tile after all
        rack = rules.tiles.encode(texts[int(index)].upper())
        racks[index], lengths[index] = list(rack[: rules.rack_size].ljust(rules.rack_size, b"\0")), len(rack)
    unknown = (racks > BLANK).any(axis=1)
    racks[unknown], lengths[unknown] = 0, -1
    return racks, lengths


def read_back_play(written: str, board: Codes, tiles: TileSet) -> MoveRecord:
    """Read back a play that was written for this board, without its score. Any other move gives a pass."""
    place, _, word = written.partition(" ")
    if not (square := read_square(place)):
        return MoveRecord.zeroed()
    x, y, vertical = square
    along = zip(tiles.encode(word, apart=True), board[y:, x] if vertical else board[y, x:], strict=False)
    return play_on(board, x, y, vertical, bytes(tile for tile, old in along if not old), 0)


def write_boards(boards: Codes, tiles: TileSet) -> list[str]:
    text = np.empty(boards.size + boards.shape[0] * boards.shape[1], np.uint8)
    return split_text(text[: _write_boards(boards, text)], tiles)


def write_moves(moves: Records, tiles: TileSet) -> list[str]:
    """Write each play as `8G CaT` (across) or `G8 CaT` (down), and any other move as ""."""
    squares = _square_names()[moves["vertical"], moves["y"], moves["x"]] * (moves["kind"] == PLAY)[:, None]
    return to_text(np.hstack([squares, _tiles_of(moves)]), tiles)


def write_words(moves: Records, tiles: TileSet) -> list[str]:
    """Write each play's main word in capitals, and any other move as ""."""
    return to_text(_tiles_of(moves) & np.uint8(LETTER), tiles, brackets=False)


def write_new_tiles(moves: Records, tiles: TileSet) -> list[str]:
    """Write the tiles that each play takes from the rack: `Ca` for CaT through a T. Other moves are ""."""
    word = _tiles_of(moves)
    word[moves["new"][:, None] >> np.arange(word.shape[1]) & 1 == 0] = 0
    return to_text(word, tiles)


def write_any_moves(moves: Records, tiles: TileSet) -> list[str]:
    """Write each play as `write_moves` does, an exchange as `-AEI`, and a pass as `-`."""
    written, others = write_moves(moves, tiles), np.flatnonzero(moves["kind"] != PLAY)
    for index, thrown in zip(others, to_text(sort_leaves(moves["tiles"][others]), tiles), strict=True):
        written[index] = f"-{thrown}"
    return written


def write_leave(leave: bytes, tiles: TileSet) -> str:
    """Write tiles in order, with the blanks first."""
    return tiles.decode(bytes(sorted(leave, key=lambda tile: tile % BLANK)))


def _tiles_of(moves: Records) -> Codes:
    return np.asarray(moves["tiles"][:, : moves["length"].max(initial=0)] * (moves["kind"] == PLAY)[:, None])


@functools.cache
def _square_names() -> Codes:
    """Return the encoded coordinates of every square, by direction, row and column."""
    rows, columns = range(1, limits.BOARD_SIDE + 1), list(map(column_name, range(limits.BOARD_SIDE)))
    names = [form.format(row, column) for form in ("{}{} ", "{1}{0} ") for row in rows for column in columns]
    codes = np.array([bytes(MARK + ord(c) for c in name) for name in names]).view(np.uint8)
    return codes.reshape(2, len(rows), len(columns), -1)


@step
def append_code(text: Codes, end: int, code: int) -> int:
    """Write a code at the end of a text, and return the new end."""
    text[end] = code
    return end + 1


@step
def _append_number(text: Codes, end: int, number: int) -> int:
    """Append a number of up to two digits, or nothing for 0, and return the new end."""
    if number > 9:
        end = append_code(text, end, ZERO + number // 10)
    return append_code(text, end, ZERO + number % 10) if number else end


@kernel
def _read_boards(codes: Codes, boards: Codes, faulty_rows: Int64s) -> None:
    """Parse lines of CGP boards, in which `/` ends a row and a number stands for so many empty squares."""
    _, height, width = boards.shape
    board = x = y = run = 0
    for index in range(len(codes)):
        code = codes[index] + 0
        if ZERO <= code <= ZERO + 9:
            run = min(10 * run + code - ZERO, 1000)
            continue
        x, run = x + run, 0
        if code == SLASH or code == NEWLINE:  # noqa: SIM109
            fits = x == width and (code == NEWLINE) == (y == height - 1)
            x = 0
        else:
            fits = code < MARK and code != BLANK and x < width and y < height
            if fits:
                boards[board, y, x] = code
            x += 1
        if not fits and not faulty_rows[board]:
            faulty_rows[board] = y + 1
        y = 0 if code == NEWLINE else y + (code == SLASH)
        board += code == NEWLINE


@kernel
def _write_boards(boards: Codes, text: Codes) -> int:
    """Write each board to `text` as a line of CGP, and return the length of the text."""
    count, height, width = boards.shape
    end = 0
    for board in range(count):
        for y in range(height):
            run = 0
            for x in range(width):
                if boards[board, y, x]:
                    end = append_code(text, _append_number(text, end, run), boards[board, y, x] + 0)
                    run = -1
                run += 1
            end = append_code(text, _append_number(text, end, run), NEWLINE if y == height - 1 else SLASH)
    return end


def written_tiles(line: str) -> str | None:
    """Return the tiles typed on a line, in capitals and without separators, or None if it is a phrase."""
    line = plain_punctuation(line).strip(" \t\"',;")
    label = RACK_LABEL.match(line)
    parts = [part for part in _BETWEEN_TILES.split(line[label.end() :] if label else line) if part]
    if len(parts) == 1:
        return None if parts[0].endswith(":") else parts[0].upper()
    if (
        not parts
        or max(len(part.strip("[]")) for part in parts) > 3
        or sum(len(part) == 1 for part in parts) * 2 < len(parts)
    ):
        return None
    return "".join(part if len(part) == 1 else f"[{part.strip('[]')}]" for part in parts).upper()


def encode_rack(tiles: str, rules: Rules, line: int | None = None) -> bytes:
    """Return a rack's tile codes. Raise an InputError if it is empty, too long or has an unknown tile."""
    rack = rules.tiles.encode(tiles.upper(), apart=True)
    if len(rack) > rules.rack_size:  # perhaps a bare CH is one tile after all
        rack = rules.tiles.encode(tiles.upper())
    if not rack or max(rack) > BLANK:
        found = f"has {rules.tiles.unknown_in(tiles.upper(), '?_')!r}" if rack else "is empty"
        expected = f"tiles of the rules '{rules.name}', or ? for a blank"
        raise InputError(line, "rack", f"the rack {quoted(tiles)} {found}; expected {expected}")
    if len(rack) > rules.rack_size:
        cause = f"the rack {quoted(tiles)} has {len(rack)} tiles; expected at most {rules.rack_size}"
        raise InputError(line, "rack", cause)
    return rack
