"""Queueing slots, with the signatures of the words that each may hold.

Their anagrams are fetched for the whole queue before any is filled, so that many wait for memory at once.
"""

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.lookup import expect_anagrams, may_be_word
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.movegen.goal import least_ceiling
from lexmill.scrabble.movegen.memory import (
    AHEAD,
    ANY_LETTER,
    SCORES,
    SEVERAL,
    SIGNATURES_AHEAD,
    Queued,
    Search,
)
from lexmill.scrabble.movegen.shortlist import claim_shortlist
from lexmill.scrabble.movegen.slot import Slot, demands, may_have_moves, slot_at
from lexmill.scrabble.movegen.stems import complete_stems, list_stems


@inline
def queue_slots(search: Search, lexicon: Lexicon) -> int:
    """Take the band's next slots that are still above the floor, and may hold a word. Returns how many."""
    band, queue = search.band, search.queue
    count = queue.length = 0
    while band.visited < band.length and count < AHEAD and queue.length < SIGNATURES_AHEAD:
        size, first = band.slots[band.visited, 0] + 0, band.slots[band.visited, 1] + 0
        band.visited += 1
        slot = slot_at(search, size, first)
        ceiling = search.slots.ceiling[size, first]
        may_reach = (POINT * (ceiling - 1) >= least_ceiling(search, size)) | (ceiling == SCORES)
        if may_reach and may_have_moves(search, slot):
            wanted, choosiest = demands(search, slot)
            if wanted:
                count += _queue_slot(search, lexicon, queue.slots[count], slot, wanted, choosiest)
    for index in range(queue.length):
        expect_anagrams(lexicon, queue.signatures[index])
    return count


@inline
def _queue_slot(
    search: Search, lexicon: Lexicon, queued: Queued, slot: Slot, wanted: int, choosiest: int
) -> bool:
    """False if it has no signature and shares no shortlist, like most slots through several tiles."""
    queued.slot_size, queued.first_gap, queued.start = slot.size, slot.first_gap, search.queue.length
    queued.needs_shortlist = claim_shortlist(search.shortlists, slot, wanted)
    if queued.needs_shortlist and search.rack.has_stems:
        _list_signatures(search, lexicon, slot, wanted, choosiest if slot.through == SEVERAL else ANY_LETTER)
    queued.end = search.queue.length
    return (queued.start < queued.end) | (slot.through != SEVERAL) | (search.rack.has_stems == 0)


@inline
def _list_signatures(search: Search, lexicon: Lexicon, slot: Slot, wanted: int, needed: int) -> None:
    """Those of the wanted subsets that seem to be words. `needed` has the letters of the choosiest gap."""
    queue, siblings = search.queue, search.by_size[slot.size]
    on_board = search.lines.hash_before[slot.line, slot.end] - search.lines.hash_before[slot.line, slot.start]
    length, plain = queue.length, wanted & siblings.plain
    while plain:
        queue.signatures[length] = signature = on_board + siblings.hash[lowest_bit(plain)]
        plain &= plain - 1
        length += may_be_word(lexicon, signature)
    queue.length = length
    if wanted & ~siblings.plain:
        stems = list_stems(search, lexicon, siblings, wanted & ~siblings.plain, on_board, needed)
        complete_stems(search, lexicon, stems)
