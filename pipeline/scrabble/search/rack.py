"""The subsets of a rack, and what each can make with at most one tile of the board."""

from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import IS_WORD, Lexicon
from pipeline.lexicon.lookup import completions, expect_anagrams, expect_completions
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import BLANK, LETTER
from pipeline.scrabble.search.memory import ANY_LETTER, SEVERAL, Memory

# A tally counts each letter of the rack in five bits, and all other letters in five more.
# Taking one tally from another clears the top bit of each count that falls short.
_NOT_ON_RACK = 1 << 50
_TOP_BITS = sum(16 << shift for shift in range(0, 55, 5))


@inline
def load_rack(memory: Memory, lexicon: Lexicon, racks: Codes, position: int) -> None:
    _sort_tiles(memory, racks, position)
    _tally_tiles(memory)
    _list_subsets(memory, lexicon)


@inline
def rack_has(memory: Memory, tally: int) -> bool:
    has: bool = (memory.rack_tally - tally) & _TOP_BITS == _TOP_BITS
    return has


@inline
def _sort_tiles(memory: Memory, racks: Codes, position: int) -> None:
    """Best tile first, and equal tiles together."""
    length = letters = 0
    for column in range(memory.rack_size):
        tile = racks[position, column]
        if not tile:
            break
        at = length
        while at and _order(memory, memory.rack[at - 1]) < _order(memory, tile):
            memory.rack[at] = memory.rack[at - 1]
            at -= 1
        memory.rack[at] = tile
        letters |= ANY_LETTER if tile == BLANK else 1 << tile
        length += 1
    memory.rack_length, memory.rack_letters = length, letters


@inline
def _order(memory: Memory, tile: int) -> int:
    order: int = memory.values[tile] << 8 | tile
    return order


@inline
def _tally_tiles(memory: Memory) -> None:
    for letter in range(BLANK):
        memory.tally_of[letter] = _NOT_ON_RACK
    memory.rack_tally, memory.rack_blanks, memory.subset_left[0] = _TOP_BITS, 0, 0
    for index in range(memory.rack_length):
        tile = memory.rack[index]
        if tile == BLANK:
            memory.rack_blanks += 1
            continue
        if memory.tally_of[tile] == _NOT_ON_RACK:
            memory.tally_of[tile] = 1 << 5 * index
        memory.rack_tally += memory.tally_of[tile]
        memory.subset_left[0] |= 1 << tile


@inline
def _list_subsets(memory: Memory, lexicon: Lexicon) -> None:
    """Each tile extends the subsets so far; a repeated tile, only those that its twin just made."""
    count, newest = 1, 0
    for index in range(memory.rack_length):
        tile = memory.rack[index]
        repeated = index > 0 and tile == memory.rack[index - 1]
        is_last = index + 1 == memory.rack_length or tile != memory.rack[index + 1]
        value, letter_hash = memory.values[tile], lexicon.letter_hashes[tile & LETTER]
        first, newest = newest if repeated else 0, count
        for smaller in range(first, newest):
            memory.subset_size[count] = memory.subset_size[smaller] + 1
            memory.subset_blanks[count] = memory.subset_blanks[smaller] + (tile == BLANK)
            memory.subset_value[count] = memory.subset_value[smaller] + value
            memory.subset_hash[count] = memory.subset_hash[smaller] + letter_hash
            memory.subset_left[count] = memory.subset_left[smaller] & ~(is_last << (tile & LETTER))
            expect_completions(lexicon, memory.subset_hash[count])
            count += 1
    memory.subset_count = count


@inline
def survey_subsets(memory: Memory, lexicon: Lexicon) -> None:
    """Group the subsets by size, and note the best value that makes any word."""
    _sort_by_value(memory)
    for size in range(memory.rack_length + 1):
        memory.sized_count[size] = memory.sized_reach[size] = memory.shortlisted[size] = 0
        memory.best_value[size, 0] = memory.best_value[size, 1] = memory.best_value[size, 2] = 0
    memory.shortlist_end = 0
    for index in range(memory.subset_count - 1):
        subset = memory.by_value[index]
        size = memory.subset_size[subset]
        reach = completions(lexicon, memory.subset_hash[subset]) & (memory.alphabet | IS_WORD)
        if memory.subset_blanks[subset]:
            reach = memory.alphabet | (reach > IS_WORD) | (memory.subset_blanks[subset] > 1)
        expect_anagrams(lexicon, memory.subset_hash[subset] * (reach & IS_WORD))
        memory.subset_reach[subset] = reach = reach | 1 << SEVERAL
        memory.sized[size, memory.sized_count[size]] = subset
        memory.sized_count[size] += 1
        memory.sized_reach[size] |= reach
        value = memory.subset_value[subset]
        memory.best_value[size, 0] = max(memory.best_value[size, 0], value * (reach & IS_WORD))
        memory.best_value[size, 1] = max(memory.best_value[size, 1], value * (reach & ANY_LETTER != 0))
        memory.best_value[size, 2] = max(memory.best_value[size, 2], value)


@inline
def _sort_by_value(memory: Memory) -> None:
    """A counting sort, highest first. The last subset listed is the whole rack."""
    highest = memory.subset_value[memory.subset_count - 1]
    for value in range(highest + 1):
        memory.value_counts[value] = 0
    for subset in range(1, memory.subset_count):
        memory.value_counts[memory.subset_value[subset]] += 1
    ahead = 0
    for value in range(highest, -1, -1):
        ahead, memory.value_counts[value] = ahead + memory.value_counts[value], ahead
    for subset in range(1, memory.subset_count):
        memory.by_value[memory.value_counts[memory.subset_value[subset]]] = subset
        memory.value_counts[memory.subset_value[subset]] += 1
