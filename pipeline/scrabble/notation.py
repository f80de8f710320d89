"""Boards and moves as players write them, to and from arrays, a batch at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline import limits
from pipeline.jit.kernels import kernel, step
from pipeline.lexicon.arrays import Int64s
from pipeline.lexicon.spelling import NEWLINE, Codes, split_text, to_matrix
from pipeline.lexicon.tiles import BLANK, LETTER, MARK, TileSet, mark
from pipeline.scrabble.movegen import packing
from pipeline.scrabble.rules import Rules

SPACE, SLASH, ZERO, COLUMN_A = map(mark, " /0A")
MOVE_CODES = limits.BOARD_SIDE + 6  # the most that one written move takes


class Move(NamedTuple):
    score: int
    move: str  # as players write it: 8G CaT
    word: str
    x: int
    y: int
    vertical: bool
    tiles_used: int


class Moves(NamedTuple):
    """Packed moves, unpacked and spelt out."""

    score: Int64s
    move: list[str]
    word: list[str]
    x: Int64s
    y: Int64s
    vertical: np.typing.NDArray[np.bool_]
    tiles_used: Int64s

    def each(self) -> Iterator[Move]:
        return map(Move, *(column if isinstance(column, list) else column.tolist() for column in self))


def read_boards(texts: Sequence[str], rules: Rules) -> tuple[Codes, Int64s]:
    """CGP boards as arrays, and for each the number of its first faulty row, or 0."""
    boards = np.zeros((len(texts), rules.height, rules.width), np.uint8)
    faulty_rows = np.zeros(len(texts), np.int64)
    codes = np.frombuffer(bytearray(rules.tiles.encode("\n".join([*texts, ""]), apart=True)), np.uint8)
    _read_boards(codes, boards, faulty_rows)
    return boards, faulty_rows


def read_racks(texts: Sequence[str], rules: Rules) -> tuple[Codes, Int64s]:
    """Racks as rows of `rack_size` codes, and how many tiles each has; -1 if one is not in the set."""
    codes = rules.tiles.encode("\n".join([*texts, ""]).upper(), apart=True)
    racks, lengths = to_matrix(codes, rules.rack_size)
    for index in np.flatnonzero(
        lengths > rules.rack_size
    ).tolist():  # perhaps a bare CH is one tile after all
        rack = rules.tiles.encode(texts[index].upper())
        racks[index], lengths[index] = list(rack[: rules.rack_size].ljust(rules.rack_size, b"\0")), len(rack)
    unknown = (racks > BLANK).any(axis=1)
    racks[unknown], lengths[unknown] = 0, -1
    return racks, lengths


def write_boards(boards: Codes, tiles: TileSet) -> list[str]:
    text = np.empty(boards.size + boards.shape[0] * boards.shape[1], np.uint8)
    return split_text(text[: _write_boards(boards, text)], tiles)


def write_moves(moves: Int64s, positions: Int64s, boards: Codes, words: Codes, tiles: TileSet) -> Moves:
    """`positions` gives each move's board."""
    fields = (packing.SHORTFALL, packing.X, packing.Y, packing.VERTICAL, packing.TILES_USED, packing.BLANKS)
    shortfall, x, y, vertical, tiles_used, blanks = (moves >> shift & mask for shift, mask in fields)
    spelt = words[moves >> packing.WORD[0] & packing.WORD[1]]
    text, word_text = np.empty((2, len(moves) * MOVE_CODES), np.uint8)
    end, word_end = _write_moves(
        spelt, np.column_stack([positions, x, y, vertical, blanks]), boards, text, word_text
    )
    move, word = split_text(text[:end], tiles), split_text(word_text[:word_end], tiles, brackets=False)
    return Moves(limits.MOVE_SCORE - shortfall, move, word, x, y, vertical == 1, tiles_used)


@step
def put(text: Codes, end: int, code: int) -> int:
    text[end] = code
    return end + 1


@step
def put_square(text: Codes, end: int, x: int, y: int, vertical: int) -> int:
    """`8G ` for a move across, `G8 ` for one down."""
    if not vertical:
        end = _put_number(text, end, y + 1)
    if x >= 26:
        end = put(text, end, COLUMN_A)
    end = put(text, end, COLUMN_A + x % 26)
    if vertical:
        end = _put_number(text, end, y + 1)
    return put(text, end, SPACE)


@step
def _put_number(text: Codes, end: int, number: int) -> int:
    """Up to two digits, and nothing for 0."""
    if number > 9:
        end = put(text, end, ZERO + number // 10)
    return put(text, end, ZERO + number % 10) if number else end


@kernel
def _read_boards(codes: Codes, boards: Codes, faulty_rows: Int64s) -> None:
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
    count, height, width = boards.shape
    end = 0
    for board in range(count):
        for y in range(height):
            run = 0
            for x in range(width):
                if boards[board, y, x]:
                    end = put(text, _put_number(text, end, run), boards[board, y, x] + 0)
                    run = -1
                run += 1
            end = put(text, _put_number(text, end, run), NEWLINE if y == height - 1 else SLASH)
    return end


@kernel
def _write_moves(
    words: Codes, places: Int64s, boards: Codes, text: Codes, word_text: Codes
) -> tuple[int, int]:
    end = word_end = 0
    for move in range(len(words)):
        x, y, vertical, blanks = places[move, 1], places[move, 2], places[move, 3], places[move, 4]
        end = put_square(text, end, x, y, vertical)
        offset = 0
        while words[move, offset]:
            tile = boards[places[move, 0], y + offset * vertical, x + offset * (1 - vertical)] + 0
            if not tile:
                tile = words[move, offset] + BLANK * (blanks & 1)
                blanks >>= 1
            end, word_end = put(text, end, tile), put(word_text, word_end, tile & LETTER)
            offset += 1
        end, word_end = put(text, end, NEWLINE), put(word_text, word_end, NEWLINE)
    return end, word_end
