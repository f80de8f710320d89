"""A slot's shortlist: the words spelt by its board tiles and a subset of the rack, in any order.

Each row of `shortlists` is a word's head and its row in the lexicon. A shortlist may hold a word too
many, by a collision of hashes, but never lacks one and never repeats one. Slots of one size through
the same single letter, or through none, share a shortlist.
"""

from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.hashing import ORDER, WORD_BITS, length_of
from pipeline.lexicon.lookup import first_anagram
from pipeline.scrabble.movegen.memory import AHEAD, SEVERAL, Memory
from pipeline.scrabble.movegen.slot import Slot


@inline
def has_room(memory: Memory, lexicon: Lexicon, shortlists: Int64s) -> bool:
    """For a whole queue of the longest shortlists that there can be."""
    fits: bool = memory.shortlist_end + AHEAD * len(lexicon.words) <= len(shortlists)
    return fits


@inline
def forget_shortlists(memory: Memory) -> None:
    memory.shortlist_end = 0
    for size in range(memory.rack_length + 1):
        memory.shortlisted[size] = 0


@inline
def claim_shortlist(memory: Memory, slot: Slot, least_value: int) -> bool:
    """Whether the slot must make a shortlist, because no earlier slot's goes down to this value."""
    shared = memory.shortlist_of[slot.size, slot.through]
    is_claimed = memory.shortlisted[slot.size] >> slot.through & 1
    if is_claimed and shared.least_value <= least_value:
        return False
    memory.shortlisted[slot.size] |= (slot.through != SEVERAL) << slot.through
    shared.least_value = least_value
    return True


@inline
def shortlist(
    memory: Memory, lexicon: Lexicon, shortlists: Int64s, slot: Slot, queued: Memory
) -> tuple[int, int]:
    """The rows of a queued slot's words."""
    shared = memory.shortlist_of[slot.size, slot.through]
    if queued.is_new:
        start = end = memory.shortlist_end
        if memory.rack_blanks > 2:
            end = _add_every_word(lexicon, shortlists, end, slot.end - slot.start)
        first, last = memory.first_signature[queued.first_stem], memory.first_signature[queued.end_stem]
        for index in range(first, last):
            end = _add_anagrams(memory, lexicon, shortlists, end, memory.signatures[index])
        for row in range(start, end):
            memory.listed[shortlists[row, 1] >> 6] = 0
        shared.start, shared.end = start, end
        memory.shortlist_end = start if slot.through == SEVERAL else end
    return shared.start, shared.end


@inline
def _add_anagrams(memory: Memory, lexicon: Lexicon, shortlists: Int64s, end: int, signature: int) -> int:
    lowest = signature & ORDER
    place = first_anagram(lexicon, signature)
    while lexicon.anagrams[place, 0] < lowest + (1 << WORD_BITS):
        word = lexicon.anagrams[place, 0] - lowest
        if word >= 0 and not memory.listed[word >> 6] >> (word & 63) & 1:
            memory.listed[word >> 6] |= 1 << (word & 63)
            shortlists[end, 0], shortlists[end, 1] = lexicon.anagrams[place, 1], word
            end += 1
        place += 1
    return end


@inline
def _add_every_word(lexicon: Lexicon, shortlists: Int64s, end: int, length: int) -> int:
    """Of this length: three blanks make too many signatures to list. Words can spill out of a region."""
    place = lexicon.anagram_regions[length]
    while place < lexicon.anagram_regions[length + 1] or length_of(lexicon.anagrams[place, 0]) <= length:
        key = lexicon.anagrams[place, 0]
        if length_of(key) == length:
            shortlists[end, 0], shortlists[end, 1] = lexicon.anagrams[place, 1], key & (1 << WORD_BITS) - 1
            end += 1
        place += 1
    return end
