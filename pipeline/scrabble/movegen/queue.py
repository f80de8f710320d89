"""Queueing slots, with the signatures of the words that each may hold.

Each step is taken for the whole queue before the next, so that many look-ups wait for memory at once.
"""

from pipeline.jit.bits import lowest_bit
from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import IS_WORD, Lexicon
from pipeline.lexicon.lookup import completions, expect_anagrams, expect_completions, may_be_word
from pipeline.scrabble.movegen.memory import AHEAD, ANY_LETTER, SEVERAL, STEMS_AHEAD, Memory
from pipeline.scrabble.movegen.shortlist import claim_shortlist
from pipeline.scrabble.movegen.slot import Slot, demands, may_have_moves, slot_at


@inline
def queue_slots(memory: Memory, lexicon: Lexicon) -> int:
    """Take the band's next slots that are still above the floor. Returns how many."""
    count = stems = 0
    while memory.band_visited < memory.band_length and count < AHEAD and stems < STEMS_AHEAD:
        size, first = memory.band[memory.band_visited, 0] + 0, memory.band[memory.band_visited, 1] + 0
        memory.band_visited += 1
        slot = slot_at(memory, size, first)
        if memory.slot_ceiling[size, first] > memory.floor and may_have_moves(memory, slot):
            stems = _queue_slot(memory, lexicon, memory.queue[count], slot, stems)
            count += 1
    _list_signatures(memory, lexicon, stems)
    return count


@inline
def _queue_slot(memory: Memory, lexicon: Lexicon, queued: Memory, slot: Slot, stems: int) -> int:
    least_value, choosiest = demands(memory, slot)
    queued.slot_size, queued.first_gap, queued.first_stem = slot.size, slot.first_gap, stems
    queued.is_new = claim_shortlist(memory, slot, least_value)
    if queued.is_new and memory.rack_blanks < 3:
        # A shortlist that other slots share cannot depend on this slot's gaps.
        needed = choosiest if slot.through == SEVERAL else ANY_LETTER
        stems = _list_stems(memory, lexicon, slot, least_value, needed, stems)
    queued.end_stem = stems
    return stems


@inline
def _list_stems(
    memory: Memory, lexicon: Lexicon, slot: Slot, least_value: int, needed: int, count: int
) -> int:
    """One for each subset that is worth enough, and has one of the `needed` letters."""
    on_board = memory.hash_before[slot.line, slot.end] - memory.hash_before[slot.line, slot.start]
    for index in range(memory.sized_count[slot.size]):
        subset = memory.sized[slot.size, index]
        if memory.subset_value[subset] < least_value:
            break
        stem = on_board + memory.subset_hash[subset]
        if memory.subset_blanks[subset]:
            count = _list_blank_stems(memory, lexicon, subset, stem, needed, count)
        else:  # written either way, as a branch here would often be mispredicted
            memory.stems[count], memory.last_letters[count] = stem, IS_WORD
            count += memory.subset_reach[subset] >> slot.through & (
                memory.subset_letters[subset] & needed != 0
            )
    return count


@inline
def _list_blank_stems(
    memory: Memory, lexicon: Lexicon, subset: int, stem: int, needed: int, count: int
) -> int:
    """Of two blanks, the first takes every letter in turn.

    A letter that is left on the rack is passed over: a better subset spells those words.
    """
    letters = memory.alphabet & ~memory.subset_left[subset]
    firsts = letters if memory.subset_blanks[subset] == 2 else 1
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        has_needed = (memory.subset_letters[subset] | 1 << first) & needed
        memory.stems[count] = stem + lexicon.letter_hashes[first]
        memory.last_letters[count] = letters & -(1 << first) & (ANY_LETTER if has_needed else needed)
        expect_completions(lexicon, memory.stems[count])
        count += 1
    return count


@inline
def _list_signatures(memory: Memory, lexicon: Lexicon, stems: int) -> None:
    """The filters keep the stems that seem to be words, and choose the letters of last blanks."""
    count = 0
    for index in range(stems):
        stem, memory.first_signature[index] = memory.stems[index], count
        if memory.last_letters[index] == IS_WORD:
            memory.signatures[count] = stem
            count += may_be_word(lexicon, stem)
            continue
        letters = completions(lexicon, stem) & memory.last_letters[index]
        while letters:
            memory.signatures[count] = stem + lexicon.letter_hashes[lowest_bit(letters)]
            letters &= letters - 1
            count += 1
    memory.first_signature[stems] = count
    for index in range(count):
        expect_anagrams(lexicon, memory.signatures[index])
