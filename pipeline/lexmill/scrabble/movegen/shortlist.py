"""A slot's shortlist: the words spelt by its board tiles and a subset of the rack, in any order.

Each row of `word_buffer` is a word's head and its row in the lexicon. A shortlist may hold a word too
many, by a collision of hashes, but never lacks one and never repeats one. Slots of one size through
the same single letter, or through none, share a shortlist.
"""

from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.hashing import ORDER, WORD_BITS, length_of
from lexmill.lexicon.lookup import first_anagram
from lexmill.scrabble.movegen.memory import QUEUED_SLOTS, SEVERAL, QueuedSlot, Search, Shortlists
from lexmill.scrabble.movegen.slot import Slot


@inline
def has_room(shortlists: Shortlists, lexicon: Lexicon, word_buffer: Int64s) -> bool:
    """Say whether the buffer has room for a whole queue of the longest possible shortlists."""
    return shortlists.end + QUEUED_SLOTS * len(lexicon.words) <= len(word_buffer)


@inline
def forget_shortlists(search: Search) -> None:
    search.shortlists.end = 0
    for size in range(search.rack.length + 1):
        search.shortlists.claimed[size] = 0


@inline
def claim_shortlist(shortlists: Shortlists, slot: Slot, wanted: int) -> bool:
    """Say whether the slot must make a new shortlist, as the one that it could share lacks a subset."""
    shared = shortlists.shared[slot.size, slot.through]
    is_claimed = shortlists.claimed[slot.size] >> slot.through & 1
    if is_claimed and not wanted & ~shared.wanted:
        return False
    shortlists.claimed[slot.size] |= (slot.through != SEVERAL) << slot.through
    shared.wanted = wanted
    return True


@inline
def get_shortlist(
    search: Search, lexicon: Lexicon, word_buffer: Int64s, slot: Slot, queued: QueuedSlot
) -> tuple[int, int]:
    """Return the first and end rows of a queued slot's shortlist, making the list if the slot needs to."""
    shortlists, queue = search.shortlists, search.queue
    shared = shortlists.shared[slot.size, slot.through]
    if queued.needs_shortlist:
        start = end = shortlists.end
        if not search.rack.has_stems:
            end = _add_every_word(lexicon, word_buffer, end, slot.end - slot.start)
        for index in range(queued.start, queued.end):
            end = _add_anagrams(shortlists, lexicon, word_buffer, end, queue.signatures[index])
        for row in range(start, end):
            shortlists.listed[word_buffer[row, 1] >> 6] = 0
        shared.start, shared.end = start, end
        shortlists.end = start if slot.through == SEVERAL else end
    return shared.start, shared.end


@inline
def _add_anagrams(
    shortlists: Shortlists, lexicon: Lexicon, word_buffer: Int64s, end: int, signature: int
) -> int:
    """Append the words with a signature that the shortlist does not have yet, and return its new end."""
    lowest = signature & ORDER
    place = first_anagram(lexicon, signature)
    while lexicon.anagrams[place, 0] < lowest + (1 << WORD_BITS):
        word = lexicon.anagrams[place, 0] - lowest
        if word >= 0 and not shortlists.listed[word >> 6] >> (word & 63) & 1:
            shortlists.listed[word >> 6] |= 1 << (word & 63)
            word_buffer[end, 0], word_buffer[end, 1] = lexicon.anagrams[place, 1], word
            end += 1
        place += 1
    return end


@inline
def _add_every_word(lexicon: Lexicon, word_buffer: Int64s, end: int, length: int) -> int:
    """Append every word of a length, and return the new end. Words can spill past their length's region."""
    place = lexicon.anagram_regions[length]
    while place < lexicon.anagram_regions[length + 1] or length_of(lexicon.anagrams[place, 0]) <= length:
        key = lexicon.anagrams[place, 0]
        if length_of(key) == length:
            word_buffer[end, 0], word_buffer[end, 1] = lexicon.anagrams[place, 1], key & (1 << WORD_BITS) - 1
            end += 1
        place += 1
    return end
