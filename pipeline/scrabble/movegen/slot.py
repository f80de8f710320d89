"""One slot, put together from its gaps."""

from typing import NamedTuple

from pipeline.jit.bits import count_bits
from pipeline.jit.kernels import inline
from pipeline.scrabble.movegen.memory import ANY_LETTER, DOWN, SEVERAL, Memory


class Slot(NamedTuple):
    first_gap: int
    line: int
    start: int
    end: int
    gaps: int  # their squares
    size: int  # how many new tiles
    through: int  # the letter of its one board tile; 0 for none, or SEVERAL


@inline
def slot_at(memory: Memory, size: int, first: int) -> Slot:
    line, start = memory.gap_line[first] + 0, memory.gap_start[first] + 0
    end = memory.gap_end[first + size - 1] + 0
    gaps = ((1 << end) - (1 << start)) & ~memory.filled[line]
    letters = memory.letters_before[line, end] - memory.letters_before[line, start]
    return Slot(first, line, start, end, gaps, size, SEVERAL if end - start > size + 1 else letters)


@inline
def may_have_moves(memory: Memory, slot: Slot) -> bool:
    """One tile must make a word on this line; and if it makes words both ways, the move is listed across."""
    is_repeat = slot.line & DOWN and slot.gaps & memory.crossed[slot.line]
    if slot.size == 1 and (is_repeat or not slot.through):
        return False
    has_word: bool = memory.sized_reach[slot.size] >> slot.through & 1 != 0
    return has_word


@inline
def demands(memory: Memory, slot: Slot) -> tuple[int, int]:
    """The face value that new tiles need to reach the floor, and the letters of the choosiest gap."""
    multiplier, value, cross_words, choosiest = 1, memory.gap_value_before[slot.first_gap] + 0, 0, ANY_LETTER
    for gap in range(slot.first_gap, slot.first_gap + slot.size):
        multiplier *= memory.gap_multiplier[gap]
        value += memory.gap_value[gap]
        cross_words += memory.gap_cross_word[gap]
        letters = memory.gap_letters[gap]
        choosiest = letters if count_bits(letters) < count_bits(choosiest) else choosiest
    lacking = memory.floor - multiplier * value - cross_words - memory.size_bonus[slot.size]
    return int((lacking - 1) / multiplier) + 1 if lacking > 0 else 0, choosiest
