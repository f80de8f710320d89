"""The ceiling of every slot, and picking slots by their ceilings.

A slot is known by its size and its first gap. The loop over them has no branch and uses 16-bit numbers,
so the compiler has it do many slots at a time.
"""

from typing import Any

import numpy as np

from lexmill.jit.bits import BYTES_AT_ONCE, bytes_above, lowest_bit
from lexmill.jit.kernels import inline
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.movegen.goal import least_ceiling
from lexmill.scrabble.movegen.memory import GAPS, SCORES, Search

int16: Any = np.int16
uint16: Any = np.uint16
uint32: Any = np.uint32


@inline
def set_ceilings(search: Search) -> None:
    gaps, slots = search.gaps, search.slots
    for first in range(gaps.count):
        slots.anchors[first] = slots.cross_words[first] = 0
        slots.multiplier[first], slots.value[first] = 1, gaps.value_before[first]
    for size in range(1, search.rack.length + 1):
        _lengthen_slots(search, size)


@inline
def _lengthen_slots(search: Search, size: int) -> None:
    """Add one more gap to the slot that starts at each gap.

    Its ceiling is the word's best value times its multiplier, plus the cross words, the bonus and 1.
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
        ceiling = _capped(_capped(multiplier * _capped(value + best)) + cross_words + bonus)
        ceiling = ceiling if (anchors != 0) & (multiplier != 0) & (best >= 0) else uint16(0)
        slots.anchors[first], slots.multiplier[first] = anchors, multiplier
        slots.value[first], slots.cross_words[first] = value, cross_words
        slots.ceiling[size, first] = ceiling
        highest = max(highest, ceiling)
    slots.highest_ceiling[size] = highest


@inline
def _capped(number: Any) -> Any:
    """A ceiling of SCORES is above any floor, so more makes no difference. Two such multiply in 16 bits."""
    return min(uint16(number), uint16(SCORES))


@inline
def set_ceilings_to_beat(search: Search, sizes: int) -> int:
    """A slot whose ceiling is no higher reaches no floor, or is of none of `sizes`. Returns the lowest."""
    lowest = SCORES
    for size in range(1, search.rack.length + 1):
        least = uint32(max(0, min(least_ceiling(search, size) + POINT - 1, POINT * SCORES - 1))) // uint32(
            POINT
        )
        search.slots.to_beat[size] = least if sizes >> size & 1 else SCORES
        lowest = min(lowest, search.slots.to_beat[size])
    return lowest


@inline
def highest_ceiling(search: Search, sizes: int) -> int:
    highest = 0
    for size in range(1, search.rack.length + 1):
        highest = max(highest, search.slots.highest_ceiling[size] * (sizes >> size & 1))
    return highest


@inline
def list_band(search: Search, low: int, high: int) -> None:
    """Add to the band each slot that may reach a floor, whose ceiling is above `low` and not above `high`."""
    band, slots = search.band, search.slots
    length = band.length
    for size in range(search.rack.length, 0, -1):
        above = max(low, search.slots.to_beat[size])
        if min(slots.highest_ceiling[size], high) > above:
            for block in range(0, search.gaps.count, BYTES_AT_ONCE):
                address = slots.ceiling.ctypes.data + size * GAPS + block
                firsts = bytes_above(address, above) & ~bytes_above(address, high)
                while firsts:
                    band.slots[length, 0], band.slots[length, 1] = size, block + lowest_bit(firsts)
                    firsts &= firsts - 1
                    length += 1
    band.length = length
