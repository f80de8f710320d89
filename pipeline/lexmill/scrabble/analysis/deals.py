"""Deals, which are orders of the unseen tiles: the opponent's rack first, and then the bag."""

from collections import Counter
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np

from lexmill.jit.kernels import kernel, step
from lexmill.jit.records import Matrix, Record, field
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.analysis.candidates import Read, Situation
from lexmill.scrabble.game import GameState, Rack, refill
from lexmill.scrabble.random_numbers import RandomState, seed_rng, shuffle
from lexmill.scrabble.rule_tables import SQUARES
from lexmill.support.hashes import short_hash

_GOLDEN_STEP = 2654435769  # of 2**32: its multiples spread evenly, however many are taken


class Draws(NamedTuple):
    """These are deals that differ in the bag, each weighted by the number of ways to draw it."""

    deals: Codes
    weights: Int64s

    def part(self, rows: slice) -> "Draws":
        return Draws(self.deals[rows], self.weights[rows])


class Start(Record):
    """This is a Situation as kernels read it, without the unseen tiles."""

    board: Matrix[int] = field("u1", SQUARES, SQUARES)
    rack: Rack
    lead: int
    scoreless: int
    passes: int


def seed_for(situation: Situation, seed: int) -> int:
    """Make a seed from what the player sees, so that the same position gets the same deals in any game."""
    return int(short_hash(situation.board.tobytes(), situation.rack, seed), 16) >> 1


def random_deals(unseen: bytes, seed: int, numbers: range, read: Read | None = None) -> Codes:
    """Shuffle the unseen tiles once for each number. With a read, a deal starts with one of its leaves."""
    deals: Codes
    if read:
        ends = np.cumsum(read.weights)
        points = np.arange(numbers.start + 1, numbers.stop + 1) * _GOLDEN_STEP % 2**32
        deals = read.orders[np.searchsorted(ends, points / 2**32 * ends[-1], "right")]
    else:
        deals = np.tile(np.frombuffer(unseen, np.uint8), (len(numbers), 1))
    _shuffle_rows(RandomState.zeroed(), deals, read.kept if read else 0, seed, numbers.start)
    return deals


def every_draw(unseen: bytes, bag: int, seed: int, in_order: bool = False) -> Draws:
    """List in a random order each set of tiles that the bag may hold or, `in_order`, each sequence."""
    ways = Counter((permutations if in_order else combinations)(unseen, bag))
    rows = [[*(Counter(unseen) - Counter(tiles)).elements(), *tiles] for tiles in ways]
    order = np.argsort(np.random.PCG64(seed).random_raw(len(rows)), kind="stable")
    deals = np.array(rows, np.uint8)[order]
    if not in_order:
        _shuffle_rows(RandomState.zeroed(), deals, len(unseen) - bag, seed, 0)
    return Draws(deals, np.array(list(ways.values()), np.int64)[order])


def set_start(start: Any, situation: Situation) -> None:
    (height, width), rack = situation.board.shape, start.rack
    start.board[:height, :width] = situation.board
    rack.length, rack.tiles[:] = len(situation.rack), list(situation.rack.ljust(len(rack.tiles), b"\0"))
    start.lead, start.scoreless, start.passes = situation.lead, situation.scoreless, situation.passes


@step
def start_deal(game: GameState, start: Start, deal: Codes) -> None:
    """Put a game back to the start, with the first seat to move and the unseen tiles dealt."""
    for y in range(game.rules.height):
        for x in range(game.rules.width):
            game.board[y + 1, x + 1] = start.board[y, x]
    for place in range(len(deal)):
        game.bag[place] = deal[place]
    game.to_move = game.drawn = game.scores[1] = game.racks[1].length = 0
    game.bagged, game.scores[0], game.racks[0] = len(deal), start.lead, start.rack
    game.scoreless, game.passes = start.scoreless, start.passes
    refill(game, game.racks[1])


@kernel
def _shuffle_rows(rng: RandomState, rows: Codes, fixed: int, seed: int, first_number: int) -> None:
    """Shuffle all but the first tiles of each row. A row's order depends only on the seed and its number."""
    for row in range(len(rows)):
        seed_rng(rng, seed, first_number + row)
        shuffle(rng, rows[row], fixed, rows.shape[1], rows.shape[1] - fixed)
