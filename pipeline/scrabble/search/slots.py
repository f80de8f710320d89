"""Listing the slots of a board, each filed under an upper bound on its score."""

from pipeline.jit import inline, lowest_bit
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.search.board import line_length
from pipeline.scrabble.search.memory import DOWN, SCORES, SEVERAL, Memory

# Three sums share one number, so that a slot gets them all by one subtraction.
_MAIN_WORD = 0  # board tiles, and the most that letter premiums can add
_CROSS_WORDS = 20  # the most that they can score
_LETTERS = 45  # the board tiles' letters, which names the tile if there is only one


@inline
def list_slots(memory: Memory) -> None:
    memory.slot_count = 0
    for bucket in range(2 * SCORES):
        memory.first_slot[bucket] = 0
    for line in range(2 * DOWN):
        anchors = memory.anchors[line] & ~memory.dead[line]
        if anchors:
            _sum_line(memory, line)
        while anchors:
            _list_around(memory, line, lowest_bit(anchors))
            anchors &= anchors - 1


@inline
def _sum_line(memory: Memory, line: int) -> None:
    best_tile = memory.values[memory.rack[0]]
    length = line_length(memory, line)
    for square in range(1, length + 1):
        memory.sums_before[square + 1] = (memory.letter_premium[line, square] - 1) * best_tile
    squares = memory.filled[line]
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        tile = memory.tiles[line, square]
        memory.sums_before[square + 1] = memory.values[tile] + ((tile & LETTER) << _LETTERS)
    squares = memory.crossed[line] & ~memory.dead[line]
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        best, premium = memory.best_fit[line, square], memory.letter_premium[line, square]
        cross_word = (memory.cross_value[line, square] + premium * best) * memory.word_premium[line, square]
        memory.sums_before[square + 1] = (premium - 1) * best + (cross_word << _CROSS_WORDS)
    total = 0
    for square in range(2, length + 2):
        total += memory.sums_before[square]
        memory.sums_before[square] = total


@inline
def _list_around(memory: Memory, line: int, anchor: int) -> None:
    """The slots in which this is the first anchor."""
    start, multiplier = anchor, 1
    while memory.filled[line] >> (start - 1) & 1:
        start -= 1
    taken = memory.anchors[line] | memory.filled[line] | 1
    for before in range(memory.rack_length):
        _list_rightwards(memory, line, start, anchor, before, multiplier)
        start -= 1
        if taken >> start & 1:
            break
        multiplier *= memory.word_premium[line, start]


@inline
def _list_rightwards(memory: Memory, line: int, start: int, anchor: int, before: int, multiplier: int) -> None:
    gaps = ~memory.filled[line] & -(2 << anchor)
    stops = memory.dead[line] | 2 << line_length(memory, line)
    end, slot = anchor, memory.slot_count
    for size in range(before + 1, memory.rack_length + 1):
        multiplier *= memory.word_premium[line, end]
        end = lowest_bit(gaps)
        gaps &= gaps - 1
        sums = memory.sums_before[end] - memory.sums_before[start]
        on_board = min(end - start - size, 2)
        through = SEVERAL if on_board == 2 else sums >> _LETTERS
        if memory.sized_reach[size] >> through & 1:
            is_bingo = size == memory.rack_size
            main_word, cross_words = sums & (1 << _CROSS_WORDS) - 1, (sums & (1 << _LETTERS) - 1) >> _CROSS_WORDS
            base = multiplier * main_word + cross_words + memory.bonus * is_bingo
            bucket = min(base + multiplier * memory.best_value[size, on_board], SCORES - 1) + SCORES * is_bingo
            slot += 1
            memory.slot_line[slot], memory.slot_start[slot], memory.slot_end[slot] = line, start, end
            memory.slot_base[slot], memory.slot_multiplier[slot] = base, multiplier
            memory.next_slot[slot] = memory.first_slot[bucket]
            memory.first_slot[bucket] = slot
        if stops >> end & 1:
            break
    memory.slot_count = slot
