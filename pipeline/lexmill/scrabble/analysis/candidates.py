"""The candidate moves of one turn, and the form that every analysis of them takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.move import MoveRecord


class Situation(NamedTuple):
    """A situation is all that the player to move knows."""

    board: Codes
    rack: bytes  # sorted, like `unseen`
    unseen: bytes
    lead: int


class CandidateSet(NamedTuple):
    situation: Situation
    moves: Records  # the candidates
    leave_values: Int64s
    played: int | None  # the index of the move that was made, if one was
    is_phony: bool  # the played move is a phony, and so can never be the best

    def move(self, candidate: int) -> MoveRecord:
        return self.moves.view(np.recarray)[candidate]  # type: ignore[no-any-return]


class RatedMove(NamedTuple):
    move: MoveRecord
    is_played: bool
    win_probability: float
    iterations: int | None = None
    value: int | None = None


class Analysis(NamedTuple):
    ranked: list[RatedMove]  # the best first
    is_exact: bool = False
    margin: float | None = None  # of error, in the win probability that the played move lost
    line: Sequence[MoveRecord] = ()  # the best moves of both players, in an endgame


def demote_phony(rated: list[RatedMove], candidates: CandidateSet) -> list[RatedMove]:
    """Swap the first two moves of a ranking if the first is a phony, so that the best move is legal."""
    if candidates.is_phony and rated[0].is_played:
        return [rated[1], rated[0], *rated[2:]]
    return rated
