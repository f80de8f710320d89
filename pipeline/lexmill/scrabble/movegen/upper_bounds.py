"""An upper bound on the score of every slot, and picking the slots to visit by those bounds."""

from typing import Any

import numpy as np

from lexmill.jit.bits import BYTES_AT_ONCE, bytes_above, count_bits, lowest_bit
from lexmill.jit.kernels import inline
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.movegen.cutoffs import least_bound
from lexmill.scrabble.movegen.memory import ANY_LETTER, GAPS, SCORES, Search
from lexmill.scrabble.movegen.rack import best_value
from lexmill.scrabble.rule_tables import LINES

int16: Any = np.int16
uint16: Any = np.uint16
uint32: Any = np.uint32


@inline
def list_gaps(search: Search) -> None:
    """Lay the gaps of all lines with an anchor end to end, each with the most that a tile can gain there."""
    board = search.board
    for gap in range(search.gaps.count):
        search.gaps.is_anchor[gap], search.gaps.cross_word[gap], search.gaps.letters[gap] = 0, 0, ANY_LETTER
    count = 0
    for line in range(LINES):
        if board.anchors[line] & ~board.ignored[line]:
            first, count = count, _list_line(search, line, count)
            anchors, empty = board.anchors[line], search.rules.squares[line] & ~board.filled[line]
            while anchors:
                square = lowest_bit(anchors)
                anchors &= anchors - 1
                _adjust_anchor(search, line, square, first + count_bits(empty & ((1 << square) - 1)))
    for gap in range(count, count + BYTES_AT_ONCE):  # dead gaps fill the last block
        search.gaps.multiplier[gap] = 0
    search.gaps.count = (count + BYTES_AT_ONCE - 1) & -BYTES_AT_ONCE


@inline
def _list_line(search: Search, line: int, gap: int) -> int:
    """Append a line's gaps as if none were an anchor, and return the new count."""
    rules, lines, gaps = search.rules, search.lines, search.gaps
    empty, best = ~search.board.filled[line] & -2, rules.values[search.rack.tiles[0]]
    start, square = 1, lowest_bit(empty)
    for _ in range(count_bits(empty & rules.squares[line])):
        empty &= empty - 1
        end = lowest_bit(empty)
        value_after = lines.value_before[line, end] - lines.value_before[line, square]
        gaps.line[gap], gaps.start[gap], gaps.end[gap] = line, start, end
        gaps.multiplier[gap] = rules.word_premium[line, square]
        gaps.value[gap] = value_after + (rules.letter_premium[line, square] - 1) * best
        gaps.value_before[gap] = lines.value_before[line, square] - lines.value_before[line, start]
        gap, start, square = gap + 1, square + 1, end
    gaps.multiplier[gap] = 0  # the border is a dead gap, so that no slot goes on to the next line
    return gap + 1


@inline
def _adjust_anchor(search: Search, line: int, square: int, gap: int) -> None:
    """Correct a gap that is an anchor: its neighbours may rule out tiles, and it may have a cross word."""
    rules, lines, rack, gaps = search.rules, search.lines, search.rack, search.gaps
    is_crossed = search.board.crossed[line] >> square & 1
    cross_check = lines.cross_check[line, square] | (is_crossed - 1)  # every letter, without a cross word
    letters = cross_check & lines.extensions[line, square] & rack.letters
    best, premium = best_value(rack, rules, letters), rules.letter_premium[line, square]
    cross_value = lines.cross_value[line, square] + premium * best
    gaps.is_anchor[gap], gaps.letters[gap] = ~search.board.ignored[line] >> square & 1, letters
    gaps.multiplier[gap] *= letters != 0
    gaps.value[gap] -= (premium - 1) * (rules.values[rack.tiles[0]] - best)
    gaps.cross_word[gap] = cross_value * rules.word_premium[line, square] * is_crossed


@inline
def set_bounds(search: Search) -> None:
    """Give every slot its upper bound. A slot is known by its size and its first gap."""
    gaps, slots = search.gaps, search.slots
    for first in range(gaps.count):
        slots.anchors[first] = slots.cross_words[first] = 0
        slots.multiplier[first], slots.value[first] = 1, gaps.value_before[first]
    for size in range(1, search.rack.length + 1):
        _lengthen_slots(search, size)


@inline
def _lengthen_slots(search: Search, size: int) -> None:
    """Add one more gap to the slot that starts at each gap, and set the bound of the longer slot.

    The bound is the word's best value times its multiplier, plus the cross words, the bonus and 1. The loop
    has no branch and uses 16-bit numbers, so the compiler has it do many slots at a time.
    """
    gaps, slots = search.gaps, search.slots
    values, bonus = search.by_size[size].best_value, _capped(search.rules.bonus[size] + 1)
    alone, through_one, through_more = values[0], values[1], values[2]
    highest = uint16(0)
    for first in range(gaps.count):
        last = first + size - 1
        anchors = uint16(slots.anchors[first] + gaps.is_anchor[last])
        multiplier = _capped(slots.multiplier[first] * gaps.multiplier[last])
        value = int16(slots.value[first] + gaps.value[last])
        cross_words = _capped(slots.cross_words[first] + gaps.cross_word[last])
        on_board = int16(gaps.end[last] - gaps.start[first] - size)
        best = through_more if on_board > 1 else through_one if on_board else alone
        bound = _capped(_capped(multiplier * _capped(value + best)) + cross_words + bonus)
        bound = bound if (anchors != 0) & (multiplier != 0) & (best >= 0) else uint16(0)
        slots.anchors[first], slots.multiplier[first] = anchors, multiplier
        slots.value[first], slots.cross_words[first] = value, cross_words
        slots.bound[size, first] = bound
        highest = max(highest, bound)
    slots.highest_bound[size] = highest


@inline
def _capped(number: Any) -> Any:
    """Cap a number at SCORES, a bound that is above any cutoff. Two capped numbers multiply in 16 bits."""
    return min(uint16(number), uint16(SCORES))


@inline
def set_bounds_to_beat(search: Search, sizes: int) -> int:
    """Set the bound that a slot of each size must exceed to reach a cutoff, and return the lowest."""
    lowest = SCORES
    for size in range(1, search.rack.length + 1):
        thousandths = max(0, min(least_bound(search, size) + POINT - 1, POINT * SCORES - 1))
        least = uint32(thousandths) // uint32(POINT)
        search.slots.to_beat[size] = least if sizes >> size & 1 else SCORES  # no bound exceeds that
        lowest = min(lowest, search.slots.to_beat[size])
    return lowest


@inline
def highest_bound(search: Search, sizes: int) -> int:
    """Return the highest upper bound of any slot whose size has a bit in `sizes`."""
    highest = 0
    for size in range(1, search.rack.length + 1):
        highest = max(highest, search.slots.highest_bound[size] * (sizes >> size & 1))
    return highest


@inline
def list_band(search: Search, low: int, high: int) -> None:
    """Add to the band each slot that may reach a cutoff, whose bound is above `low` and at most `high`."""
    band, slots = search.band, search.slots
    length = band.length
    for size in range(search.rack.length, 0, -1):
        above = max(low, search.slots.to_beat[size])
        if min(slots.highest_bound[size], high) > above:
            for block in range(0, search.gaps.count, BYTES_AT_ONCE):
                address = slots.bound.ctypes.data + size * GAPS + block
                firsts = bytes_above(address, above) & ~bytes_above(address, high)
                while firsts:
                    band.slots[length, 0], band.slots[length, 1] = size, block + lowest_bit(firsts)
                    firsts &= firsts - 1
                    length += 1
    band.length = length
