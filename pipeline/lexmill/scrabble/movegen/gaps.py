"""Laying the gaps of all lines end to end, each with the most that a tile of the rack can gain there."""

from lexmill.jit.bits import BYTES_AT_ONCE, count_bits, lowest_bit
from lexmill.jit.kernels import inline
from lexmill.scrabble.movegen.memory import ANY_LETTER, Search
from lexmill.scrabble.movegen.sorted_rack import best_value
from lexmill.scrabble.rule_tables import LINES


@inline
def list_gaps(search: Search) -> None:
    """Lay the gaps of all lines with an anchor end to end, each with the most that a tile can gain there."""
    board = search.board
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
    """Append a line's gaps as if none were an anchor, and return the new count.

    The border follows as a dead gap, so that no slot goes on to the next line.
    """
    rules, lines, gaps = search.rules, search.lines, search.gaps
    empty, best = ~search.board.filled[line] & -2, rules.values[search.rack.tiles[0]]
    start, square = 1, lowest_bit(empty)
    for _ in range(count_bits(empty & rules.squares[line])):
        empty &= empty - 1
        end = lowest_bit(empty)
        value_after = lines.value_before[line, end] - lines.value_before[line, square]
        gaps.line[gap], gaps.start[gap], gaps.end[gap] = line, start, end
        gaps.is_anchor[gap], gaps.cross_word[gap], gaps.letters[gap] = 0, 0, ANY_LETTER
        gaps.multiplier[gap] = rules.word_premium[line, square]
        gaps.value[gap] = value_after + (rules.letter_premium[line, square] - 1) * best
        gaps.value_before[gap] = lines.value_before[line, square] - lines.value_before[line, start]
        gap, start, square = gap + 1, square + 1, end
    gaps.multiplier[gap] = 0
    return gap + 1


@inline
def _adjust_anchor(search: Search, line: int, square: int, gap: int) -> None:
    """Correct a gap that is an anchor: its neighbours may rule out tiles, and it may have a cross word."""
    rules, lines, rack, gaps = search.rules, search.lines, search.rack, search.gaps
    is_crossed = search.board.crossed[line] >> square & 1
    cross_check = lines.cross_check[line, square] | (
        is_crossed - 1
    )  # every letter, if there is no cross word
    letters = cross_check & lines.extensions[line, square] & rack.letters
    best, premium = best_value(rack, rules, letters), rules.letter_premium[line, square]
    cross_value = lines.cross_value[line, square] + premium * best
    gaps.is_anchor[gap], gaps.letters[gap] = ~search.board.ignored[line] >> square & 1, letters
    gaps.multiplier[gap] *= letters != 0
    gaps.value[gap] -= (premium - 1) * (rules.values[rack.tiles[0]] - best)
    gaps.cross_word[gap] = cross_value * rules.word_premium[line, square] * is_crossed
