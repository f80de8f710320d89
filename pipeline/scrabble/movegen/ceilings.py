"""The ceiling of every slot, and picking slots by their ceilings.

A slot is known by its size and its first gap. The loop over them has no branch and uses 16-bit numbers,
so the compiler has it do many slots at a time.
"""

from typing import Any

from numpy import int16, uint16

from pipeline.jit.bits import BYTES_AT_ONCE, bytes_above, lowest_bit
from pipeline.jit.kernels import inline
from pipeline.scrabble.movegen.memory import SCORES, Memory


@inline
def set_ceilings(memory: Memory) -> None:
    for first in range(memory.gap_count):
        memory.slot_anchors[first] = memory.slot_cross_words[first] = 0
        memory.slot_multiplier[first], memory.slot_value[first] = 1, memory.gap_value_before[first]
    for size in range(1, memory.rack_length + 1):
        _lengthen_slots(memory, size)


@inline
def _lengthen_slots(memory: Memory, size: int) -> None:
    """Add one more gap to the slot that starts at each gap."""
    best_values, bonus = memory.best_value[size], _capped(memory.size_bonus[size] + 1)
    alone, through_one, through_more = best_values[0], best_values[1], best_values[2]
    highest = uint16(0)
    for first in range(memory.gap_count):
        last = first + size - 1
        anchors = uint16(memory.slot_anchors[first] + memory.gap_is_anchor[last])
        multiplier = _capped(memory.slot_multiplier[first] * memory.gap_multiplier[last])
        value = int16(memory.slot_value[first] + memory.gap_value[last])
        cross_words = _capped(memory.slot_cross_words[first] + memory.gap_cross_word[last])
        on_board = int16(memory.gap_end[last] - memory.gap_start[first] - size)
        best = through_more if on_board > 1 else through_one if on_board else alone
        ceiling = _capped(_capped(multiplier * _capped(value + best)) + cross_words + bonus)
        ceiling = ceiling if (anchors != 0) & (multiplier != 0) & (best >= 0) else uint16(0)
        memory.slot_anchors[first], memory.slot_multiplier[first] = anchors, multiplier
        memory.slot_value[first], memory.slot_cross_words[first] = value, cross_words
        memory.slot_ceiling[size, first] = ceiling
        highest = max(highest, ceiling)
    memory.highest_ceiling[size] = highest


@inline
def _capped(number: Any) -> Any:
    """The floor stays below SCORES, so more than that makes no difference. Two such multiply in 16 bits."""
    return min(uint16(number), uint16(SCORES))


@inline
def highest_ceiling(memory: Memory, sizes: int) -> int:
    highest = 0
    for size in range(1, memory.rack_length + 1):
        highest = max(highest, memory.highest_ceiling[size] * (sizes >> size & 1))
    return highest


@inline
def list_band(memory: Memory, sizes: int, low: int, high: int) -> None:
    """Add to the band each slot whose ceiling is above `low`, and not above `high`."""
    length = memory.band_length
    for size in range(memory.rack_length, 0, -1):
        if sizes >> size & 1 and memory.highest_ceiling[size] > low:
            for block in range(0, memory.gap_count, BYTES_AT_ONCE):
                address = memory.slot_ceiling[size].ctypes.data + block
                firsts = bytes_above(address, low) & ~bytes_above(address, high)
                while firsts:
                    memory.band[length, 0], memory.band[length, 1] = size, block + lowest_bit(firsts)
                    firsts &= firsts - 1
                    length += 1
    memory.band_length = length
