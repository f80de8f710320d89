"""Listing the slots of a board, each filed under an upper bound on its score."""

from pipeline.jit.bits import count_bits, lowest_bit
from pipeline.jit.kernels import inline
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.search.memory import DOWN, SCORES, SEVERAL, Memory
from pipeline.scrabble.search.slot import pack_place

_NO_WORD = 2 * SCORES  # a list that is never visited; filing there is cheaper than a branch


@inline
def list_slots(memory: Memory) -> None:
    memory.slot_count = memory.highest_bound = 0
    for bucket in range(2 * SCORES):
        memory.first_slot[bucket] = 0
    for line in range(2 * DOWN):
        if memory.anchors[line]:
            dead = _bound_crossed_squares(memory, line)
            anchors = memory.anchors[line] & ~dead
            while anchors:
                _list_around(memory, line, lowest_bit(anchors), dead)
                anchors &= anchors - 1


@inline
def _bound_crossed_squares(memory: Memory, line: int) -> int:
    """Note what the best tile that fits would gain on each. Returns the squares that no tile can take."""
    squares = memory.crossed[line]
    dead: int = ~memory.squares[line]
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        dead |= (memory.fitting[line, square] & memory.rack_letters == 0) << square
    squares = memory.crossed[line] & ~dead
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        best, premium = _best_value(memory, memory.fitting[line, square]), memory.letter_premium[line, square]
        memory.premium_gain[square] = (premium - 1) * best
        cross_value = memory.cross_value[line, square] + premium * best
        memory.cross_gain[square] = cross_value * memory.word_premium[line, square]
    return dead


@inline
def _best_value(memory: Memory, letters: int) -> int:
    tiles = 0
    for tile in range(memory.rack_length):
        tiles |= (letters >> (memory.rack[tile] & LETTER) & 1) << tile
    value: int = memory.values[memory.rack[lowest_bit(tiles)]] if tiles else 0
    return value


@inline
def _list_around(memory: Memory, line: int, anchor: int, dead: int) -> None:
    """The slots in which this is the first anchor: each ending, after each run of plain gaps before it."""
    start = anchor
    while memory.filled[line] >> (start - 1) & 1:
        start -= 1
    endings = _list_endings(memory, line, start, anchor, dead)
    taken = memory.anchors[line] | memory.filled[line] | 1
    multiplier, premiums = 1, 0
    for before in range(memory.rack_length):
        for ending in range(min(endings, memory.rack_length - before)):
            _file_slot(memory, ending, before + ending + 1, start, multiplier, premiums)
        start -= 1
        if taken >> start & 1:
            break
        multiplier *= memory.word_premium[line, start]
        premiums += _plain_gain(memory, line, start)


@inline
def _plain_gain(memory: Memory, line: int, square: int) -> int:
    gain: int = (memory.letter_premium[line, square] - 1) * memory.values[memory.rack[0]]
    return gain


@inline
def _list_endings(memory: Memory, line: int, start: int, anchor: int, dead: int) -> int:
    """Sum up the ways to go on from the anchor, one more gap each, as far as the first dead square."""
    gaps = ~memory.filled[line] & -(2 << anchor)
    count = min(memory.rack_length, 1 + count_bits(gaps & ((1 << lowest_bit(dead & gaps)) - 1)))
    end, multiplier, premiums, cross_words = anchor, 1, 0, 0
    for ending in range(count):
        is_crossed = memory.crossed[line] >> end & 1
        multiplier *= memory.word_premium[line, end]
        premiums += memory.premium_gain[end] * is_crossed + _plain_gain(memory, line, end) * (1 - is_crossed)
        cross_words += memory.cross_gain[end] * is_crossed
        end = lowest_bit(gaps)
        gaps &= gaps - 1
        on_board = min(end - start - ending - 1, 2)
        letters = memory.letters_before[line, end] - memory.letters_before[line, start]
        board_value = memory.value_before[line, end] - memory.value_before[line, start]
        memory.ending_place[ending] = pack_place(line, 0, end, SEVERAL if on_board == 2 else letters)
        memory.ending_on_board[ending], memory.ending_multiplier[ending] = on_board, multiplier
        memory.ending_value[ending], memory.ending_cross_words[ending] = board_value + premiums, cross_words
    return count


@inline
def _file_slot(memory: Memory, ending: int, size: int, start: int, multiplier: int, premiums: int) -> None:
    place = memory.ending_place[ending] | pack_place(0, start, 0, 0)
    multiplier *= memory.ending_multiplier[ending]
    base = multiplier * (memory.ending_value[ending] + premiums) + memory.ending_cross_words[ending]
    base += memory.size_bonus[size]
    bound = min(base + multiplier * memory.best_value[size, memory.ending_on_board[ending]], SCORES - 1)
    has_word = memory.sized_reach[size] >> (place >> 24) & 1
    bucket = bound + memory.size_lists[size] if has_word else _NO_WORD
    memory.slot_count = slot = memory.slot_count + 1
    memory.slot_place[slot], memory.slot_base[slot], memory.slot_multiplier[slot] = place, base, multiplier
    memory.next_slot[slot], memory.first_slot[bucket] = memory.first_slot[bucket], slot
    memory.highest_bound = max(memory.highest_bound, bound)
