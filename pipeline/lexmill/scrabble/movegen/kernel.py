"""The search over a batch of positions: the steps in their order."""

from lexmill.jit.kernels import inline, large_kernel
from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.spelling import Codes
from lexmill.scrabble.equity import Leaves, Unseen
from lexmill.scrabble.movegen.board import load_board
from lexmill.scrabble.movegen.ceilings import highest_bound, list_band, set_bounds_to_beat, set_upper_bounds
from lexmill.scrabble.movegen.fill import fill_slot
from lexmill.scrabble.movegen.gaps import list_gaps
from lexmill.scrabble.movegen.goal import offer_exchanges, reset_goals, set_leave_values
from lexmill.scrabble.movegen.lines import update_lines
from lexmill.scrabble.movegen.memory import QUEUED_SLOTS, Search
from lexmill.scrabble.movegen.packing import NO_MOVE
from lexmill.scrabble.movegen.queue import queue_slots
from lexmill.scrabble.movegen.shortlist import forget_shortlists, has_room
from lexmill.scrabble.movegen.sorted_rack import load_rack
from lexmill.scrabble.movegen.subsets import group_subsets, list_subsets


@large_kernel("the move search")
def search_positions(
    search: Search,
    lexicon: Lexicon,
    leaves: Leaves,
    boards: Codes,
    racks: Codes,
    unseen: Records,
    word_buffer: Int64s,
    moves: Int64s,
    ends: Int64s,
    bests: Records,
) -> int:
    """List packed moves with their worth, one position after another, and return how many positions fitted.

    A position's moves are unsorted, include its `top` best, and stop at `ends[position]`.
    `word_buffer` holds the shortlists. Its size depends on the lexicon and so is no part of `search`.
    """
    search.listed = 0
    for position in range(len(boards)):
        _search_position(
            search, lexicon, leaves, boards, racks, position, unseen[position], word_buffer, moves
        )
        ends[position], bests[position] = search.listed, search.best
        if search.listed > len(moves):
            return position
    return len(boards)


@inline
def _search_position(
    search: Search,
    lexicon: Lexicon,
    leaves: Leaves,
    boards: Codes,
    racks: Codes,
    position: int,
    unseen: Unseen,
    word_buffer: Int64s,
    moves: Int64s,
) -> None:
    """Take one position through every step of the search."""
    best, is_new_rack = search.best, not search.parameters.same_rack
    if is_new_rack:
        load_rack(search.rack, search.rules, racks, position)
        list_subsets(search, lexicon)
        set_leave_values(search, leaves, unseen)
    changed_lines = load_board(search.board, search.rules, boards, position)
    update_lines(search, lexicon, changed_lines)
    list_gaps(search)
    if is_new_rack:
        group_subsets(search, lexicon)  # late, so that what `list_subsets` prefetched has reached the cache
    set_upper_bounds(search)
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
    high = highest_bound(search, sizes)
    while True:
        cutoff = set_bounds_to_beat(search, sizes)
        if high <= cutoff:
            return
        band.length = band.visited = 0
        while high > cutoff and band.length < QUEUED_SLOTS:
            low = max(cutoff, high - high // 4 - 1)
            list_band(search, low, high)
            high = low
        while band.visited < band.length:
            if not has_room(search.shortlists, lexicon, word_buffer):
                forget_shortlists(search)
            for index in range(queue_slots(search, lexicon)):
                fill_slot(search, lexicon, search.queue.slots[index], word_buffer, moves)
