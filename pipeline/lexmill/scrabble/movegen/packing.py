"""A move as one 64-bit number, laid out so that sorting ranks the moves, and the squares that it touches."""

import numpy as np

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline, kernel, step
from lexmill.jit.records import Array, Records
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.scrabble.move import EXCHANGE, PLAY, MoveRecord, square_of
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rule_tables import DOWN, LINES, crosswise
from lexmill.support import limits

# Each field as (shift, mask), the most significant first.
SHORTFALL = (46, limits.MOVE_SCORE)  # the score, counted down from the limit
TILES_USED = (42, 15)
VERTICAL = (41, 1)
Y = (36, 31)
X = (31, 31)
WORD = (9, (1 << 22) - 1)  # its row in the lexicon, which is alphabetical
BLANKS = (0, (1 << limits.RACK_TILES) - 1)  # which of the new tiles are blanks

WORD_AND_PLACE = (1 << SHORTFALL[0]) - (1 << WORD[0])

EXCHANGE_ROW = 31  # as Y: an exchange. Its WORD is its subset, and BLANKS are its places on the rack.
NO_MOVE = (1 << 63) - 1


def unpack_moves(packed: Int64s, rows: Int64s, positions: Positions, lexicon: Lexicon) -> Records:
    """Unpack moves into records. NO_MOVE is a pass, and `rows` gives each move's position."""
    moves = np.zeros(len(packed), MoveRecord.dtype)
    _unpack(np.ascontiguousarray(packed), rows, positions.boards, positions.racks, lexicon.words, moves)
    return moves


@step
def pack_exchange(size: int, subset: int, places: int) -> int:
    return size << TILES_USED[0] | EXCHANGE_ROW << Y[0] | subset << WORD[0] | places


@step
def unpack_move(bits: int, board: Codes, rack: Codes, words: Codes, move: MoveRecord) -> None:
    """Fill in a move's record from its packed form and the position that it was found in."""
    move.kind = move.score = move.length = move.tiles_used = move.new = 0
    if bits != NO_MOVE and packed_field(bits, Y) == EXCHANGE_ROW:
        _unpack_exchange(bits, rack, move)
    elif bits != NO_MOVE:
        _unpack_play(bits, board, words[packed_field(bits, WORD)], move)


@step
def packed_field(packed: int, part: tuple[int, int]) -> int:
    return packed >> part[0] & part[1]


@step
def _unpack_exchange(bits: int, rack: Codes, move: MoveRecord) -> None:
    for place in range(len(rack)):
        if packed_field(bits, BLANKS) >> place & 1:
            move.tiles[move.length] = rack[place]
            move.length += 1
    move.kind, move.tiles_used, move.new = EXCHANGE, move.length, (1 << move.length) - 1


@step
def _unpack_play(bits: int, board: Codes, word: Codes, move: MoveRecord) -> None:
    move.kind, move.score = PLAY, limits.MOVE_SCORE - packed_field(bits, SHORTFALL)
    move.x, move.y, move.vertical = packed_field(bits, X), packed_field(bits, Y), packed_field(bits, VERTICAL)
    while word[move.length]:
        x, y = square_of(move, move.length)
        tile = board[y, x] + 0
        if not tile:
            tile = word[move.length] + BLANK * (packed_field(bits, BLANKS) >> move.tiles_used & 1)
            move.new, move.tiles_used = move.new | 1 << move.length, move.tiles_used + 1
        move.tiles[move.length] = tile
        move.length += 1


@kernel
def _unpack(packed: Int64s, rows: Int64s, boards: Codes, racks: Codes, words: Codes, moves: Records) -> None:
    for index in range(len(packed)):
        unpack_move(packed[index], boards[rows[index]], racks[rows[index]], words, moves[index])


@inline
def start_of(packed: int) -> tuple[int, int]:
    """Return the line of a packed play, and the square on it where its word starts."""
    x, y = packed_field(packed, X) + 1, packed_field(packed, Y) + 1
    return (DOWN + x, y) if packed_field(packed, VERTICAL) else (y, x)


@step
def find_touched(filled: Array[int], line: int, squares: int, touched: Array[int]) -> None:
    """Set in `touched`, by line, the squares that a play will touch once it is made.

    A play *touches* its own squares, and the gaps at the ends of the runs that it joins. Only plays on those
    can come or go, so whoever knows the earlier plays can have the search ignore every other anchor.
    """
    for each in range(LINES):
        touched[each] = 0
    if squares:
        _touch_ends(filled[line] | squares, line, lowest_bit(squares), touched)
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        crossing, place = crosswise(line, square)
        _touch(line, square, touched)
        _touch_ends(filled[crossing] | 1 << place, crossing, place, touched)


@inline
def _touch_ends(filled: int, line: int, square: int, touched: Array[int]) -> None:
    """Mark the gaps before and after the run through a square as touched."""
    _touch(line, square + lowest_bit(~filled >> square), touched)
    while filled >> square & 1:
        square -= 1
    _touch(line, square, touched)


@inline
def _touch(line: int, square: int, touched: Array[int]) -> None:
    crossing, place = crosswise(line, square)
    touched[line] |= 1 << square
    touched[crossing] |= 1 << place
