"""The subsets of a rack, and what each can make with at most one tile of the board."""

from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import IS_WORD, Lexicon
from pipeline.lexicon.lookup import completions, expect_completions
from pipeline.lexicon.tiles import BLANK, LETTER
from pipeline.scrabble.movegen.memory import ANY_LETTER, SEVERAL, Search, Subsets, SubsetsBySize

NO_WORD = -1  # in place of a value


@inline
def list_subsets(search: Search, lexicon: Lexicon) -> None:
    """Each tile is added to every subset so far, which doubles them: {}, H; then S, HS; and so on.

    A second copy of a tile is added only to the subsets that hold the first, so none is listed twice.
    """
    rack, subsets, steps = search.rack, search.subsets, search.rules.leave_steps
    subsets.letters_left[0] = rack.held
    count, newest = 1, 0  # the subsets from `newest` on hold the previous tile
    for index in range(rack.length):
        tile = rack.tiles[index]
        is_repeat = index > 0 and tile == rack.tiles[index - 1]
        is_last_copy = index + 1 == rack.length or tile != rack.tiles[index + 1]
        letter = tile & LETTER
        value, letter_hash, letter_bit = search.rules.values[tile], lexicon.letter_hashes[letter], 1 << letter
        place_bit = 1 << rack.places[index]
        first, newest = newest if is_repeat else 0, count
        for smaller in range(first, newest):
            subsets.tiles[count] = subsets.tiles[smaller] + 1
            subsets.blanks[count] = subsets.blanks[smaller] + (tile == BLANK)
            subsets.value[count] = subsets.value[smaller] + value
            subsets.hash[count] = subsets.hash[smaller] + letter_hash
            subsets.letters[count] = subsets.letters[smaller] | letter_bit
            subsets.letters_left[count] = subsets.letters_left[smaller] & ~(letter_bit * is_last_copy)
            subsets.places[count] = subsets.places[smaller] | place_bit
            subsets.number[count] = subsets.number[smaller] + steps[subsets.tiles[smaller], tile]
            expect_completions(lexicon, subsets.hash[count])
            count += 1
    subsets.count = count


@inline
def survey_subsets(search: Search, lexicon: Lexicon) -> None:
    """Ask the lexicon what each subset can spell, alone or through one letter of the board.

    Most subsets spell nothing, which lowers the ceilings of their slots or rules those out.
    """
    subsets, by_size, alphabet = search.subsets, search.by_size, search.rules.alphabet
    for subset in range(1, subsets.count):
        reach = completions(lexicon, subsets.hash[subset]) & (alphabet | IS_WORD)
        if subsets.blanks[subset]:
            # The hash leaves blanks out, so a letter that completes it can be the blank's. The filter
            # cannot answer for two more letters, so any letter of the board may do.
            is_word = (reach > IS_WORD) | (subsets.blanks[subset] > 1)
            reach = alphabet | is_word
        subsets.reach[subset] = reach | 1 << SEVERAL
    _sort_by_value(subsets, by_size)
    for size in range(1, search.rack.length + 1):
        reaches, alone, through_one = 0, NO_WORD, NO_WORD
        for index in range(by_size.count[size] - 1, -1, -1):  # the most valuable last, so it stays
            subset = by_size.subsets[size, index]
            reach, value = subsets.reach[subset], subsets.value[subset] + 0
            alone = value if reach & IS_WORD else alone
            through_one = value if reach & ANY_LETTER else through_one
            reaches |= reach
        by_size.reach[size] = reaches
        by_size.best_value[size, 0], by_size.best_value[size, 1] = alone, through_one
        by_size.best_value[size, 2] = subsets.value[by_size.subsets[size, 0]]


@inline
def _sort_by_value(subsets: Subsets, by_size: SubsetsBySize) -> None:
    """Sort by counting, since values are small, and then deal the subsets out to their sizes."""
    highest = subsets.value[subsets.count - 1]
    for value in range(highest + 1):
        by_size.value_counts[value] = 0
    for subset in range(1, subsets.count):
        by_size.value_counts[subsets.value[subset]] += 1
    ahead = 0  # each count becomes the place of the first subset of that value
    for value in range(highest, -1, -1):
        ahead, by_size.value_counts[value] = ahead + by_size.value_counts[value], ahead
    for subset in range(1, subsets.count):
        by_size.by_value[by_size.value_counts[subsets.value[subset]]] = subset
        by_size.value_counts[subsets.value[subset]] += 1
    for size in range(subsets.tiles[subsets.count - 1] + 1):
        by_size.count[size] = 0
    for index in range(subsets.count - 1):
        size = subsets.tiles[by_size.by_value[index]]
        by_size.subsets[size, by_size.count[size]] = by_size.by_value[index]
        by_size.count[size] += 1
