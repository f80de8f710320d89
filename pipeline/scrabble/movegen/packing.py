"""A move as one 64-bit number, laid out so that sorting the numbers ranks the moves."""

import numpy as np

from pipeline import limits
from pipeline.jit.kernels import kernel, step
from pipeline.jit.records import Records
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.move import PLAY, Move, square_of

# Each field as (shift, mask), the most significant first.
SHORTFALL = (46, limits.MOVE_SCORE)  # the score, counted down from the limit
TILES_USED = (42, 15)
VERTICAL = (41, 1)
Y = (36, 31)
X = (31, 31)
WORD = (9, (1 << 22) - 1)  # its row in the lexicon, which is alphabetical
BLANKS = (0, (1 << limits.RACK_TILES) - 1)  # which of the new tiles are blanks

NO_MOVE = (1 << 63) - 1


def unpack_moves(packed: Int64s, positions: Int64s, boards: Codes, lexicon: Lexicon) -> Records:
    """A Move for each; NO_MOVE is a pass. `positions` gives each one's board."""
    moves = np.zeros(len(packed), Move.dtype)
    _unpack(packed, positions, boards, lexicon.words, moves)
    return moves


@step
def _part(packed: int, part: tuple[int, int]) -> int:
    return packed >> part[0] & part[1]


@kernel
def _unpack(packed: Int64s, positions: Int64s, boards: Codes, words: Codes, moves: Records) -> None:
    for index in range(len(packed)):
        move: Move = moves[index]
        bits = packed[index]
        if bits == NO_MOVE:
            continue
        move.kind, move.score = PLAY, limits.MOVE_SCORE - _part(bits, SHORTFALL)
        move.x, move.y, move.vertical = _part(bits, X), _part(bits, Y), _part(bits, VERTICAL)
        word = words[_part(bits, WORD)]
        while word[move.length]:
            x, y = square_of(move, move.length)
            tile = boards[positions[index], y, x] + 0
            if not tile:
                tile = word[move.length] + BLANK * (_part(bits, BLANKS) >> move.tiles_used & 1)
                move.new, move.tiles_used = move.new | 1 << move.length, move.tiles_used + 1
            move.tiles[move.length] = tile
            move.length += 1
