"""The moves of a pre-endgame, and the form in which a search among them gives its choice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.candidates import CandidateSet, RatedMove
from lexmill.scrabble.analysis.contest import Contest, Engines
from lexmill.scrabble.analysis.deals import Draws, every_draw, seed_for
from lexmill.scrabble.analysis.draw_results import DrawResults
from lexmill.scrabble.move import PASS, PLAY


class MoveField(NamedTuple):
    """A field has all the moves of a pre-endgame, which are known by their places among the candidates."""

    engines: Engines
    candidates: CandidateSet
    bag: int
    seed: int
    draws: Draws
    is_modelled: NDArray[np.bool_]  # the move leaves tiles in the bag, and the game goes on

    @property
    def legal(self) -> Int64s:
        """The moves that may be best, which a phony may not."""
        moves = np.arange(len(self.is_modelled))
        return moves[moves != self.candidates.played] if self.candidates.is_phony else moves

    def contest(self, moves: Int64s, draws: Draws) -> Contest:
        situation, is_modelled = self.candidates.situation, bool(self.is_modelled[moves[0]])
        return Contest(self.engines, situation, self.candidates.moves[moves], draws, is_modelled)

    def with_played(self, best: int) -> list[int]:
        played = self.candidates.played
        return [best] if played is None or played == best else [best, played]

    def rated(self, move: int, results: DrawResults) -> RatedMove:
        deals = None if results.is_proved else len(results.outcomes)
        played, record = move == self.candidates.played, self.candidates.move(move)
        return RatedMove(record, played, results.chance, deals, is_proved=results.is_proved)


class Choice(NamedTuple):
    finalists: list[int]  # the best move, and then the played one if that is another
    results: list[DrawResults]  # of each finalist
    runners_up: Sequence[RatedMove]
    most: float = 1  # it is proved that no move has a better chance


def field_of(engines: Engines, candidates: CandidateSet, seed: int) -> MoveField:
    situation, moves, rules = candidates.situation, candidates.moves, engines.setup.rules
    bag, seed = len(situation.unseen) - rules.rack_size, seed_for(situation, seed)
    is_modelled = (moves["kind"] != PLAY) | (moves["tiles_used"] < bag)
    if situation.pass_ends_game(rules):
        is_modelled &= moves["kind"] != PASS
    return MoveField(engines, candidates, bag, seed, every_draw(situation.unseen, bag, seed), is_modelled)
