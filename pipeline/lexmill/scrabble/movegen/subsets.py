"""The subsets of a rack, and what each can make with at most one tile of the board."""

from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import IS_WORD, Lexicon
from lexmill.lexicon.lookup import completions, prefetch_completions
from lexmill.lexicon.tiles import BLANK, LETTER
from lexmill.scrabble.equity import LACKING, POINT
from lexmill.scrabble.movegen.memory import ANY_LETTER, LAST_BIT, Search, SubsetGroup

NO_WORD = -1  # in place of a value


@inline
def list_subsets(search: Search, lexicon: Lexicon) -> None:
    """List the rack's subsets, by adding each tile to every subset so far: {}, H; then S, HS; and so on.

    A second copy of a tile is added only to the subsets that hold the first, so none is listed twice.
    """
    rack, subsets, terms = search.rack, search.subsets, search.rules.leave_terms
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
            subsets.number[count] = subsets.number[smaller] + terms[subsets.tiles[smaller], tile]
            prefetch_completions(lexicon, subsets.hash[count])
            count += 1
    subsets.count = count


@inline
def group_subsets(search: Search, lexicon: Lexicon) -> None:
    """Group the subsets by size, noting what each can spell alone or through one letter of the board.

    Most subsets spell nothing, which lowers the upper bounds of their slots or rules those out.
    """
    subsets = search.subsets
    for size in range(1, search.rack.length + 1):
        group = search.by_size[size]
        group.count, group.plain, group.best_leave_value = 0, 0, LACKING
        group.best_value[0] = group.best_value[1] = group.best_value[2] = NO_WORD
    for subset in range(1, subsets.count):
        _add_to_group(search, search.by_size[subsets.tiles[subset]], subset, _reach(search, lexicon, subset))
    for size in range(1, search.rack.length + 1):
        search.by_size[size].equity_over_bound = _equity_over_bound(search.by_size[size])


@inline
def _reach(search: Search, lexicon: Lexicon, subset: int) -> int:
    """Return the board letters through which a subset may make a word, with IS_WORD if it may alone."""
    subsets, alphabet = search.subsets, search.rules.alphabet
    reach = completions(lexicon, subsets.hash[subset]) & (alphabet | IS_WORD)
    if subsets.blanks[subset]:
        # The hash leaves blanks out, so a letter that completes it can be the blank's. The filter
        # cannot answer for two more letters, so any letter of the board may do.
        return alphabet | (reach > IS_WORD) | (subsets.blanks[subset] > 1)
    return reach


@inline
def _add_to_group(search: Search, group: SubsetGroup, subset: int, reach: int) -> None:
    subsets, index = search.subsets, group.count
    value, leave_value = subsets.value[subset] + 0, subsets.leave_value[subset] * search.best.has_equity
    group.count, group.best_leave_value = index + 1, max(group.best_leave_value, leave_value)
    group.subset[index], group.hash[index], group.reach[index] = subset, subsets.hash[subset], reach
    group.plain |= ((subsets.blanks[subset] == 0) & (index < LAST_BIT)) << (index & LAST_BIT)
    group.value[index], group.leave_value[index] = value, leave_value
    group.letters[index] = ANY_LETTER if subsets.blanks[subset] else subsets.letters[subset]
    group.best_value[0] = max(group.best_value[0], value if reach & IS_WORD else NO_WORD)
    group.best_value[1] = max(group.best_value[1], value if reach & ANY_LETTER else NO_WORD)
    group.best_value[2] = max(group.best_value[2], value)


@inline
def _equity_over_bound(group: SubsetGroup) -> int:
    """Return the most by which the equity of a play from this group can exceed its slot's upper bound.

    The bound counts the best face value, so a subset of less value falls short by at least the difference.
    """
    alone, through_one, through_more = group.best_value[0], group.best_value[1], group.best_value[2]
    most = LACKING
    for index in range(group.count):
        best = through_one if group.reach[index] & ANY_LETTER else through_more
        best = min(best, alone if group.reach[index] & IS_WORD else through_more)
        most = max(most, group.leave_value[index] - POINT * (best - group.value[index]))
    return most
