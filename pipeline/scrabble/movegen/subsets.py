"""The subsets of a rack, and what each can make with at most one tile of the board."""

from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import IS_WORD, Lexicon
from pipeline.lexicon.lookup import completions, expect_completions
from pipeline.lexicon.tiles import BLANK, LETTER
from pipeline.scrabble.movegen.memory import ANY_LETTER, SEVERAL, Memory

NO_WORD = -1  # in place of a value


@inline
def list_subsets(memory: Memory, lexicon: Lexicon) -> None:
    """Each tile extends the subsets so far; a repeated tile, only those that its twin just made."""
    count, newest = 1, 0
    for index in range(memory.rack_length):
        tile = memory.rack[index]
        repeated = index > 0 and tile == memory.rack[index - 1]
        is_last = index + 1 == memory.rack_length or tile != memory.rack[index + 1]
        letter = tile & LETTER
        value, letter_hash, letter_bit = memory.values[tile], lexicon.letter_hashes[letter], 1 << letter
        first, newest = newest if repeated else 0, count
        for smaller in range(first, newest):
            memory.subset_size[count] = memory.subset_size[smaller] + 1
            memory.subset_blanks[count] = memory.subset_blanks[smaller] + (tile == BLANK)
            memory.subset_value[count] = memory.subset_value[smaller] + value
            memory.subset_hash[count] = memory.subset_hash[smaller] + letter_hash
            memory.subset_letters[count] = memory.subset_letters[smaller] | letter_bit
            memory.subset_left[count] = memory.subset_left[smaller] & ~(letter_bit * is_last)
            expect_completions(lexicon, memory.subset_hash[count])
            count += 1
    memory.subset_count = count


@inline
def survey_subsets(memory: Memory, lexicon: Lexicon) -> None:
    """Group the subsets by size, and note the best value that makes any word."""
    for subset in range(1, memory.subset_count):
        reach = completions(lexicon, memory.subset_hash[subset]) & (memory.alphabet | IS_WORD)
        if memory.subset_blanks[subset]:
            reach = memory.alphabet | (reach > IS_WORD) | (memory.subset_blanks[subset] > 1)
        memory.subset_reach[subset] = reach | 1 << SEVERAL
    _sort_by_value(memory)
    for size in range(1, memory.rack_length + 1):
        reaches, alone, through_one = 0, NO_WORD, NO_WORD
        for index in range(memory.sized_count[size] - 1, -1, -1):
            subset = memory.sized[size, index]
            reach, value = memory.subset_reach[subset], memory.subset_value[subset] + 0
            alone = value if reach & IS_WORD else alone
            through_one = value if reach & ANY_LETTER else through_one
            reaches |= reach
        memory.sized_reach[size] = reaches
        memory.best_value[size, 0], memory.best_value[size, 1] = alone, through_one
        memory.best_value[size, 2] = memory.subset_value[memory.sized[size, 0]]


@inline
def _sort_by_value(memory: Memory) -> None:
    """A counting sort, highest first, and then by size. The last subset listed is the whole rack."""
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
    for size in range(memory.rack_length + 1):
        memory.sized_count[size] = 0
    for index in range(memory.subset_count - 1):
        size = memory.subset_size[memory.by_value[index]]
        memory.sized[size, memory.sized_count[size]] = memory.by_value[index]
        memory.sized_count[size] += 1
