"""Finding each slot's *shortlist*: the anagrams of its board tiles together with a subset of the rack.

Each row of `word_buffer` is a word's head and its row in the lexicon. A shortlist may hold a word too
many, by a collision of hashes, but never lacks one and never repeats one. Slots of one size through
the same single letter, or through none, share a shortlist.
"""

from typing import NamedTuple

from lexmill.jit.bits import NUMBERS_AT_ONCE, count_bits, lowest_bit, numbers_sharing, sums_reaching
from lexmill.jit.kernels import inline
from lexmill.lexicon import arrays
from lexmill.lexicon.arrays import IS_WORD, ORDER, WORD_BITS, Int64s, Lexicon, length_of
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.movegen import memory
from lexmill.scrabble.movegen.cutoffs import least_bound
from lexmill.scrabble.movegen.memory import ANY_LETTER, LAST_BIT, SEVERAL, QueuedSlot, Search, SubsetGroup
from lexmill.scrabble.movegen.rack import fold
from lexmill.scrabble.rule_tables import DOWN

_FILTERED = 40  # subsets of a group. A rack of seven has no more, and those beyond are always wanted.


class Slot(NamedTuple):
    first_gap: int
    line: int
    start: int
    end: int
    gaps: int  # their squares
    size: int  # how many new tiles
    through: int  # the letter of its one board tile; 0 for none, or SEVERAL


@inline
def slot_at(search: Search, size: int, first: int) -> Slot:
    """Describe the slot of a size that starts at a gap."""
    line, start = search.gaps.line[first] + 0, search.gaps.start[first] + 0
    end = search.gaps.end[first + size - 1] + 0
    gaps = ((1 << end) - (1 << start)) & ~search.board.filled[line]
    letters = search.lines.letters_before[line, end] - search.lines.letters_before[line, start]
    return Slot(first, line, start, end, gaps, size, SEVERAL if end - start > size + 1 else letters)


@inline
def _may_have_moves(search: Search, slot: Slot) -> bool:
    """Rule out a one-tile slot that makes no word on its line, or that repeats a move listed across."""
    is_repeat = slot.line & DOWN and slot.gaps & search.board.crossed[slot.line]
    return slot.size > 1 or (slot.through != 0 and not is_repeat)


@inline
def _wanted_subsets(search: Search, slot: Slot) -> tuple[int, int]:
    """Return a bit for each subset that may give a good play here, and the strictest gap's letters."""
    gaps = search.gaps
    multiplier, value, cross_words, strictest = 1, gaps.value_before[slot.first_gap] + 0, 0, ANY_LETTER
    for gap in range(slot.first_gap, slot.first_gap + slot.size):
        multiplier *= gaps.multiplier[gap]
        value += gaps.value[gap]
        cross_words += gaps.cross_word[gap]
        letters = gaps.letters[gap]
        strictest = letters if count_bits(letters) < count_bits(strictest) else strictest
    rest = multiplier * value + cross_words + search.rules.bonus[slot.size]
    return _filter_subsets(search, slot, POINT * multiplier, POINT * rest, strictest), strictest


@inline
def _filter_subsets(search: Search, slot: Slot, weight: int, rest: int, strictest: int) -> int:
    """Return a bit for each subset of the slot's size that may spell a word there and reach a cutoff."""
    group = search.by_size[slot.size]
    is_shared = slot.through != SEVERAL  # then its shortlist cannot depend on this slot's gaps
    sets = group.folded_reach.ctypes.data if is_shared else group.letters.ctypes.data
    letters, wanted = fold(1 << slot.through if is_shared else strictest), -1 << _FILTERED
    for first in range(0, _FILTERED, NUMBERS_AT_ONCE):
        values, leaves = group.value.ctypes.data + 4 * first, group.leave_value.ctypes.data + 4 * first
        good = sums_reaching(values, weight, leaves, search.by_equity.cutoff - rest)
        good |= sums_reaching(values, weight, group.zeros.ctypes.data, search.by_score.cutoff - rest)
        wanted |= (good & numbers_sharing(sets + 4 * first, letters)) << first
    return wanted & (2 << min(group.count - 1, LAST_BIT)) - 1


