"""One tile in the bag. Any play draws it, so each unseen tile leads to an endgame."""

from collections import Counter

from lexmill.scrabble.analysis.dilemma import Dilemma, Weighed, Weighing, best_first, chance_of
from lexmill.scrabble.endgame.solver import EndPosition, Solution, Solver
from lexmill.scrabble.move import PLAY

_Draw = tuple[int, int]  # a play's place in the list, and the tile


def weigh_draws(solver: Solver, dilemma: Dilemma, simulated: Weighing, nodes: int) -> Weighing:
    """A first look at every draw; then those that decide the verdict have first call on the nodes."""
    draws = _Draws(solver, dilemma, [each for each in simulated.ranked if each.move.kind == PLAY])
    solver.allow(nodes)
    nodes -= draws.solve(draws.unsolved(), nodes // 4)
    for _ in range(3):  # easy draws leave nodes over, and the lead may change hands
        nodes -= draws.solve(draws.unsolved(only_decisive=True), nodes * 2 // 3)
    for _ in range(2):
        nodes -= draws.solve(draws.unsolved(), nodes)
    ranked, copies = draws.ranked(), Counter(dilemma.situation.unseen)
    doubt = sum(copies[tile] for _, tile in draws.unsolved(only_decisive=True)) / copies.total()
    margin = None if dilemma.played is None else min(doubt, 1) * (not ranked[0].is_played)
    return Weighing(ranked, not draws.unsolved(), margin)


class _Draws:
    """Only who wins is asked, which is far less work than by how much."""

    def __init__(self, solver: Solver, dilemma: Dilemma, plays: list[Weighed]) -> None:
        self._solver, self._dilemma, self._plays = solver, dilemma, plays
        self._levels = [dilemma.situation.lead + int(each.move.score) for each in plays]  # a drawn game
        self._solutions: dict[_Draw, Solution] = {}

    def solve(self, draws: list[_Draw], nodes: int) -> int:
        """Each has an equal share of the nodes that are left. Returns how many were spent."""
        (board, rack, unseen, _), solver, spent = self._dilemma.situation, self._solver, 0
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

    def ranked(self) -> list[Weighed]:
        """Ties keep the order of the simulation."""
        unseen, weighed = self._dilemma.situation.unseen, []
        for play, level in enumerate(self._levels):
            wins = sum(chance_of(level - self._solutions[play, tile].value) for tile in unseen)
            weighed.append(self._plays[play]._replace(chance=wins / len(unseen)))
        return best_first(sorted(weighed, key=lambda each: -each.chance), self._dilemma)

    def unsolved(self, only_decisive: bool = False) -> list[_Draw]:
        """The decisive ones are those of the best play and of the one that was made."""
        best = self.ranked()[0].move if only_decisive else None
        return [
            (play, tile)
            for play, each in enumerate(self._plays)
            if best is None or each.is_played or each.move is best
            for tile in sorted(set(self._dilemma.situation.unseen))
            if (play, tile) not in self._solutions or not self._solutions[play, tile].is_exact
        ]
