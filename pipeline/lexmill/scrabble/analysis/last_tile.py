"""Analysing a pre-endgame with one tile in the bag. Any play draws it, so each unseen tile is an endgame."""

from collections import Counter

from lexmill.scrabble.analysis.dilemma import Analysis, CandidateSet, RatedMove, demote_phony, game_result
from lexmill.scrabble.endgame.solver import EndgameSolution, EndPosition, Solver
from lexmill.scrabble.move import PLAY

_Draw = tuple[int, int]  # a play's place in the list, and the tile


def analyse_pre_endgame(
    solver: Solver, candidates: CandidateSet, simulated: Analysis, nodes: int
) -> Analysis:
    """Rank the simulated plays by the share of their endgames that they win, within a budget of nodes.

    Every draw gets a first look. Then those of the best play and of the played one have first call.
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


class _Endgames:
    """This holds an endgame for each play and draw. It asks only who wins, which is far less work."""

    def __init__(self, solver: Solver, candidates: CandidateSet, plays: list[RatedMove]) -> None:
        self._solver, self._candidates, self._plays = solver, candidates, plays
        self._levels = [
            candidates.situation.lead + int(each.move.score) for each in plays
        ]  # the reply that ties
        self._solutions: dict[_Draw, EndgameSolution] = {}

    def solve(self, draws: list[_Draw], nodes: int) -> int:
        """Solve the draws in turn, each with an equal share of the nodes left. Return the nodes spent."""
        (board, rack, unseen, _), solver, spent = self._candidates.situation, self._solver, 0
        for done, (play, tile) in enumerate(draws):
            drawn, level = bytes([tile]), self._levels[play]
            ending = EndPosition(board, rack, unseen.replace(drawn, b"", 1)).after(
                self._plays[play].move, drawn
            )
            solver.nodes_left = share = (nodes - spent) // (len(draws) - done)
            if share > 0 or (play, tile) not in self._solutions:
                self._solutions[play, tile] = solver.solve(ending, (level - 1, level + 1), level)
                spent += share - solver.nodes_left
        return spent

    def ranked(self) -> list[RatedMove]:
        """Rank the plays by their solutions so far. Ties keep the order of the simulation."""
        unseen, rated = self._candidates.situation.unseen, []
        for play, level in enumerate(self._levels):
            wins = sum(game_result(level - self._solutions[play, tile].value) for tile in unseen)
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