@inline
def queue_slots(search: Search, lexicon: Lexicon) -> int:
    """Queue the band's next slots that may still reach a cutoff and hold a word. Return how many."""
    band, queue = search.band, search.queue
    count = queue.length = 0
    while band.visited < band.length and count < len(queue.slots) and queue.length < memory.QUEUED_SIGNATURES:
        size, first = band.slots[band.visited, 0] + 0, band.slots[band.visited, 1] + 0
        band.visited += 1
        slot = slot_at(search, size, first)
        bound = search.slots.bound[size, first]
        may_reach = (POINT * (bound - 1) >= least_bound(search, size)) | (bound == memory.SCORES)
        if may_reach and _may_have_moves(search, slot):
            wanted, strictest = _wanted_subsets(search, slot)
            if wanted:
                count += _queue_slot(search, lexicon, queue.slots[count], slot, wanted, strictest)
    for index in range(queue.length):  # before any slot is filled, so that many wait for memory at once
        arrays.prefetch_anagrams(lexicon, queue.signatures[index])
    return count


@inline
def _queue_slot(
    search: Search, lexicon: Lexicon, queued: QueuedSlot, slot: Slot, wanted: int, strictest: int
) -> bool:
    """Queue a slot's signatures. Return False if it has none and shares no shortlist, so holds no word."""
    queued.slot_size, queued.first_gap, queued.start = slot.size, slot.first_gap, search.queue.length
    queued.needs_shortlist = _claim_shortlist(search.shortlists, slot, wanted)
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
        length += arrays.may_be_word(lexicon, signature)
    queue.length = length
    if wanted & ~group.plain:
        stems = _list_stems(search, lexicon, group, wanted & ~group.plain, on_board, needed)
        _complete_stems(search, lexicon, stems)


@inline
def _list_stems(
    search: Search, lexicon: Lexicon, group: SubsetGroup, wanted: int, on_board: int, needed: int
) -> int:
    """Queue the stems of the wanted subsets, and return how many there are.

    A *stem* is a signature that still lacks the letter of its last blank. Subsets from LAST_BIT on come here
    even without a blank, and their stem is the whole signature.
    """
    count, index = 0, lowest_bit(wanted)
    while index < group.count:
        subset = group.subset[index]
        count = _add_stems(search, lexicon, subset, on_board + group.hash[index], needed, count)
        later = wanted >> min(index + 1, LAST_BIT)
        index += 1 + lowest_bit(later) if later else memory.SUBSETS
    return count


@inline
def _add_stems(search: Search, lexicon: Lexicon, subset: int, stem: int, needed: int, count: int) -> int:
    """Append a subset's stems: one for each choice of letters for all its blanks but the last.

    Letters are chosen in the alphabet's order, so no choice comes twice. When only the score is sought, a
    letter that is left on the rack is passed over, since a better subset spells those words.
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
            last_letters = letters & -(1 << second) & (ANY_LETTER if has_needed else needed)
            queue.stems[count] = stem + hashes[first] + hashes[second]
            queue.last_letters[count] = last_letters if subsets.blanks[subset] else IS_WORD
            arrays.prefetch_completions(lexicon, queue.stems[count])
            count += 1
    return count


@inline
def _complete_stems(search: Search, lexicon: Lexicon, count: int) -> None:
    """Queue a signature for each letter of the last blank that seems to make a word."""
    queue, length = search.queue, search.queue.length
    for index in range(count):
        letters = arrays.completions(lexicon, queue.stems[index]) & queue.last_letters[index]
        while letters:
            queue.signatures[length] = queue.stems[index] + lexicon.letter_hashes[lowest_bit(letters)]
            letters &= letters - 1
            length += 1
    queue.length = length


@inline
def forget_shortlists(search: Search) -> None:
    search.shortlists.end = 0
    for size in range(search.rack.length + 1):
        search.shortlists.claimed[size] = 0


@inline
def _claim_shortlist(shortlists: memory.Shortlists, slot: Slot, wanted: int) -> bool:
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
            end = _add_anagrams(search, lexicon, word_buffer, end, queue.signatures[index])
        for row in range(start, end):
            shortlists.listed[word_buffer[row, 1] >> 6] = 0
        shared.start, shared.end = start, end
        shortlists.end = start if slot.through == SEVERAL else end
    return shared.start, shared.end


@inline
def _add_anagrams(search: Search, lexicon: Lexicon, word_buffer: Int64s, end: int, signature: int) -> int:
    """Append the words with a signature that the shortlist does not have yet, and return its new end."""
    shortlists, lowest = search.shortlists, signature & ORDER
    place = arrays.first_anagram(lexicon, signature)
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
