"""The rack in hand: its tiles in order of value, and quick tests of what it has."""

from lexmill.jit.bits import count_bits
from lexmill.jit.kernels import inline
from lexmill.lexicon.spelling import Codes
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.movegen.memory import ANY_LETTER, FEW_LETTERS, FEW_TILES, SortedRack
from lexmill.scrabble.rule_tables import RuleTables
from lexmill.support import limits

# A *tally* counts tiles in one number: five bits for each letter of the rack, and five for all others.
# The rack's own has the top bit of each count set. Taking a word's tally from it clears that bit wherever
# the word needs more than the rack has, so one subtraction checks every letter.
# Above the counts, a tally adds up to the subset that its tiles are.
_NOT_ON_RACK = 1 << 5 * limits.RACK_TILES
_SUBSET = 5 * limits.RACK_TILES + 5
_TOP_BITS = sum(16 << shift for shift in range(0, _SUBSET, 5))


@inline
def load_rack(rack: SortedRack, rules: RuleTables, racks: Codes, position: int) -> None:
    """Load one position's rack: sort its tiles, and tally them."""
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
    """Return the face value of the rack's best tile that can play one of these letters."""
    tile = 0
    for better in range(limits.RACK_TILES - 1):
        tile += rack.best_letters[better] & letters == 0
    return rules.values[rack.tiles[tile]]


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
