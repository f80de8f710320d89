"""One slot, unpacked from memory."""

from typing import NamedTuple

from pipeline.jit.bits import count_bits
from pipeline.jit.kernels import inline
from pipeline.scrabble.search.memory import Memory


class Slot(NamedTuple):
    line: int
    start: int
    end: int
    gaps: int  # their squares
    size: int  # how many new tiles
    through: int  # the letter of its one board tile; 0 for none, or SEVERAL
    multiplier: int


@inline
def pack_place(line: int, start: int, end: int, through: int) -> int:
    return line | start << 8 | end << 16 | through << 24


@inline
def slot_at(memory: Memory, index: int) -> Slot:
    place = memory.slot_place[index]
    line, start, end = place & 255, place >> 8 & 255, place >> 16 & 255
    gaps = ((1 << end) - (1 << start)) & ~memory.filled[line]
    return Slot(line, start, end, gaps, count_bits(gaps), place >> 24, memory.slot_multiplier[index] + 0)
