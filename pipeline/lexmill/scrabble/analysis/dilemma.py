"""What is weighed, and what comes of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.spelling import Codes
from lexmill.scrabble.move import Move


class Situation(NamedTuple):
    """All that the player to move knows."""

    board: Codes
    rack: bytes  # sorted, like `unseen`
    unseen: bytes
    lead: int


class Dilemma(NamedTuple):
    situation: Situation
    moves: Records  # the candidates
    gains: Int64s
    played: int | None  # which of them
    is_phony: bool  # that one, which can then never be the best

    def move(self, candidate: int) -> Move:
        return self.moves.view(np.recarray)[candidate]  # type: ignore[no-any-return]


class Weighed(NamedTuple):
    move: Move
    is_played: bool
    chance: float
    iterations: int | None = None
    value: int | None = None


class Weighing(NamedTuple):
    ranked: list[Weighed]  # the best first
    is_exact: bool = False
    margin: float | None = None  # of error, in the chance that the played move lost
    line: Sequence[Move] = ()


def best_first(weighed: list[Weighed], dilemma: Dilemma) -> list[Weighed]:
    """The same order, but that a phony makes way for the best legal move."""
    if dilemma.is_phony and weighed[0].is_played:
        return [weighed[1], weighed[0], *weighed[2:]]
    return weighed


def chance_of(spread: int) -> float:
    """Of a game that ends so."""
    return (1 + (spread > 0) - (spread < 0)) / 2
