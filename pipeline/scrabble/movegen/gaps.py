"""Laying the gaps of all lines end to end, each with the most that a tile of the rack can gain there."""

from pipeline.jit.bits import BYTES_AT_ONCE, count_bits, lowest_bit
from pipeline.jit.kernels import inline
from pipeline.scrabble.movegen.memory import ANY_LETTER, DOWN, Memory
from pipeline.scrabble.movegen.sorted_rack import best_value


@inline
def list_gaps(memory: Memory) -> None:
    count = 0
    for line in range(2 * DOWN):
        if memory.anchors[line]:
            first, count = count, _list_line(memory, line, count)
            anchors, gaps = memory.anchors[line], memory.squares[line] & ~memory.filled[line]
            while anchors:
                square = lowest_bit(anchors)
                anchors &= anchors - 1
                _weigh_anchor(memory, line, square, first + count_bits(gaps & ((1 << square) - 1)))
    for gap in range(count, count + BYTES_AT_ONCE):  # dead gaps fill the last block
        memory.gap_multiplier[gap] = 0
    memory.gap_count = (count + BYTES_AT_ONCE - 1) & -BYTES_AT_ONCE


@inline
def _list_line(memory: Memory, line: int, gap: int) -> int:
    """As if no gap were an anchor. The border follows as a dead gap, so no slot goes on to the next line."""
    gaps, best = ~memory.filled[line] & -2, memory.values[memory.rack[0]]
    start, square = 1, lowest_bit(gaps)
    for _ in range(count_bits(gaps & memory.squares[line])):
        gaps &= gaps - 1
        end = lowest_bit(gaps)
        value_after = memory.value_before[line, end] - memory.value_before[line, square]
        memory.gap_line[gap], memory.gap_start[gap], memory.gap_end[gap] = line, start, end
        memory.gap_is_anchor[gap], memory.gap_cross_word[gap], memory.gap_letters[gap] = 0, 0, ANY_LETTER
        memory.gap_multiplier[gap] = memory.word_premium[line, square]
        memory.gap_value[gap] = value_after + (memory.letter_premium[line, square] - 1) * best
        memory.gap_value_before[gap] = memory.value_before[line, square] - memory.value_before[line, start]
        gap, start, square = gap + 1, square + 1, end
    memory.gap_multiplier[gap] = 0
    return gap + 1


@inline
def _weigh_anchor(memory: Memory, line: int, square: int, gap: int) -> None:
    """Its neighbours may rule out the best tile, or every tile; and it may have a cross word."""
    is_crossed = memory.crossed[line] >> square & 1
    fitting = memory.fitting[line, square] | (is_crossed - 1)
    letters = fitting & memory.joining[line, square] & memory.rack_letters
    best, premium = best_value(memory, letters), memory.letter_premium[line, square]
    cross_value = memory.cross_value[line, square] + premium * best
    memory.gap_is_anchor[gap], memory.gap_letters[gap] = 1, letters
    memory.gap_multiplier[gap] *= letters != 0
    memory.gap_value[gap] -= (premium - 1) * (memory.values[memory.rack[0]] - best)
    memory.gap_cross_word[gap] = cross_value * memory.word_premium[line, square] * is_crossed
