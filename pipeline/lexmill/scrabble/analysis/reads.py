"""Reading the opponent's leave from their last move, as it showed on the board.

Leaves are sampled from the unseen tiles. Each is weighted by how near the move came to the best equity of the
rack that it implies: nobody plays a small word and keeps the rest of a bingo.
"""

from collections import Counter
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.analysis.candidates import Read, Situation
from lexmill.scrabble.analysis.deals import random_deals, seed_for
from lexmill.scrabble.best_moves import best_equities
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.leaves.numbering import number_leaves
from lexmill.scrabble.setup import Setup

_SAMPLES = 1200
_HALVING = 2 * POINT  # each such loss of equity makes a leave half as likely...
_FLOOR = 0.02  # ...but anyone may overlook a move, or have reasons that equity does not know
_WEIGHT_UNITS = 100_000  # weights are whole numbers, so that deals are the same on any machine


class LastMove(NamedTuple):
    """This is all that the opponent's last move showed."""

    board: Codes  # before it
    tiles: bytes  # that a play took from the rack; none for an exchange
    tiles_used: int
    score: int
    came_off: bool


class TileChance(NamedTuple):
    tile: int
    chance: float  # that the opponent holds at least one
    prior: float  # the same for a random rack


def read_leave(setup: Setup, situation: Situation, last: LastMove, seed: int) -> Read | None:
    """Return a read, or None if the move says nothing: it kept no tiles, or does not fit the unseen ones."""
    if last.came_off:
        return _known_tiles(situation.unseen, last.tiles)
    size = setup.rules.rack_size
    if not 0 < last.tiles_used < size:
        return None
    orders = random_deals(situation.unseen, seed_for(situation, ~seed), range(_SAMPLES))
    if last.tiles:
        leaves = orders[:, : size - last.tiles_used]
        racks = np.hstack([leaves, np.tile(np.frombuffer(last.tiles, np.uint8), (_SAMPLES, 1))])
        equities = POINT * last.score + _values(setup, leaves)
    else:
        equities, racks = _keep_best_leaves(setup, orders, size - last.tiles_used), orders[:, :size]
    if (best := best_equities(setup, last.board, racks)) is None:
        return None
    likelihoods = 0.5 ** (np.maximum(best - equities, 0) / _HALVING) + _FLOOR
    return Read(orders, size - last.tiles_used, np.round(_WEIGHT_UNITS * likelihoods).astype(np.int64))


def tile_chances(read: Read, unseen: bytes, rack_size: int) -> list[TileChance]:
    """Return for each unseen tile how likely the opponent is to hold it, now that they have drawn again."""

    def chance_to_draw(copies: int, pool: int, drawn: int) -> float:
        return 1 - comb(max(pool - copies, 0), drawn) / comb(pool, drawn)

    chances, total = [], int(read.weights.sum())
    for tile, copies in sorted(Counter(unseen).items()):
        is_kept = (read.orders[:, : read.kept] == tile).any(axis=1)
        kept = int(read.weights @ is_kept) / total
        drawn = chance_to_draw(copies, len(unseen) - read.kept, rack_size - read.kept)
        chances.append(
            TileChance(tile, kept + (1 - kept) * drawn, chance_to_draw(copies, len(unseen), rack_size))
        )
    return chances


def _known_tiles(unseen: bytes, shown: bytes) -> Read | None:
    """A play that came off leaves no doubt about its tiles."""
    rest = bytes((Counter(unseen) - Counter(shown)).elements())
    if len(shown + rest) != len(unseen):
        return None
    return Read(np.array([list(shown + rest)], np.uint8), len(shown), np.ones(1, np.int64))


def _values(setup: Setup, leaves: Codes) -> Int64s:
    return setup.leaves()[number_leaves(leaves, setup.rules.tiles)].astype(np.int64)


def _keep_best_leaves(setup: Setup, orders: Codes, kept: int) -> Int64s:
    """Move the best leave of that size to the front of each row's rack, and return its value."""
    size = setup.rules.rack_size
    choices = np.array(
        [[*some, *(n for n in range(size) if n not in some)] for some in combinations(range(size), kept)]
    )
    values = _values(setup, orders[:, choices[:, :kept]].reshape(-1, kept)).reshape(len(orders), -1)
    orders[:, :size] = np.take_along_axis(orders, choices[values.argmax(axis=1)], axis=1)
    return np.asarray(values.max(axis=1))
