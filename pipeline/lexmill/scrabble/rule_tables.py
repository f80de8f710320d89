"""A rule set as kernels read it.

Rows and columns are both *lines*: row n is line n, and column n is line DOWN + n. Lines and the squares
along them count from 1, so a border of empty squares lies all round, and nothing has to test for the edge.
"""

import functools
from typing import Any

import numpy as np

from lexmill.jit.kernels import inline
from lexmill.jit.records import Array, Matrix, Record, field
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.leaves.numbering import leave_terms
from lexmill.scrabble.rules import LETTER_PREMIUMS, MOST_SCORELESS, WORD_PREMIUMS, Rules
from lexmill.support import limits

SQUARES = DOWN = limits.BOARD_SIDE + 2
LINES = 2 * DOWN


class RuleTables(Record):
    width: int
    height: int
    rack_size: int
    exchange_bag: int
    scoreless_turns: int  # that end the game
    passes: int  # likewise
    is_symmetric: int  # the layout is the same across and down
    alphabet: int  # a bit for each letter
    bonus: Array[int] = field("i8", SQUARES)  # by the number of new tiles
    values: Array[int] = field("i1", 2 * BLANK)  # by tile; 0 for a blank, played or not
    leave_terms: Matrix[int] = field("i8", limits.RACK_TILES, BLANK + 1)
    squares: Array[int] = field("i8", LINES)  # a bit for each square of the line that is on the board
    letter_premium: Matrix[int] = field("i1", LINES, SQUARES)
    word_premium: Matrix[int] = field("i1", LINES, SQUARES)


@inline
def crosswise(line: int, square: int) -> tuple[int, int]:
    """Return the line that crosses this one at a square, and that same square's number along it."""
    return (~line & DOWN) + square, line & (DOWN - 1)


@functools.lru_cache(maxsize=16)
def rule_tables(rules: Rules) -> RuleTables:
    """Return the tables of a rule set. They are shared, so copy them into a record of your own."""
    tables: Any = RuleTables.zeroed()
    rows, columns = slice(1, rules.height + 1), slice(1, rules.width + 1)
    tables.width, tables.height, tables.rack_size = rules.width, rules.height, rules.rack_size
    tables.exchange_bag = rules.exchange_bag
    tables.scoreless_turns = rules.scoreless_turns or MOST_SCORELESS
    tables.passes = rules.passes or MOST_SCORELESS
    tables.is_symmetric = rules.layout == tuple(map("".join, zip(*rules.layout, strict=True)))
    tables.alphabet = (2 << len(rules.tiles.letters)) - 2
    tables.bonus[rules.rack_size] = rules.bonus
    tables.values[1 : len(rules.tiles.values) + 1] = rules.tiles.values
    tables.leave_terms[:] = leave_terms(rules.tiles)
    tables.squares[rows], tables.squares[DOWN:][columns] = (2 << rules.width) - 2, (2 << rules.height) - 2
    for table, premiums in ((tables.letter_premium, LETTER_PREMIUMS), (tables.word_premium, WORD_PREMIUMS)):
        factors = np.array([[premiums.get(square, 1) for square in row] for row in rules.layout])
        table[rows, columns], table[DOWN:][columns, rows] = factors, factors.T
    return tables  # type: ignore[no-any-return]
