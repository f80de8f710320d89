"""A move as a record. The search and the replay make them, a game plays them, and `notation` writes them."""

import numpy as np

from lexmill.jit.kernels import step
from lexmill.jit.records import Array, Record, field
from lexmill.lexicon.tiles import BLANK, LETTER, Codes, TileSet
from lexmill.scrabble.rule_tables import SQUARES

PASS, PLAY, EXCHANGE = range(3)  # so a move of all zeros is a pass

Cell = tuple[int, int]  # y, x


class MoveRecord(Record):
    kind: int
    score: int
    x: int  # of the word's first square, from 0
    y: int
    vertical: int
    length: int  # of `tiles`
    tiles_used: int
    new: int  # a bit for each of `tiles` that comes from the rack
    tiles: Array[int] = field("u1", SQUARES)  # the whole word, or the tiles exchanged; then zeros


@step
def square_of(move: MoveRecord, offset: int) -> tuple[int, int]:
    """Return the x and y of the tile at an offset in a play's word."""
    return move.x + offset * (1 - move.vertical), move.y + offset * move.vertical


def board_after(board: Codes, move: MoveRecord) -> Codes:
    after = board.copy()
    for offset in range(move.length * (move.kind == PLAY)):
        x, y = square_of(move, offset)
        after[y, x] = move.tiles[offset]
    return after


def rack_after(rack: bytes, move: MoveRecord) -> bytes:
    """Return the tiles that a move leaves on the rack."""
    new = int(move.new)  # in Python, each look at a record's field is slow
    for offset, tile in enumerate(bytes(move.tiles)[: move.length]):  # type: ignore[call-overload]
        if new >> offset & 1:
            rack = rack.replace(bytes([min(tile, BLANK)]), b"", 1)
    return rack


def play_on(board: Codes, x: int, y: int, vertical: bool, new_tiles: bytes, score: int) -> MoveRecord:
    """Make the play whose word starts at a square, and which lays these tiles on the empty squares."""
    move, waiting = MoveRecord.zeroed(), list(new_tiles)
    move.kind, move.score, move.tiles_used = PLAY, score, len(new_tiles)
    move.x, move.y, move.vertical = x, y, vertical
    for tile in board[y:, x] if vertical else board[y, x:]:
        if not tile and not waiting:
            break
        move.tiles[move.length] = tile or waiting.pop(0)
        move.new, move.length = move.new | (not tile) << move.length, move.length + 1
    return move


def squares_of_words(after: Codes, move: MoveRecord) -> list[list[Cell]]:
    """Return the squares of each word that a play forms, the main word first, given the board after it."""
    squares = [square_of(move, offset)[::-1] for offset in range(move.length)]
    new = (square for offset, square in enumerate(squares) if move.new >> offset & 1)
    words = [squares, *(_word_at(after, square, not move.vertical) for square in new)]
    return [word for word in words if len(word) > 1]


def words_formed(board: Codes, move: MoveRecord, tiles: TileSet) -> set[str]:
    """Return the words that a move would form on a board, in capitals."""
    after = board_after(board, move) & np.uint8(LETTER)
    words = squares_of_words(after, move) if move.kind == PLAY else []
    return {tiles.decode(bytes(after[square] for square in word), brackets=False) for word in words}


def _word_at(board: Codes, square: Cell, vertical: bool) -> list[Cell]:
    """Return the squares of the word that runs through a square in one direction."""
    y, x = square
    line, start = (board[:, x], y) if vertical else (board[y], x)
    end = start
    while start > 0 and line[start - 1]:
        start -= 1
    while end < len(line) and line[end]:
        end += 1
    return [(n, x) if vertical else (y, n) for n in range(start, end)]
