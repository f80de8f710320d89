"""An endgame's best move, and the worth of the one that was played."""

import numpy as np

from lexmill.scrabble.analysis.dilemma import Dilemma, Weighed, Weighing, chance_of
from lexmill.scrabble.endgame.nodes import BEYOND
from lexmill.scrabble.endgame.solver import EndPosition, Solution, Solver
from lexmill.scrabble.move import Move, board_after


def weigh_ending(solver: Solver, dilemma: Dilemma, nodes: int) -> Weighing:
    """Each of the two moves may take so many nodes."""
    board, rack, unseen, lead = dilemma.situation
    ending, played = EndPosition(board, rack, unseen), None
    solver.allow(nodes)
    best = solver.solve(ending)
    if dilemma.played is not None:
        best, played = _compared(solver, ending, best, dilemma.move(dilemma.played), dilemma.is_phony, nodes)
    solutions = [best] if played is None or played is best else [best, played]
    solver.nodes_left = nodes if best.is_exact else nodes // 8
    return Weighing(
        [
            Weighed(each.move, each is played, chance_of(lead + each.value), value=each.value)
            for each in solutions
        ],
        all(each.is_exact for each in solutions),
        line=list(solver.best_line(ending, best)),
    )


def _compared(
    solver: Solver, ending: EndPosition, best: Solution, move: Move, is_phony: bool, nodes: int
) -> tuple[Solution, Solution]:
    """The best move and the played one. They are one object if no move is better than that."""

    def worth(move: Move, most: int) -> Solution:
        solver.nodes_left, score = nodes, int(move.score)
        reply = solver.solve(ending.after(move), (max(score - most, -BEYOND), BEYOND), score - best.value)
        return Solution(score - reply.value, reply.is_exact, move)

    if np.array_equal(board_after(ending.board, move), board_after(ending.board, best.move)):
        best = best._replace(move=move)
        return best, best
    played = worth(move, best.value if best.is_exact and not is_phony else 2 * BEYOND)
    if not best.is_exact:  # two estimates compare only if they looked as far
        best = worth(best.move, 2 * BEYOND)._replace(is_exact=False)
    if played.value >= best.value and not is_phony and played.is_exact >= best.is_exact:
        best = played = played._replace(is_exact=best.is_exact)
    return best, played
