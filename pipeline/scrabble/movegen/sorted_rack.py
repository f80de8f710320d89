"""The rack in hand: its tiles in order of value, and quick tests of what it has."""

from pipeline import limits
from pipeline.jit.kernels import inline
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.movegen.memory import ANY_LETTER, Memory

# A tally counts each letter of the rack in five bits, and all other letters in five more.
# Taking one tally from another clears the top bit of each count that falls short.
_NOT_ON_RACK = 1 << 50
_TOP_BITS = sum(16 << shift for shift in range(0, 55, 5))


@inline
def load_rack(memory: Memory, racks: Codes, position: int) -> None:
    _sort_tiles(memory, racks, position)
    _tally_tiles(memory)
    _note_letters(memory)


@inline
def rack_has(memory: Memory, tally: int) -> bool:
    has: bool = (memory.rack_tally - tally) & _TOP_BITS == _TOP_BITS
    return has


@inline
def best_value(memory: Memory, letters: int) -> int:
    """Of the tiles that can play one of these letters, if any can."""
    tile = 0
    for better in range(limits.RACK_TILES - 1):
        tile += memory.best_letters[better] & letters == 0
    value: int = memory.values[memory.rack[tile]]
    return value


@inline
def _sort_tiles(memory: Memory, racks: Codes, position: int) -> None:
    """Best tile first, and equal tiles together."""
    length = 0
    for column in range(memory.rack_size):
        tile = racks[position, column]
        if not tile:
            break
        at = length
        while at and _order(memory, memory.rack[at - 1]) < _order(memory, tile):
            memory.rack[at] = memory.rack[at - 1]
            at -= 1
        memory.rack[at] = tile
        length += 1
    memory.rack_length = length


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
def _note_letters(memory: Memory) -> None:
    letters = 0
    for index in range(limits.RACK_TILES):
        if index < memory.rack_length:
            letters |= ANY_LETTER if memory.rack[index] == BLANK else 1 << memory.rack[index]
        memory.best_letters[index] = letters
    memory.rack_letters = letters
