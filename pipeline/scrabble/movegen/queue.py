"""Queueing slots, with the signatures of the words that each may hold.

Each step is taken for the whole queue before the next, so that many look-ups wait for memory at once.
"""

from pipeline.jit.bits import lowest_bit
from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import IS_WORD, Lexicon
from pipeline.lexicon.lookup import completions, expect_anagrams, expect_completions, expect_word, may_be_word
from pipeline.scrabble.equity import POINT
from pipeline.scrabble.movegen.goal import least_ceiling
from pipeline.scrabble.movegen.memory import (
    AHEAD,
    ANY_LETTER,
    SCORES,
    SEVERAL,
    STEMS_AHEAD,
    SUBSETS,
    Queued,
    Search,
)
from pipeline.scrabble.movegen.shortlist import claim_shortlist
from pipeline.scrabble.movegen.slot import LAST_BIT, Slot, demands, may_have_moves, slot_at


@inline
def queue_slots(search: Search, lexicon: Lexicon) -> int:
    """Take the band's next slots that are still above the floor. Returns how many."""
    band = search.band
    count = stems = 0
    while band.visited < band.length and count < AHEAD and stems < STEMS_AHEAD:
        size, first = band.slots[band.visited, 0] + 0, band.slots[band.visited, 1] + 0
        band.visited += 1
        slot = slot_at(search, size, first)
        ceiling = search.slots.ceiling[size, first]
        may_reach = (POINT * (ceiling - 1) >= least_ceiling(search, size)) | (ceiling == SCORES)
        if may_reach and may_have_moves(search, slot):
            wanted, choosiest = demands(search, slot)
            if wanted:
                stems = _queue_slot(
                    search, lexicon, search.queue.slots[count], slot, wanted, choosiest, stems
                )
                count += 1
    _list_signatures(search, lexicon, stems)
    return count


@inline
def _queue_slot(
    search: Search, lexicon: Lexicon, queued: Queued, slot: Slot, wanted: int, choosiest: int, stems: int
) -> int:
    queued.slot_size, queued.first_gap, queued.first_stem = slot.size, slot.first_gap, stems
    queued.through, queued.needs_shortlist = slot.through, claim_shortlist(search.shortlists, slot, wanted)
    if queued.needs_shortlist and search.rack.has_stems:
        needed = choosiest if slot.through == SEVERAL else ANY_LETTER
        stems = _list_stems(search, lexicon, slot, wanted, needed, stems)
    queued.end_stem = stems
    return stems


@inline
def _list_stems(search: Search, lexicon: Lexicon, slot: Slot, wanted: int, needed: int, count: int) -> int:
    """Those of each subset that is wanted. `needed` has the letters that the choosiest gap takes."""
    subsets, queue, siblings = search.subsets, search.queue, search.by_size[slot.size]
    on_board = search.lines.hash_before[slot.line, slot.end] - search.lines.hash_before[slot.line, slot.start]
    index = lowest_bit(wanted)
    while index < siblings.count:
        subset = siblings.subset[index]
        stem = on_board + subsets.hash[subset]
        if subsets.blanks[subset]:
            count = _list_blank_stems(search, lexicon, subset, stem, needed, count)
        else:
            queue.stems[count], queue.last_letters[count] = stem, IS_WORD
            expect_word(lexicon, stem)
            count += 1
        later = wanted >> min(index + 1, LAST_BIT)
        index += 1 + lowest_bit(later) if later else SUBSETS
    return count


@inline
def _list_blank_stems(
    search: Search, lexicon: Lexicon, subset: int, stem: int, needed: int, count: int
) -> int:
    """Each blank but the last takes every letter in turn, in the alphabet's order, so no choice comes twice.

    For the score alone, a letter that is left on the rack is passed over: a better subset spells those words.
    """
    subsets, queue, hashes = search.subsets, search.queue, lexicon.letter_hashes
    letters = search.rules.alphabet & ~(0 if search.best.has_equity else subsets.letters_left[subset])
    firsts = letters if subsets.blanks[subset] > 2 else 1  # letter 0 adds nothing to a hash
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        seconds = letters & -(1 << first) if subsets.blanks[subset] > 1 else 1
        while seconds:
            second = lowest_bit(seconds)
            seconds &= seconds - 1
            has_needed = (subsets.letters[subset] | 1 << first | 1 << second) & needed
            queue.stems[count] = stem + hashes[first] + hashes[second]
            queue.last_letters[count] = letters & -(1 << second) & (ANY_LETTER if has_needed else needed)
            expect_completions(lexicon, queue.stems[count])
            count += 1
    return count


@inline
def _list_signatures(search: Search, lexicon: Lexicon, stems: int) -> None:
    """The filters keep the stems that seem to be words, and choose the letters of last blanks."""
    queue = search.queue
    count = 0
    for index in range(stems):
        stem, queue.first_signature[index] = queue.stems[index], count
        if queue.last_letters[index] == IS_WORD:
            queue.signatures[count] = stem
            count += may_be_word(lexicon, stem)
            continue
        letters = completions(lexicon, stem) & queue.last_letters[index]
        while letters:
            queue.signatures[count] = stem + lexicon.letter_hashes[lowest_bit(letters)]
            letters &= letters - 1
            count += 1
    queue.first_signature[stems] = count
    for index in range(count):
        expect_anagrams(lexicon, queue.signatures[index])
