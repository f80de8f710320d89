"""The candidate moves of one turn, and the form that every analysis of them takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.move import MoveRecord
from lexmill.scrabble.rules import Rules

MARGIN = 2.58  # standard errors, for 99%
_DECIDED = 0.005


class Situation(NamedTuple):
    """A situation is all that the player to move knows."""

    board: Codes
    rack: bytes  # sorted, like `unseen`
    unseen: bytes
    lead: int
    scoreless: int = 0  # turns in a row, just before
    passes: int = 0  # likewise

    def pass_ends_game(self, rules: Rules) -> bool:
        return rules.ends_game(self.scoreless + 1, self.passes + 1)


class Read(NamedTuple):
    """A read is a guess at the opponent's leave: a sample of leaves, each weighted by how likely it is."""

    orders: Codes  # each row has the unseen tiles, a leave first
    kept: int  # the tiles in a leave
    weights: Int64s


class CandidateSet(NamedTuple):
    situation: Situation
    moves: Records  # the candidates
    leave_values: Int64s
    played: int | None  # the index of the move that was made, if one was
    is_phony: bool  # the played move is a phony, and so can never be the best
    read: Read | None = None

    def move(self, candidate: int) -> MoveRecord:
        return self.moves.view(np.recarray)[candidate]  # type: ignore[no-any-return]


class DrawResult(NamedTuple):
    """This is how a play that empties the bag fares if it draws these tiles."""

    tiles: bytes
    chance: float  # of drawing them
    result: float  # 1 for a win, 0.5 for a draw
    is_proved: bool
    reply: MoveRecord | None  # by which the opponent wins or draws


class RatedMove(NamedTuple):
    move: MoveRecord
    is_played: bool
    win_probability: float
    iterations: int | None = None
    value: int | None = None
    is_proved: bool = False
    draws: Sequence[DrawResult] = ()


class Analysis(NamedTuple):
    ranked: list[RatedMove]  # the best first
    is_exact: bool = False
    margin: float | None = None  # of error, in the win probability that the played move lost
    line: Sequence[MoveRecord] = ()  # the best moves of both players, in an endgame
    # If the win probabilities cannot tell the played move from the best: the spread lost, and its margin.
    spread_lost: tuple[float, float] | None = None


def demote_phony(rated: list[RatedMove], candidates: CandidateSet) -> list[RatedMove]:
    """Swap the first two moves of a ranking if the first is a phony, so that the best move is legal."""
    if candidates.is_phony and rated[0].is_played:
        return [rated[1], rated[0], *rated[2:]]
    return rated


def is_decided(best: float, played: float) -> bool:
    """Say whether two win probabilities are too near 0 or 1 to tell their moves apart, as Macondo does."""
    return best < _DECIDED or min(best, played) > 1 - _DECIDED


def game_result(spread: int) -> float:
    """Return 1 for a final spread that wins, 0.5 for a draw and 0 for a loss."""
    return (1 + (spread > 0) - (spread < 0)) / 2
