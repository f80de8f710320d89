"""Analysing a turn with an empty bag: the values of the best move and of the played one."""

import numpy as np

from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet, RatedMove, game_result
from lexmill.scrabble.endgame.nodes import INFINITY
from lexmill.scrabble.endgame.solver import EndgameSolution, EndPosition, Solver
from lexmill.scrabble.move import MoveRecord, board_after


def analyse_endgame(solver: Solver, candidates: CandidateSet, nodes: int, pass_ends: bool) -> Analysis:
    """Solve for the best move and for the played one. Each of the two may take so many nodes.

    With `pass_ends`, the scoreless turns before leave room for no other.
    """
    board, rack, unseen, lead, *_ = candidates.situation
    ending, played = EndPosition(board, rack, unseen, int(pass_ends)), None
    solver.reset(nodes)
    best = solver.solve(ending)
    if candidates.played is not None:
        move = candidates.move(candidates.played)
        best, played = _compare_played(solver, ending, best, move, candidates.is_phony, nodes)
    solved = [best] if played is None or played is best else [best, played]
    solver.nodes_left = nodes if best.is_exact else nodes // 8
    rated = [
        RatedMove(s.move, s is played, game_result(lead + s.value), value=s.value, is_proved=s.is_exact)
        for s in solved
    ]
    return Analysis(rated, all(s.is_exact for s in solved), line=list(solver.best_line(ending, best)))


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
