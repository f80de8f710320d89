"""Every leave has a number, so a table of leaves is a plain array and a look-up needs no search.

Take a leave's tiles in the search's order. Its number is the sum of one *term* for each, which depends on the
tile and on its place. The empty leave is 0, then come all of one tile, all of two, and so on without a hole.
"""

import functools
from math import comb

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import BLANK, Codes, TileSet
from lexmill.scrabble.rules import Rules
from lexmill.support import limits


def table_length(rules: Rules) -> int:
    """Return the length of a table. Every leave shorter than a rack has a number, even an impossible one."""
    return comb(len(rules.tiles.letters) + rules.rack_size, rules.rack_size - 1)


@functools.cache
def leave_terms(tiles: TileSet) -> Int64s:
    """Return what each tile adds to a leave's number, by its place in the leave and by tile."""
    order = _in_search_order(tiles)
    terms = np.zeros((limits.RACK_TILES, BLANK + 1), np.int64)
    for place in range(limits.RACK_TILES):
        shorter = comb(len(order) + place - 1, place)
        terms[place, order] = [shorter + comb(rank + place, place + 1) for rank in range(len(order))]
    return terms


def number_leaves(leaves: Codes, tiles: TileSet) -> Int64s:
    """Return the number of each leave, which is a row of tiles and zeros in any order."""
    order = [*_in_search_order(tiles), 0]
    ranks = np.zeros(BLANK + 1, np.uint8)
    ranks[order] = range(len(order))
    terms, numbers = leave_terms(tiles)[:, order], np.zeros(len(leaves), np.int64)
    for place, column in enumerate(np.sort(ranks[leaves], axis=1).T):
        numbers += terms[place, column]
    return numbers


def sort_leaves(leaves: Codes) -> Codes:
    """Sort each leave as players write it: blanks, then letters in order, then the zeros."""
    order = np.array([BLANK, *range(1, BLANK), 0], np.uint8)
    return order[np.sort(np.argsort(order).astype(np.uint8)[leaves], axis=1)]


def possible_leaves(rules: Rules) -> Codes:
    """List every leave but the empty one that the tile set can give, each sorted, in dictionary order."""
    longest = rules.rack_size - 1
    leaves, lengths = np.zeros((1, longest), np.uint8), np.zeros(1, np.int64)
    for tile, copies in [(BLANK, rules.tiles.blanks), *enumerate(rules.tiles.counts, 1)]:
        grown, grown_lengths = [leaves], [lengths]
        for _ in range(min(copies, longest)):
            has_room = grown_lengths[-1] < longest
            longer, ends = grown[-1][has_room], grown_lengths[-1][has_room]
            longer[np.arange(len(longer)), ends] = tile
            grown.append(longer)
            grown_lengths.append(ends + 1)
        leaves, lengths = np.concatenate(grown), np.concatenate(grown_lengths)
    keys = np.where(leaves == BLANK, 1, leaves + (leaves > 0))
    return leaves[np.lexsort(keys.T[::-1])[1:]] if longest else leaves[:0]


@functools.cache
def _in_search_order(tiles: TileSet) -> list[int]:
    """List the tiles with the most valuable first, as the move search sorts a rack."""
    values = {BLANK: 0, **dict(enumerate(tiles.values, 1))}
    return sorted(values, key=lambda tile: (values[tile], tile), reverse=True)
