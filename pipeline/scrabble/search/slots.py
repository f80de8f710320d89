"""Listing the slots of a board, each filed under an upper bound on its score."""

from pipeline.jit import count_bits, inline, lowest_bit
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.search.memory import DOWN, SCORES, SEVERAL, Memory

# Three sums share one number, so that a slot gets them all by one subtraction. From the lowest bits:
# the main word's board tiles and letter premiums, the cross words, and the board tiles' letters.
_CROSS_WORDS = 20
_LETTERS = 45

_NO_WORD = 2 * SCORES  # a list that is never visited; filing there is cheaper than a branch


@inline
def list_slots(memory: Memory) -> None:
    memory.slot_count = 0
    for bucket in range(2 * SCORES):
        memory.first_slot[bucket] = 0
    for line in range(2 * DOWN):
        if memory.anchors[line]:
            dead = _sum_line(memory, line)
            anchors = memory.anchors[line] & ~dead
            while anchors:
                _list_around(memory, line, lowest_bit(anchors), dead)
                anchors &= anchors - 1


@inline
def _sum_line(memory: Memory, line: int) -> int:
    """Running sums of the most that each square can add. Returns the squares that no tile can take."""
    best_tile = memory.values[memory.rack[0]]
    length = count_bits(memory.squares[line])
    for square in range(1, length + 1):
        memory.sums_before[square + 1] = (memory.letter_premium[line, square] - 1) * best_tile
    squares = memory.filled[line]
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        tile = memory.tiles[line, square]
        memory.sums_before[square + 1] = memory.values[tile] + ((tile & LETTER) << _LETTERS)
    squares, dead = memory.crossed[line], ~memory.squares[line]
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        fitting = memory.fitting[line, square] & memory.rack_letters
        dead |= (fitting == 0) << square
        if fitting:
            memory.sums_before[square + 1] = _crossed_square(memory, line, square, fitting)
    total = 0
    for square in range(2, length + 2):
        total += memory.sums_before[square]
        memory.sums_before[square] = total
    return dead


@inline
def _crossed_square(memory: Memory, line: int, square: int, fitting: int) -> int:
    best = 0
    for tile in range(memory.rack_length - 1, -1, -1):
        best = memory.values[memory.rack[tile]] if fitting >> (memory.rack[tile] & LETTER) & 1 else best
    premium = memory.letter_premium[line, square]
    cross_word = (memory.cross_value[line, square] + premium * best) * memory.word_premium[line, square]
    sums: int = (premium - 1) * best + (cross_word << _CROSS_WORDS)
    return sums


@inline
def _list_around(memory: Memory, line: int, anchor: int, dead: int) -> None:
    """The slots in which this is the first anchor."""
    start, multiplier = anchor, 1
    while memory.filled[line] >> (start - 1) & 1:
        start -= 1
    taken = memory.anchors[line] | memory.filled[line] | 1
    for before in range(memory.rack_length):
        _list_rightwards(memory, line, start, anchor, dead, before, multiplier)
        start -= 1
        if taken >> start & 1:
            break
        multiplier *= memory.word_premium[line, start]


@inline
def _list_rightwards(
    memory: Memory, line: int, start: int, anchor: int, dead: int, before: int, multiplier: int
) -> None:
    """The slots from one start, up to the first dead square."""
    gaps = ~memory.filled[line] & -(2 << anchor)
    most = min(memory.rack_length, before + 1 + count_bits(gaps & ((dead & gaps & -(dead & gaps)) - 1)))
    end, slot = anchor, memory.slot_count
    for size in range(before + 1, most + 1):
        multiplier *= memory.word_premium[line, end]
        end = lowest_bit(gaps)
        gaps &= gaps - 1
        sums = memory.sums_before[end] - memory.sums_before[start]
        through = SEVERAL if end - start - size > 1 else sums >> _LETTERS
        is_bingo = size == memory.rack_size
        main_word = sums & (1 << _CROSS_WORDS) - 1
        base = (
            multiplier * main_word + ((sums & (1 << _LETTERS) - 1) >> _CROSS_WORDS) + memory.bonus * is_bingo
        )
        bound = min(base + multiplier * memory.best_value[size, through], SCORES - 1)
        bucket = bound + SCORES * is_bingo if memory.sized_reach[size] >> through & 1 else _NO_WORD
        slot += 1
        memory.slot_place[slot] = line | start << 8 | end << 16
        memory.slot_base[slot], memory.slot_multiplier[slot] = base, multiplier
        memory.next_slot[slot], memory.first_slot[bucket] = memory.first_slot[bucket], slot
    memory.slot_count = slot
