"""Finding and ranking the moves of a batch of positions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.scrabble.equity import LACKING, NO_LEAVES, Leaves, Rank, Unseen
from lexmill.scrabble.movegen.kernel import search_positions
from lexmill.scrabble.movegen.memory import ANY_LETTER, QUEUED_SLOTS, Best, Search
from lexmill.scrabble.movegen.packing import NO_MOVE
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rule_tables import rule_tables
from lexmill.scrabble.rules import Rules

MOVES_AT_A_TIME = 1 << 18
_SHORTLIST_ROWS = 1 << 16  # kept for reuse, beyond the room that the longest possible ones need


class RankedMoves(NamedTuple):
    """These are packed moves, by position and then by rank, for consecutive positions of a batch."""

    searched: slice
    positions: Int64s
    ranks: Int64s  # from 1
    moves: Int64s
    bests: Records  # a Best for each position searched


def find_moves(
    rules: Rules,
    lexicon: Lexicon,
    positions: Positions,
    top: int | None,
    leaves: Leaves = NO_LEAVES,
    unseen: Records | None = None,
    rank: Rank = "score",
    top_two: int = 0,
) -> Iterator[RankedMoves]:
    """Yield the `top` best moves of each position, or all for None, in parts of bounded size.

    With `leaves`, give an Unseen for each position. One that has no equity is ranked by score. `top_two` is
    as in SearchParameters.
    """
    boards, racks = positions
    if boards.shape[1:] != (rules.height, rules.width) or racks.shape != (len(boards), rules.rack_size):
        raise ValueError("the boards and racks do not have the shape that the rules give")
    unseen = np.zeros(len(boards), Unseen.dtype) if unseen is None else unseen
    search, word_buffer = new_search(rules, top, rank), new_word_buffer(lexicon)
    search.parameters.top_two = top_two * (top == 1)
    moves = np.empty((MOVES_AT_A_TIME, 2), np.int64)
    start = 0
    while start < len(boards):
        ends, bests = np.empty(len(boards) - start, np.int64), np.empty(len(boards) - start, Best.dtype)
        rest = boards[start:], racks[start:], unseen[start:]
        if count := search_positions(search, lexicon, leaves, *rest, word_buffer, moves, ends, bests):
            edges, bests = np.concatenate([[0], ends[:count]]), bests[:count]
            rows, ranks, ranked = _pick_best(bests, rank) if top == 1 else _rank(moves, edges, top, rank)
            yield RankedMoves(slice(start, start + count), start + rows, ranks, ranked, bests)
        else:
            moves = np.empty((ends[0], 2), np.int64)
        start += count


def new_search(rules: Rules, top: int | None, rank: Rank) -> Search:
    """Make the search's working memory, as it would be after searching an empty board."""
    search = Search.zeroed()
    search.rules = rule_tables(rules)
    search.parameters.top, search.parameters.by_equity = top or np.iinfo(np.int64).max, rank == "equity"
    search.parameters.least_equity = LACKING
    np.asarray(search.lines.extensions).fill(ANY_LETTER)
    return search


def new_word_buffer(lexicon: Lexicon) -> Int64s:
    return np.empty((QUEUED_SLOTS * len(lexicon.words) + _SHORTLIST_ROWS, 2), np.int64)


def _pick_best(bests: Records, rank: Rank) -> tuple[Int64s, Int64s, Int64s]:
    """Return the positions that have a best move, a rank of 1 for each, and those moves."""
    moves = np.where(bests["has_equity"] & (rank == "equity"), bests["move"], bests["play"])
    positions = np.flatnonzero(moves != NO_MOVE)
    return positions, np.ones_like(positions), moves[positions]


def _rank(listed: Int64s, edges: Int64s, top: int | None, rank: Rank) -> tuple[Int64s, Int64s, Int64s]:
    """Sort the moves between each two `edges`, and return the positions, ranks and moves of the `top`."""
    moves, worths = listed[: edges[-1], 0].copy(), listed[: edges[-1], 1]
    for start, end in pairwise(edges.tolist()):
        own = moves[start:end]
        if rank == "equity":
            own[:] = own[np.lexsort((own, -worths[start:end]))]
        else:
            own.sort()
    positions = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    ranks = np.arange(1, len(moves) + 1) - edges[positions]
    kept = slice(None) if top is None else ranks <= top
    return positions[kept], ranks[kept], moves[kept]
