"""Finding and ranking the moves of a batch of positions, with the kernel that runs the stages in order."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexmill.jit.kernels import inline, large_kernel
from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.equity import LACKING, NO_LEAVES, Leaves, Rank, Unseen
from lexmill.scrabble.movegen import upper_bounds
from lexmill.scrabble.movegen.anagrams import forget_shortlists, queue_slots
from lexmill.scrabble.movegen.board import load_board, update_lines
from lexmill.scrabble.movegen.cutoffs import offer_exchanges, reset_goals, set_leave_values
from lexmill.scrabble.movegen.fill import fill_slot
from lexmill.scrabble.movegen.memory import ANY_LETTER, QUEUED_SLOTS, Best, Search
from lexmill.scrabble.movegen.packing import NO_MOVE
from lexmill.scrabble.movegen.rack import group_subsets, list_subsets, load_rack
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


class SearchArrays(NamedTuple):
    """These are the search's inputs and outputs. Their sizes vary, so they are no part of a Search."""

    boards: Codes
    racks: Codes
    unseen: Records
    word_buffer: Int64s  # for shortlists
    moves: Int64s  # packed, each with its worth
    ends: Int64s  # of each position's moves
    bests: Records


def find_moves(
    rules: Rules,
    lexicon: Lexicon,
    positions: Positions,
    top: int | None,
    leaves: Leaves = NO_LEAVES,
    unseen: Records | None = None,
    rank: Rank = "score",
    top_two: int = 0,
    only_equity: bool = False,
) -> Iterator[RankedMoves]:
    """Yield the `top` best moves of each position, or all for None, in parts of bounded size.

    With `leaves`, give an Unseen for each position. One that has no equity is ranked by score. `top_two` and
    `only_equity` are as in SearchParameters.
    """
    boards, racks = positions
    if boards.shape[1:] != (rules.height, rules.width) or racks.shape != (len(boards), rules.rack_size):
        raise ValueError("the boards and racks do not have the shape that the rules give")
    unseen = np.zeros(len(boards), Unseen.dtype) if unseen is None else unseen
    search, word_buffer = new_search(rules, top, rank), new_word_buffer(lexicon)
    search.parameters.top_two, search.parameters.only_equity = top_two * (top == 1), only_equity
    moves = np.empty((MOVES_AT_A_TIME, 2), np.int64)
    start = 0
    while start < len(boards):
        ends, bests = np.empty(len(boards) - start, np.int64), np.empty(len(boards) - start, Best.dtype)
        arrays = SearchArrays(boards[start:], racks[start:], unseen[start:], word_buffer, moves, ends, bests)
        if count := search_positions(search, lexicon, leaves, arrays):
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
    np.asarray(search.gaps.letters).fill(ANY_LETTER)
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


@large_kernel("the move search")
def search_positions(search: Search, lexicon: Lexicon, leaves: Leaves, arrays: SearchArrays) -> int:
    """List each position's moves, unsorted but including its `top` best. Return how many positions fitted."""
    search.listed = 0
    for position in range(len(arrays.boards)):
        _search_position(search, lexicon, leaves, arrays, position)
        arrays.ends[position], arrays.bests[position] = search.listed, search.best
        if search.listed > len(arrays.moves):
            return position
    return len(arrays.boards)


@inline
def _search_position(
    search: Search, lexicon: Lexicon, leaves: Leaves, arrays: SearchArrays, row: int
) -> None:
    """Take one position through every stage of the search."""
    word_buffer, moves, unseen = arrays.word_buffer, arrays.moves, arrays.unseen[row]
    best, is_new_rack = search.best, not search.parameters.same_rack
    if is_new_rack:
        load_rack(search.rack, search.rules, arrays.racks, row)
        list_subsets(search, lexicon)
        set_leave_values(search, leaves, unseen)
    changed_lines = load_board(search.board, search.rules, arrays.boards, row)
    update_lines(search, lexicon, changed_lines)
    upper_bounds.list_gaps(search)
    if is_new_rack:
        group_subsets(search, lexicon)  # late, so that what `list_subsets` prefetched has reached the cache
    upper_bounds.set_bounds(search)
    forget_shortlists(search)
    reset_goals(search)
    offer_exchanges(search, unseen.bag, moves)
    sizes = (2 << search.rack.length) - 2  # a bit for each
    # Bingos have a round of their own, or a better play could lift the cutoff above them all.
    first_sizes = sizes if search.parameters.only_equity else sizes & 1 << search.rules.rack_size
    for round in range(2):
        best.bingo, best.among_bingos = best.play, search.by_score.top_two
        _visit_slots(search, lexicon, sizes ^ first_sizes if round else first_sizes, word_buffer, moves)
    best.by_score, best.by_equity = search.by_score.top_two, search.by_equity.top_two
    if best.move == NO_MOVE:
        best.equity = search.subsets.leave_value[0] * best.has_equity


@inline
def _visit_slots(search: Search, lexicon: Lexicon, sizes: int, word_buffer: Int64s, moves: Int64s) -> None:
    """Fill each slot of these sizes that may reach a cutoff, the promising ones first to raise it early.

    Sorting the slots would cost more than it saves, so they are taken in bands: those within a quarter of the
    highest bound left, and so on down.
    """
    band = search.band
    high = upper_bounds.highest_bound(search, sizes)
    while True:
        cutoff = upper_bounds.set_bounds_to_beat(search, sizes)
        if high <= cutoff:
            return
        band.length = band.visited = 0
        while high > cutoff and band.length < QUEUED_SLOTS:
            low = max(cutoff, high - high // 4 - 1)
            upper_bounds.list_band(search, low, high)
            high = low
        while band.visited < band.length:
            if search.shortlists.end + QUEUED_SLOTS * len(lexicon.words) > len(word_buffer):
                forget_shortlists(search)  # or a queue of the longest possible ones might not fit
            for index in range(queue_slots(search, lexicon)):
                fill_slot(search, lexicon, search.queue.slots[index], word_buffer, moves)
