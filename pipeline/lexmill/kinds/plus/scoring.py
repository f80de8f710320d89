"""The rules of Scrabble+: four players, no board, and a word is worth the sum of its letters.

This module imports only the standard library, so that `ex1` works without any other package.
"""

from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import NamedTuple

SEATS = 4
HAND_SIZE = 8
TILE_COUNT = 130
LEFTOVER_COST = 3

_LETTERS_WORTH = ((1, "aeilnorstu"), (2, "dg"), (3, "bcmp"), (4, "fhvwy"), (5, "k"), (8, "jx"), (10, "qz"))
_VALUES = MappingProxyType({c: value for value, group in _LETTERS_WORTH for c in group + group.upper()})


class IllegalTurnError(ValueError):
    """A word that cannot have been played. `seat` and `round` count from 0."""

    def __init__(self, seat: int, round: int, word: str, cause: str) -> None:
        super().__init__(f"player {seat + 1}, turn {round + 1}: {word[:40]!r} {cause}")
        self.seat, self.round, self.word = seat, round, word


class PlusTurn(NamedTuple):
    """A word, with the hand sizes, the bag and the totals after it was played and the hand refilled."""

    seat: int
    word: str
    score: int
    hands: tuple[int, ...]
    bag: int
    totals: tuple[int, ...]


class PlusResult(NamedTuple):
    turns: list[PlusTurn]
    finished: bool
    scores: list[int]


def ex1(
    g1: Sequence[str],
    g2: Sequence[str],
    g3: Sequence[str],
    g4: Sequence[str],
    dim_hand: int = HAND_SIZE,
    num_letters: int = TILE_COUNT,
) -> list[int]:
    """Return the four final scores of a Scrabble+ game, or the running totals if the log stops early.

    >>> ex1(["seta", "peeks", "deter"], ["reo", "pumas"], ["xx", "xx"], ["frs", "bern"], 5, 40)
    [21, 3, 23, 9]
    """
    return play_out((g1, g2, g3, g4), dim_hand, num_letters).scores


def deal(hand_size: int, tile_count: int) -> tuple[list[int], int]:
    """Return the size of each opening hand, and the number of tiles left in the bag."""
    hands = [max(0, min(hand_size, tile_count - seat * hand_size)) for seat in range(SEATS)]
    return hands, tile_count - sum(hands)


def play_out(words: Sequence[Sequence[str]], hand_size: int, tile_count: int) -> PlusResult:
    """Play until someone goes out, or the player to move has no word left."""
    turns = list(_play_turns(words, hand_size, tile_count))
    if not turns:
        return PlusResult(turns, False, [0] * SEATS)
    last = turns[-1]
    if last.hands[last.seat]:
        return PlusResult(turns, False, list(last.totals))
    for seat, round in unplayed_words(words, len(turns)):
        raise IllegalTurnError(seat, round, words[seat][round], "is played after the end of the game")
    scores = [total - LEFTOVER_COST * hand for total, hand in zip(last.totals, last.hands, strict=True)]
    return PlusResult(turns, True, scores)


def unplayed_words(words: Sequence[Sequence[str]], turns: int) -> Iterator[tuple[int, int]]:
    """Yield the seat and the round of each word that the first `turns` turns did not use, in turn order."""
    for turn in range(turns, SEATS * max(map(len, words))):
        round, seat = divmod(turn, SEATS)
        if round < len(words[seat]):
            yield seat, round


def _play_turns(words: Sequence[Sequence[str]], hand_size: int, tile_count: int) -> Iterator[PlusTurn]:
    hands, bag = deal(hand_size, tile_count)
    totals = [0] * SEATS
    value_of = dict(_VALUES).__getitem__
    for round in range(len(words[0])):
        for seat, own_words in enumerate(words):
            if round == len(own_words):
                return
            word = own_words[round]
            if len(word) > hands[seat]:
                cause = f"needs {len(word)} tiles; the hand has {hands[seat]}"
                raise IllegalTurnError(seat, round, word, cause)
            try:
                score = sum(map(value_of, word))
            except KeyError as error:
                raise IllegalTurnError(seat, round, word, f"has {error}; expected letters A to Z") from None
            drawn = min(len(word), bag)
            bag -= drawn
            hands[seat] += drawn - len(word)
            totals[seat] += score
            yield PlusTurn(seat, word, score, tuple(hands), bag, tuple(totals))
            if not hands[seat]:
                return
