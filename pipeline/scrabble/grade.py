"""Grading turns: what was the best move, and was a bingo there?"""

from typing import NamedTuple

import numpy as np

from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.scrabble.movegen.packing import NO_MOVE
from pipeline.scrabble.movegen.ranking import find_moves
from pipeline.scrabble.notation import Moves, write_moves
from pipeline.scrabble.position import Positions
from pipeline.scrabble.rules import Rules


class Best(NamedTuple):
    """The positions that have such a move, and the move of each."""

    positions: Int64s
    moves: Moves


def best_moves_and_bingos(rules: Rules, lexicon: Lexicon, positions: Positions) -> tuple[Best, Best]:
    moves, bingos = np.full((2, len(positions.boards)), NO_MOVE)
    for found in find_moves(rules, lexicon, positions, top=1):
        moves[found.positions] = found.moves
        bingos[found.searched] = found.bingos

    def spelt(packed: Int64s) -> Best:
        present = np.flatnonzero(packed != NO_MOVE)
        return Best(
            present, write_moves(packed[present], present, positions.boards, lexicon.words, rules.tiles)
        )

    return spelt(moves), spelt(bingos)
