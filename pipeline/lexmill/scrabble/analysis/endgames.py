"""Analysing a turn with the endgame solver: an endgame, or a pre-endgame with one tile in the bag."""

from collections import Counter

import numpy as np

from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet, RatedMove, demote_phony
from lexmill.scrabble.endgame.nodes import INFINITY
from lexmill.scrabble.endgame.solver import EndgameSolution, EndPosition, Solver
from lexmill.scrabble.move import PLAY, MoveRecord, board_after

_Draw = tuple[int, int]  # a play's place in the list, and the tile that it draws


def analyse_endgame(solver: Solver, candidates: CandidateSet, nodes: int) -> Analysis:
    """Solve for the best move and for the played one. Each of the two may take so many nodes."""
    board, rack, unseen, lead = candidates.situation
    ending, played = EndPosition(board, rack, unseen), None
    solver.reset(nodes)
    best = solver.solve(ending)
    if candidates.played is not None:
        move = candidates.move(candidates.played)
        best, played = _compare_played(solver, ending, best, move, candidates.is_phony, nodes)
    solved = [best] if played is None or played is best else [best, played]
    solver.nodes_left = nodes if best.is_exact else nodes // 8
    rated = [RatedMove(s.move, s is played, game_result(lead + s.value), value=s.value) for s in solved]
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


def analyse_pre_endgame(
    solver: Solver, candidates: CandidateSet, simulated: Analysis, nodes: int
) -> Analysis:
    """Rank the simulated plays by the share of their endgames that they win, within a budget of nodes.

    Any play draws the last tile, so each unseen tile gives an endgame. Each gets a first look; then those of
    the best play and of the played one have first call on the nodes.
    """
    draws = _Endgames(solver, candidates, [each for each in simulated.ranked if each.move.kind == PLAY])
    solver.reset(nodes)
    nodes -= draws.solve(draws.unsolved(), nodes // 4)
    for _ in range(3):  # easy draws leave nodes over, and the lead may change hands
        nodes -= draws.solve(draws.unsolved(only_decisive=True), nodes * 2 // 3)
    for _ in range(2):
        nodes -= draws.solve(draws.unsolved(), nodes)
    ranked, copies = draws.ranked(), Counter(candidates.situation.unseen)
    doubt = sum(copies[tile] for _, tile in draws.unsolved(only_decisive=True)) / copies.total()
    margin = None if candidates.played is None else min(doubt, 1) * (not ranked[0].is_played)
    return Analysis(ranked, not draws.unsolved(), margin)


def game_result(spread: int) -> float:
    """Return 1 for a final spread that wins, 0.5 for a draw and 0 for a loss."""
    return (1 + (spread > 0) - (spread < 0)) / 2


class _Endgames:
    """This holds an endgame for each play and draw. It asks only who wins, which is far less work."""

    def __init__(self, solver: Solver, candidates: CandidateSet, plays: list[RatedMove]) -> None:
        self._solver, self._candidates, self._plays = solver, candidates, plays
        # A play wins if the opponent gains less than this in the endgame.
        self._leads = [candidates.situation.lead + int(each.move.score) for each in plays]
        self._solutions: dict[_Draw, EndgameSolution] = {}

    def solve(self, draws: list[_Draw], nodes: int) -> int:
        """Solve the draws in turn, each with an equal share of the nodes left. Return the nodes spent."""
        (board, rack, unseen, _), solver, spent = self._candidates.situation, self._solver, 0
        for done, (play, tile) in enumerate(draws):
            drawn, lead, move = bytes([tile]), self._leads[play], self._plays[play].move
            ending = EndPosition(board, rack, unseen.replace(drawn, b"", 1)).after(move, drawn)
            solver.nodes_left = share = (nodes - spent) // (len(draws) - done)
            if share > 0 or (play, tile) not in self._solutions:
                self._solutions[play, tile] = solver.solve(ending, (lead - 1, lead + 1), lead)
                spent += share - solver.nodes_left
        return spent

    def ranked(self) -> list[RatedMove]:
        """Rank the plays by their solutions so far. Ties keep the order of the simulation."""
        unseen, rated = self._candidates.situation.unseen, []
        for play, lead in enumerate(self._leads):
            wins = sum(game_result(lead - self._solutions[play, tile].value) for tile in unseen)
            rated.append(self._plays[play]._replace(win_probability=wins / len(unseen)))
        return demote_phony(sorted(rated, key=lambda each: -each.win_probability), self._candidates)

    def unsolved(self, only_decisive: bool = False) -> list[_Draw]:
        """List the unproved draws. The decisive ones are those of the best play and of the played one."""
        best = self.ranked()[0].move if only_decisive else None
        return [
            (play, tile)
            for play, each in enumerate(self._plays)
            if best is None or each.is_played or each.move is best
            for tile in sorted(set(self._candidates.situation.unseen))
            if (play, tile) not in self._solutions or not self._solutions[play, tile].is_exact
        ]
