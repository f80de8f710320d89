"""Choosing how to analyse a turn by the tiles in the bag, and keeping the engines for it."""

from functools import cached_property

from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet, Situation
from lexmill.scrabble.analysis.contest import Engines
from lexmill.scrabble.analysis.draw_solver import DrawSolver
from lexmill.scrabble.analysis.effort import PRE_ENDGAME_BAG, Effort
from lexmill.scrabble.analysis.endgames import analyse_endgame
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.analysis.pre_endgames import analyse_pre_endgame
from lexmill.scrabble.analysis.simulation import simulate
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.setup import Setup
from lexmill.support.errors import LexmillError, OutOfReachError

# A pre-endgame's budget in the nodes of an endgame, by the bag. Two tiles are the most that are often proved.
_BUDGETS = {1: 3, 2: 5}
_BUDGET_OF_OTHERS = 2.5


class Analyst:
    """An analyst serves one setup. Kernels write to its scratch memory, so threads must not share one."""

    def __init__(
        self, setup: Setup, effort: Effort, seed: int, pre_endgame_bag: int = PRE_ENDGAME_BAG
    ) -> None:
        self._setup, self._effort, self._seed = setup, effort, seed
        self._pre_endgame_bag = min(pre_endgame_bag, setup.rules.rack_size - 1)

    def bag_of(self, situation: Situation) -> int:
        return max(len(situation.unseen) - self._setup.rules.rack_size, 0)

    def simulates(self, situation: Situation) -> bool:
        return self.bag_of(situation) > self._pre_endgame_bag

    def candidates_wanted(self, situation: Situation) -> int | None:
        """Return how many moves to list for `analyse`, or None for all. An endgame needs no list."""
        return self._effort.candidates if self.simulates(situation) else None if self.bag_of(situation) else 1

    def analyse(self, candidates: CandidateSet) -> Analysis:
        situation, (plies, listed, iterations, nodes) = candidates.situation, self._effort
        if self.simulates(situation):
            return simulate(self.playouts, candidates, plies, iterations, self._seed)
        if bag := self.bag_of(situation):
            budget = int(nodes * _BUDGETS.get(bag, _BUDGET_OF_OTHERS))
            return analyse_pre_endgame(self._engines, candidates, budget, listed, self._seed)
        return analyse_endgame(self._solver, candidates, nodes, situation.pass_ends_game(self._setup.rules))

    @cached_property
    def playouts(self) -> Playouts:
        setup = self._setup
        assert setup.leave_file  # or only endgames would be analysed
        try:
            chances = setup.leave_file.win_probabilities()
        except LexmillError as error:  # no game is at fault, so this stops a run
            raise OutOfReachError(str(error)) from None
        return Playouts(setup.rules, setup.lexicon(), setup.leaves(), chances)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._setup.rules, self._setup.lexicon())

    @cached_property
    def _engines(self) -> Engines:
        setup = self._setup
        return Engines(
            setup, self.playouts, DrawSolver(setup.rules, setup.lexicon(), setup.leaves(), self._solver)
        )
