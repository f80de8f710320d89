"""Endgames in which one move wins, and no other."""

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.tiles import LETTER
from lexmill.reviews.candidates import legal_moves
from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.endgame.solver import EndPosition, Solver
from lexmill.scrabble.move import MoveRecord, board_after
from lexmill.scrabble.setup import Setup

NODES = 100_000  # for one position; what they do not prove is no puzzle


def only_win(situation: Situation, setup: Setup, solver: Solver) -> MoveRecord | None:
    ending = EndPosition(situation.board, situation.rack, situation.unseen)
    needed = 1 - situation.lead
    solver.reset(NODES)
    best = solver.solve(ending, (needed - 1, needed), needed)
    if not best.is_exact or best.value < needed:
        return None
    others = _others(legal_moves(situation, setup), best.move, ending)
    for move in others.view(np.recarray):
        refutation = int(move.score) - needed + 1
        reply = solver.solve(ending.after(move), (refutation - 1, refutation), refutation)
        if not reply.is_exact or reply.value < refutation:
            return None
    return best.move if len(others) else None


def _others(moves: Records, best: MoveRecord, ending: EndPosition) -> Records:
    """The same letters with a blank elsewhere are no other move."""
    letters = board_after(ending.board, best) & LETTER
    is_other = moves["tiles_used"] != best.tiles_used
    for n in np.flatnonzero(~is_other):
        is_other[n] = ((board_after(ending.board, moves.view(np.recarray)[n]) & LETTER) != letters).any()
    return np.compress(is_other, moves)
