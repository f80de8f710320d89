"""Laying a board out as lines, and finding the letters that fit each square crosswise."""

from pipeline.jit import inline, lowest_bit, step
from pipeline.lexicon.arrays import ROOT, Int64s
from pipeline.lexicon.lookup import NOWHERE, extend, is_word, next_letters
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.search.memory import ANY_LETTER, DOWN, MEMO, SEVERAL, Memory

_MEMO_TILES = 10  # six bits a letter, so the key is the cross word itself
_SCATTER = 0x2545F4914F6CDD1D


@inline
def line_length(memory: Memory, line: int) -> int:
    length: int = memory.height if line & DOWN else memory.width
    return length


@inline
def load_board(memory: Memory, boards: Codes, position: int) -> None:
    for line in range(2 * DOWN):
        memory.filled[line] = memory.anchors[line] = memory.crossed[line] = memory.dead[line] = 0
    columns = 0
    for y in range(memory.height):
        row = 0
        for x in range(memory.width):
            row |= (boards[position, y, x] != 0) << x
        memory.filled[y + 1] = row << 1
        columns |= row
        while row:
            x = lowest_bit(row)
            row &= row - 1
            memory.tiles[y + 1, x + 1] = memory.tiles[DOWN + x + 1, y + 1] = boards[position, y, x]
            memory.filled[DOWN + x + 1] |= 2 << y
    if not columns:
        x, y = memory.width // 2 + 1, memory.height // 2 + 1
        memory.anchors[y] = 1 << x
        memory.anchors[DOWN + x] = 0 if memory.symmetric else 1 << y


@inline
def check_cross_words(memory: Memory, tree: Int64s) -> None:
    """Each gap beside a tile is an anchor of its own line, and limits the line that crosses there."""
    for line in range(2 * DOWN):
        filled = memory.filled[line]
        if not filled:
            continue
        beside = (filled << 1 | filled >> 1) & ~filled & ((2 << line_length(memory, line)) - 2)
        memory.anchors[line] |= beside
        while beside:
            _check_gap(memory, tree, line, lowest_bit(beside))
            beside &= beside - 1


@inline
def _check_gap(memory: Memory, tree: Int64s, line: int, gap: int) -> None:
    start, end = gap, gap + lowest_bit(~memory.filled[line] >> (gap + 1))
    while memory.filled[line] >> (start - 1) & 1:
        start -= 1
    memory.tiles[line, gap] = SEVERAL
    key = value = 0
    for square in range(start, end + 1):
        tile = memory.tiles[line, square]
        key = key << 6 | tile & LETTER
        value += memory.values[tile]
    entry = (key * _SCATTER) >> 40 & (MEMO - 1)
    if end - start >= _MEMO_TILES:
        key = -1
    if key == -1 or memory.memo[entry, 0] != key:
        memory.memo[entry, 0] = key
        memory.memo[entry, 1] = _fitting_letters(memory, tree, line, start, gap, end)
    _limit_square(memory, (~line & DOWN) + gap, line & (DOWN - 1), memory.memo[entry, 1], value)


@inline
def _limit_square(memory: Memory, line: int, square: int, fitting: int, cross_value: int) -> None:
    best = 0
    for tile in range(memory.rack_length):
        letter = memory.rack[tile] & LETTER
        best = max(best, memory.values[letter] * (fitting >> letter & 1))
    memory.fitting[line, square] = fitting
    memory.cross_value[line, square] = cross_value
    memory.best_fit[line, square] = best
    memory.anchors[line] |= 1 << square
    memory.crossed[line] |= 1 << square
    memory.dead[line] |= (fitting & memory.rack_letters == 0) << square


@step
def _fitting_letters(memory: Memory, tree: Int64s, line: int, start: int, gap: int, end: int) -> int:
    before = ROOT
    for square in range(start, gap):
        before = extend(tree, before, memory.tiles[line, square] & LETTER)
    fitting = 0
    letters = 0 if before == NOWHERE else next_letters(tree, before) & ANY_LETTER
    while letters:
        letter = lowest_bit(letters)
        letters &= letters - 1
        prefix = extend(tree, before, letter)
        for square in range(gap + 1, end + 1):
            prefix = extend(tree, prefix, memory.tiles[line, square] & LETTER)
        fitting |= is_word(tree, prefix) << letter
    return fitting
