"""Grading turns: what was the best move, and was a bingo there?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.jit.records import Records
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.scrabble.move import PLAY
from pipeline.scrabble.movegen.packing import NO_MOVE, unpack_moves
from pipeline.scrabble.movegen.ranking import find_moves
from pipeline.scrabble.position import Positions
from pipeline.scrabble.rules import Rules


class Grades(NamedTuple):
    """By position. Where there is no play, or no bingo, the move is a pass."""

    best: Records
    best_bingo: Records
    points_missed: Int64s
    bingo_missed: NDArray[np.bool_]


def grade(rules: Rules, lexicon: Lexicon, positions: Positions, made: Records) -> Grades:
    """`made` are the moves that stood, so a play that was withdrawn is a pass."""
    packed = np.full((2, len(made)), NO_MOVE)
    for found in find_moves(rules, lexicon, positions, top=1):
        packed[0, found.positions], packed[1, found.searched] = found.moves, found.bingos
    best, bingo = (unpack_moves(each, np.arange(len(made)), positions.boards, lexicon) for each in packed)
    missed = np.maximum(best["score"] - made["score"], 0)
    return Grades(best, bingo, missed, is_bingo(bingo, rules) & ~is_bingo(made, rules))


def is_bingo(moves: Records, rules: Rules) -> NDArray[np.bool_]:
    return np.asarray((moves["kind"] == PLAY) & (moves["tiles_used"] == rules.rack_size))
