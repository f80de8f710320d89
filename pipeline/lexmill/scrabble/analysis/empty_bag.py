"""Analysing a turn with an empty bag: the endgame's best move, and the value of the one that was played."""

import numpy as np

from lexmill.scrabble.analysis.dilemma import Analysis, CandidateSet, RatedMove, game_result
from lexmill.scrabble.endgame.nodes import INFINITY
from lexmill.scrabble.endgame.solver import EndgameSolution, EndPosition, Solver
from lexmill.scrabble.move import MoveRecord, board_after


def analyse_endgame(solver: Solver, candidates: CandidateSet, nodes: int) -> Analysis:
    """Solve for the best move and for the played one. Each of the two may take so many nodes."""
    board, rack, unseen, lead = candidates.situation
    ending, played = EndPosition(board, rack, unseen), None
    solver.reset(nodes)
    best = solver.solve(ending)
    if candidates.played is not None:
        best, played = _compare_played(
            solver, ending, best, candidates.move(candidates.played), candidates.is_phony, nodes
        )
    solutions = [best] if played is None or played is best else [best, played]
    solver.nodes_left = nodes if best.is_exact else nodes // 8
    return Analysis(
        [
            RatedMove(each.move, each is played, game_result(lead + each.value), value=each.value)
            for each in solutions
        ],
        all(each.is_exact for each in solutions),
        line=list(solver.best_line(ending, best)),
    )


def _compare_played(
    solver: Solver, ending: EndPosition, best: EndgameSolution, move: MoveRecord, is_phony: bool, nodes: int
) -> tuple[EndgameSolution, EndgameSolution]:
    """Return solutions for the best move and the played one: one object twice if no move is better."""

    def solve_after(move: MoveRecord, most: int) -> EndgameSolution:
        solver.nodes_left, score = nodes, int(move.score)
        reply = solver.solve(ending.after(move), (max(score - most, -INFINITY), INFINITY), score - best.value)
        return EndgameSolution(score - reply.value, reply.is_exact, move)

    if np.array_equal(board_after(ending.board, move), board_after(ending.board, best.move)):
        best = best._replace(move=move)
        return best, best
    played = solve_after(move, best.value if best.is_exact and not is_phony else 2 * INFINITY)
    if not best.is_exact:  # two estimates compare only if they looked as far
        best = solve_after(best.move, 2 * INFINITY)._replace(is_exact=False)
    if played.value >= best.value and not is_phony and played.is_exact >= best.is_exact:
        best = played = played._replace(is_exact=best.is_exact)
    return best, played
