"""A slot's shortlist: the words spelt by its board tiles and a subset of the rack, in any order.

Each row of `shortlists` is a word's head and its row in the lexicon. A shortlist may hold a word too
many, by a collision of hashes, but never lacks one and never repeats one.
"""

from pipeline.jit.bits import lowest_bit
from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import ANAGRAM_HASH, HEAD_LETTERS, WORD_BITS, Int64s, Lexicon
from pipeline.lexicon.lookup import (
    completions,
    expect_anagrams,
    expect_completions,
    first_anagram,
    may_be_word,
)
from pipeline.scrabble.search.memory import AHEAD, SEVERAL, Memory
from pipeline.scrabble.search.slot import Slot


@inline
def make_room(memory: Memory, lexicon: Lexicon, shortlists: Int64s) -> None:
    """Forget the shortlists if the next slots' might not fit after them."""
    if memory.shortlist_end + AHEAD * len(lexicon.words) > len(shortlists):
        memory.shortlist_end = 0
        for size in range(memory.rack_length + 1):
            memory.shortlisted[size] = 0


@inline
def is_shortlisted(memory: Memory, slot: Slot, least_value: int) -> bool:
    """Slots of one size through the same single letter, or none, share a shortlist."""
    known: bool = memory.shortlisted[slot.size] >> slot.through & 1 != 0
    return known and memory.shortlist_of[slot.size, slot.through, 2] <= least_value


@inline
def shortlist(
    memory: Memory, lexicon: Lexicon, shortlists: Int64s, slot: Slot, queued: int
) -> tuple[int, int]:
    """The rows of a queued slot's words."""
    known, least_value = memory.shortlist_of[slot.size, slot.through], memory.queued_least[queued]
    if is_shortlisted(memory, slot, least_value):
        return known[0], known[1]
    start = end = memory.shortlist_end
    if memory.rack_blanks > 2:
        end = _add_every_word(lexicon, shortlists, end)
    for index in range(memory.queued_signatures[queued], memory.queued_signatures[queued + 1]):
        end = _add_anagrams(memory, lexicon, shortlists, end, memory.signatures[index])
    for row in range(start, end):
        memory.listed[shortlists[row, 1] >> 6] = 0
    if slot.through != SEVERAL:
        memory.shortlisted[slot.size] |= 1 << slot.through
        known[0], known[1], known[2] = start, end, least_value
        memory.shortlist_end = end
    return start, end


@inline
def list_signatures(memory: Memory, lexicon: Lexicon, slot: Slot, least_value: int, first: int) -> int:
    """From `first` on, the likely signatures whose new tiles are worth enough. Prefetches their words."""
    size, through = slot.size, slot.through
    signature = memory.hash_before[slot.line, slot.end] - memory.hash_before[slot.line, slot.start]
    count, blank_count = first, 0
    for index in range(memory.sized_count[size]):
        subset = memory.sized[size, index]
        if memory.subset_value[subset] < least_value:
            break
        whole = signature + memory.subset_hash[subset]
        wanted = (
            may_be_word(lexicon, whole) if through == SEVERAL else memory.subset_reach[subset] >> through & 1
        )
        if memory.subset_blanks[subset]:
            expect_completions(lexicon, whole)
            memory.with_blanks[blank_count] = subset
            blank_count += 1
        else:  # written either way, as a branch on `wanted` would often be mispredicted
            memory.signatures[count] = whole
            count += wanted
    for index in range(first, count):
        expect_anagrams(lexicon, memory.signatures[index])
    for index in range(blank_count):
        count = _list_blank_signatures(memory, lexicon, memory.with_blanks[index], signature, count)
    return count


@inline
def _list_blank_signatures(memory: Memory, lexicon: Lexicon, subset: int, signature: int, count: int) -> int:
    """Of two blanks, the first takes every letter in turn. The completion filter chooses the last.

    A letter that is left on the rack is passed over: a better subset spells those words.
    """
    letters = memory.alphabet & ~memory.subset_left[subset]
    firsts = letters if memory.subset_blanks[subset] == 2 else 1
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        partial = signature + memory.subset_hash[subset] + lexicon.letter_hashes[first]
        lasts = completions(lexicon, partial) & letters & -(1 << first)
        while lasts:
            memory.signatures[count] = partial + lexicon.letter_hashes[lowest_bit(lasts)]
            expect_anagrams(lexicon, memory.signatures[count])
            lasts &= lasts - 1
            count += 1
    return count


@inline
def _add_anagrams(memory: Memory, lexicon: Lexicon, shortlists: Int64s, end: int, signature: int) -> int:
    lowest = signature & ANAGRAM_HASH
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
def _add_every_word(lexicon: Lexicon, shortlists: Int64s, end: int) -> int:
    """Three blanks are rare, and make too many signatures to list."""
    for place in range(len(lexicon.anagrams)):
        if lexicon.anagrams[place, 1] < 1 << 6 * HEAD_LETTERS:
            word = lexicon.anagrams[place, 0] & (1 << WORD_BITS) - 1
            shortlists[end, 0], shortlists[end, 1] = lexicon.anagrams[place, 1], word
            end += 1
    return end
