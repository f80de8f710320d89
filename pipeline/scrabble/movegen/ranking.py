"""Finding and ranking the moves of a batch of positions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.scrabble.movegen.kernel import search_positions
from pipeline.scrabble.movegen.memory import AHEAD, ANY_LETTER, Search
from pipeline.scrabble.position import Positions
from pipeline.scrabble.rule_tables import rule_tables
from pipeline.scrabble.rules import Rules

MOVES_AT_A_TIME = 1 << 18
_SHORTLIST_ROWS = 1 << 16  # kept for reuse, beyond the room that the longest possible ones need


class Found(NamedTuple):
    """Packed moves, by position and then by rank, for some consecutive positions of a batch."""

    searched: slice
    positions: Int64s
    ranks: Int64s  # from 1
    moves: Int64s
    bingos: Int64s  # for each position searched: its best bingo, or NO_MOVE


def find_moves(rules: Rules, lexicon: Lexicon, positions: Positions, top: int | None) -> Iterator[Found]:
    """The `top` best moves (None: all) of each board and rack, in runs of bounded size."""
    boards, racks = positions
    if boards.shape[1:] != (rules.height, rules.width) or racks.shape != (len(boards), rules.rack_size):
        raise ValueError("the boards and racks do not have the shape that the rules give")
    search = _new_search(rules, top)
    moves = np.empty(MOVES_AT_A_TIME, np.int64)
    candidates = np.empty((AHEAD * len(lexicon.words) + _SHORTLIST_ROWS, 2), np.int64)
    start = 0
    while start < len(boards):
        ends, bingos = np.empty((2, len(boards) - start), np.int64)
        count = search_positions(
            search, lexicon, boards[start:], racks[start:], candidates, moves, ends, bingos
        )
        if count:
            indices, ranks, ranked = _rank(moves, np.concatenate([[0], ends[:count]]), top)
            yield Found(slice(start, start + count), start + indices, ranks, ranked, bingos[:count])
        else:
            moves = np.empty(ends[0], np.int64)
        start += count


def _new_search(rules: Rules, top: int | None) -> Search:
    """As if the last position had been an empty board."""
    search = Search.zeroed()
    search.rules, search.kept.top = rule_tables(rules), top or np.iinfo(np.int64).max
    np.asarray(search.lines.joining).fill(ANY_LETTER)
    return search


def _rank(moves: Int64s, edges: Int64s, top: int | None) -> tuple[Int64s, Int64s, Int64s]:
    moves, counts = moves[: edges[-1]], np.diff(edges)
    if top == 1:
        positions = np.flatnonzero(counts)
        return positions, np.ones_like(positions), np.minimum.reduceat(moves, edges[positions])
    for start, end in pairwise(edges.tolist()):
        moves[start:end].sort()
    positions = np.repeat(np.arange(len(counts)), counts)
    ranks = np.arange(1, len(moves) + 1) - edges[positions]
    if top is None:
        return positions, ranks, moves.copy()
    kept = ranks <= top
    return positions[kept], ranks[kept], moves[kept]
