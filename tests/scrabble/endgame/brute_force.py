"""Small seeded endgames, and their values by trying every sequence of the oracle's moves."""

import functools
import random
from collections import Counter

import numpy as np

from lexmill.lexicon.tiles import BLANK, TileSet
from lexmill.scrabble.endgame.solver import EndPosition
from lexmill.scrabble.rules import Rules
from tests.helpers import lexicon_of
from tests.scrabble.oracle import all_moves

STUCK = 4  # the D, which no word has


class Puzzle:
    """Rules and a word list of their own, and a board on which a play or two were made."""

    def __init__(self, seed, folder):
        self.chance = chance = random.Random(seed)
        width, height = chance.choice([(4, 4), (5, 3), (3, 4)])
        layout = tuple("".join(chance.choices("....dtDT", k=width)) for _ in range(height))
        tiles = TileSet(tuple("ABCD"), (1, 2, 5, 10), (9,) * 4, 2)
        self.rules = Rules("random", tiles, layout, 3, chance.choice([0, 20]))
        self.words = {bytes(chance.choices([1, 2, 3], k=chance.choice([2, 3, 3, 4]))) for _ in range(9)}
        self.lexicon = lexicon_of(sorted(map(tiles.decode, self.words)), tiles, folder)
        self.board = frozenset()
        self.plays = functools.cache(self._plays)
        self.value = functools.cache(self._value)
        for _ in range(2):
            if plays := self.plays(self.board, bytes([1, 2, 3])):
                self.board = chance.choice(plays)[1]

    def rack(self, size):
        return bytes(sorted(self.chance.choices([1, 2, 3, STUCK, BLANK], [4, 4, 4, 1, 1], k=size)))

    def ending(self, rack, other_rack):
        board = np.zeros((self.rules.height, self.rules.width), np.uint8)
        for (x, y), tile in self.board:
            board[y, x] = tile
        return EndPosition(board, rack, other_rack)

    def value_of(self, ending):
        board = frozenset(((x, y), int(tile)) for (y, x), tile in np.ndenumerate(ending.board) if tile)
        return self.value(board, bytes(sorted(ending.rack)), bytes(sorted(ending.other_rack)), ending.passes)

    def _plays(self, board, rack):
        """Each as its score, the board after it, and the leave."""
        plays = []
        for score, _, vertical, y, x, _, tiles in all_moves(dict(board), list(rack), self.words, self.rules):
            new = {((x, y + n) if vertical else (x + n, y), tile) for n, tile in enumerate(tiles)} - board
            leave = Counter(rack) - Counter(min(tile, BLANK) for _, tile in new)
            plays.append((score, board | new, bytes(sorted(leave.elements()))))
        return plays

    def _value(self, board, rack, other_rack, passes):
        own, other = map(self.rules.tiles.value_of, (rack, other_rack))
        if not other_rack:
            return -2 * own
        if passes == 2:
            return other - own
        values = [
            score - self.value(after, other_rack, leave, 0) for score, after, leave in self.plays(board, rack)
        ]
        return max([*values, -self.value(board, other_rack, rack, passes + 1)])
