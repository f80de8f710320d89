"""The rack: its tiles in order of value, quick tests of what it has, and its subsets."""

from lexmill.jit.bits import count_bits
from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import IS_WORD, Lexicon, completions, prefetch_completions
from lexmill.lexicon.tiles import BLANK, LETTER, Codes
from lexmill.scrabble.equity import LACKING, POINT
from lexmill.scrabble.movegen.memory import ANY_LETTER, LAST_BIT, Search, SortedRack, SubsetGroup
from lexmill.scrabble.rule_tables import RuleTables
from lexmill.support import limits

NO_WORD = -1  # in place of a value
FEW_LETTERS, FEW_TILES = 36, 7  # with no more in the alphabet and on the rack, three blanks have stems too
# A *tally* counts tiles in one number: five bits for each letter of the rack, and five for all others.
# The rack's own has the top bit of each count set. Taking a word's tally from it clears that bit wherever
# the word needs more than the rack has, so one subtraction checks every letter.
# Above the counts, a tally adds up to the subset that its tiles are.
_NOT_ON_RACK = 1 << 5 * limits.RACK_TILES
_SUBSET = 5 * limits.RACK_TILES + 5
_TOP_BITS = sum(16 << shift for shift in range(0, _SUBSET, 5))


@inline
def load_rack(rack: SortedRack, rules: RuleTables, racks: Codes, position: int) -> None:
    _sort_tiles(rack, rules, racks, position)
    _tally_tiles(rack)
    _set_best_letters(rack)
    is_small = rack.length <= FEW_TILES and count_bits(rules.alphabet) <= FEW_LETTERS
    rack.has_stems = rack.blanks <= (3 if is_small else 2)


@inline
def rack_has(rack: SortedRack, tally: int) -> bool:
    """Say whether the rack has all the letters of a tally, without using its blanks."""
    return (rack.tally - tally) & _TOP_BITS == _TOP_BITS


@inline
def subset_of(rack: SortedRack, tally: int, blanks: int) -> int:
    """Return the subset that is so many blanks and the letters of a tally, which the rack must have."""
    return (tally >> _SUBSET) + blanks * rack.blank_subset


@inline
def best_value(rack: SortedRack, rules: RuleTables, letters: int) -> int:
    """Return the value of the best tile that can play one of these letters, by counting those that cannot."""
    tile = 0
    for better in range(limits.RACK_TILES - 1):
        tile += rack.best_letters[better] & letters == 0
    return rules.values[rack.tiles[tile]]


@inline
def fold(letters: int) -> int:
    """Fit a set of letters in 32 bits. Two sets that shared a letter still do, and others seldom come to."""
    return (letters | letters >> 32) & 0xFFFFFFFF


@inline
def _sort_tiles(rack: SortedRack, rules: RuleTables, racks: Codes, position: int) -> None:
    """Sort the rack by insertion, with the most valuable tile first and equal tiles together."""
    length = 0
    for column in range(rules.rack_size):
        tile = racks[position, column]
        if not tile:
            break
        at = length
        while at and _sort_key(rules, rack.tiles[at - 1]) < _sort_key(rules, tile):
            rack.tiles[at], rack.places[at] = rack.tiles[at - 1], rack.places[at - 1]
            at -= 1
        rack.tiles[at], rack.places[at] = tile, column
        length += 1
    rack.length = length


@inline
def _sort_key(rules: RuleTables, tile: int) -> int:
    return rules.values[tile] << 8 | tile


@inline
def _tally_tiles(rack: SortedRack) -> None:
    """Work out the tally of each letter and of the whole rack, and count the blanks."""
    for letter in range(BLANK):
        rack.tally_of[letter] = _NOT_ON_RACK
    rack.tally, rack.blanks, rack.held = _TOP_BITS, 0, 0
    subsets = alone = 1  # how many the tiles so far make, and the one that is just this tile
    for index in range(rack.length):
        tile = rack.tiles[index]
        is_first_copy = index == 0 or tile != rack.tiles[index - 1]
        alone = subsets if is_first_copy else alone
        subsets += alone
        if tile == BLANK:
            rack.blanks, rack.blank_subset = rack.blanks + 1, alone
            continue
        if is_first_copy:
            rack.tally_of[tile] = 1 << 5 * index | alone << _SUBSET
        rack.tally += rack.tally_of[tile]
        rack.held |= 1 << tile


@inline
def _set_best_letters(rack: SortedRack) -> None:
    """Record the letters that the first tile can play, those that the first two can, and so on."""
    letters = 0
    for index in range(limits.RACK_TILES):
        if index < rack.length:
            letters |= ANY_LETTER if rack.tiles[index] == BLANK else 1 << rack.tiles[index]
        rack.best_letters[index] = letters
    rack.letters = letters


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
    """Group the subsets by size, noting what each can spell alone or through one letter of the board."""
    # Most subsets spell nothing, which lowers the upper bounds of their slots or rules those out.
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
    group.letters[index] = fold(ANY_LETTER if subsets.blanks[subset] else subsets.letters[subset])
    group.folded_reach[index] = fold(reach)
    group.best_value[0] = max(group.best_value[0], value if reach & IS_WORD else NO_WORD)
    group.best_value[1] = max(group.best_value[1], value if reach & ANY_LETTER else NO_WORD)
    group.best_value[2] = max(group.best_value[2], value)


@inline
def _equity_over_bound(group: SubsetGroup) -> int:
    """Return the most by which the equity of a play from this group can exceed its slot's upper bound."""
    # The bound counts the best face value, so a subset of less value falls short by at least the difference.
    alone, through_one, through_more = group.best_value[0], group.best_value[1], group.best_value[2]
    most = LACKING
    for index in range(group.count):
        best = through_one if group.reach[index] & ANY_LETTER else through_more
        best = min(best, alone if group.reach[index] & IS_WORD else through_more)
        most = max(most, group.leave_value[index] - POINT * (best - group.value[index]))
    return most
