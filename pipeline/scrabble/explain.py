"""Why a move scores what it does, word by word."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.notation import Move
from pipeline.scrabble.rules import LETTER_PREMIUMS, WORD_PREMIUMS, Rules

Square = tuple[int, int]  # y, x


class ScoredWord(NamedTuple):
    word: str
    letters: list[tuple[int, int]]  # each tile's value and its multiplier
    multiplier: int

    @property
    def score(self) -> int:
        return self.multiplier * sum(value * times for value, times in self.letters)


def play(board: Codes, move: Move, rules: Rules) -> tuple[Codes, list[Square]]:
    """The board after the move, and the squares of its new tiles."""
    after = board.copy()
    tiles = rules.tiles.encode(move.move.partition(" ")[2], apart=True)
    squares = [(move.y + n, move.x) if move.vertical else (move.y, move.x + n) for n in range(len(tiles))]
    for square, tile in zip(squares, tiles, strict=True):
        after[square] = tile
    return after, [square for square in squares if not board[square]]


def scored_words(after: Codes, new: list[Square], vertical: bool, rules: Rules) -> Iterator[ScoredWord]:
    """The main word, then each cross word."""
    values = [0, *rules.tiles.values]
    for squares in [
        _word_at(after, new[0], vertical),
        *(_word_at(after, square, not vertical) for square in new),
    ]:
        if len(squares) > 1:
            tiles = bytes(after[square] for square in squares)
            premiums = [rules.layout[y][x] if (y, x) in new else "." for y, x in squares]
            letters = [
                (values[t] if t < BLANK else 0, LETTER_PREMIUMS.get(p, 1))
                for t, p in zip(tiles, premiums, strict=True)
            ]
            yield ScoredWord(
                rules.tiles.decode(tiles), letters, prod(WORD_PREMIUMS.get(p, 1) for p in premiums)
            )


def _word_at(board: Codes, square: Square, vertical: bool) -> list[Square]:
    y, x = square
    line, start = (board[:, x], y) if vertical else (board[y], x)
    end = start
    while start > 0 and line[start - 1]:
        start -= 1
    while end < len(line) and line[end]:
        end += 1
    return [(n, x) if vertical else (y, n) for n in range(start, end)]
