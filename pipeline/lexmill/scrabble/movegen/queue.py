"""Queueing slots, with the signatures of the words that each may hold.

Their anagrams are fetched for the whole queue before any is filled, so that many wait for memory at once.
"""

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.lookup import may_be_word, prefetch_anagrams
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.movegen.goal import least_bound
from lexmill.scrabble.movegen.memory import (
    ANY_LETTER,
    QUEUED_SIGNATURES,
    QUEUED_SLOTS,
    SCORES,
    SEVERAL,
    QueuedSlot,
    Search,
)
from lexmill.scrabble.movegen.shortlist import claim_shortlist
from lexmill.scrabble.movegen.slot import Slot, _wanted_subsets, may_have_moves, slot_at
from lexmill.scrabble.movegen.stems import complete_stems, list_stems


@inline
def queue_slots(search: Search, lexicon: Lexicon) -> int:
    """Queue the band's next slots that may still reach a cutoff and hold a word. Return how many.

    The anagrams of the whole queue are prefetched before any is filled, so that many wait for memory at once.
    """
    band, queue = search.band, search.queue
    count = queue.length = 0
    while band.visited < band.length and count < QUEUED_SLOTS and queue.length < QUEUED_SIGNATURES:
        size, first = band.slots[band.visited, 0] + 0, band.slots[band.visited, 1] + 0
        band.visited += 1
        slot = slot_at(search, size, first)
        bound = search.slots.bound[size, first]
        may_reach = (POINT * (bound - 1) >= least_bound(search, size)) | (bound == SCORES)
        if may_reach and may_have_moves(search, slot):
            wanted, strictest = _wanted_subsets(search, slot)
            if wanted:
                count += _queue_slot(search, lexicon, queue.slots[count], slot, wanted, strictest)
    for index in range(queue.length):
        prefetch_anagrams(lexicon, queue.signatures[index])
    return count


@inline
def _queue_slot(
    search: Search, lexicon: Lexicon, queued: QueuedSlot, slot: Slot, wanted: int, strictest: int
) -> bool:
    """Queue a slot's signatures. Return False if it has none and shares no shortlist, so holds no word."""
    queued.slot_size, queued.first_gap, queued.start = slot.size, slot.first_gap, search.queue.length
    queued.needs_shortlist = claim_shortlist(search.shortlists, slot, wanted)
    if queued.needs_shortlist and search.rack.has_stems:
        _list_signatures(search, lexicon, slot, wanted, strictest if slot.through == SEVERAL else ANY_LETTER)
    queued.end = search.queue.length
    return (queued.start < queued.end) | (slot.through != SEVERAL) | (search.rack.has_stems == 0)


@inline
def _list_signatures(search: Search, lexicon: Lexicon, slot: Slot, wanted: int, needed: int) -> None:
    """Queue the wanted subsets' signatures that may be words. `needed` is the strictest gap's letters."""
    queue, group = search.queue, search.by_size[slot.size]
    on_board = search.lines.hash_before[slot.line, slot.end] - search.lines.hash_before[slot.line, slot.start]
    length, plain = queue.length, wanted & group.plain
    while plain:
        queue.signatures[length] = signature = on_board + group.hash[lowest_bit(plain)]
        plain &= plain - 1
        length += may_be_word(lexicon, signature)
    queue.length = length
    if wanted & ~group.plain:
        stems = list_stems(search, lexicon, group, wanted & ~group.plain, on_board, needed)
        complete_stems(search, lexicon, stems)
