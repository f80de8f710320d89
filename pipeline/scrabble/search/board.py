"""Laying a board out as lines, and finding the letters that fit each square crosswise."""

from pipeline.jit.bits import count_bits, lowest_bit
from pipeline.jit.kernels import inline, step
from pipeline.lexicon.arrays import ROOT, Int64s, Lexicon
from pipeline.lexicon.hashing import SCATTER, extend_run
from pipeline.lexicon.lookup import NOWHERE, completions, extend, is_word, neighbours, next_letters
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.search.memory import ANY_LETTER, DOWN, MEMO, SEVERAL, SQUARES, Memory

_MEMO_TILES = 10  # six bits a letter, so the key is the cross word itself


@inline
def load_board(memory: Memory, boards: Codes, position: int) -> int:
    """Returns the lines that differ from the last board's. Within a game, that is only a few."""
    changed = 0
    for y in range(memory.height):
        differences = 0
        for x in range(memory.width):
            differences |= (boards[position, y, x] != memory.tiles[y + 1, x + 1]) << x
        changed |= (differences != 0) << (y + 1) | differences << (DOWN + 1)
        while differences:
            x = lowest_bit(differences)
            differences &= differences - 1
            _put_tile(memory, y + 1, x + 1, boards[position, y, x])
            _put_tile(memory, DOWN + x + 1, y + 1, boards[position, y, x])
    _find_anchors(memory)
    return changed


@inline
def _put_tile(memory: Memory, line: int, square: int, tile: int) -> None:
    memory.tiles[line, square] = tile
    memory.filled[line] = memory.filled[line] & ~(1 << square) | (tile != 0) << square


@inline
def _find_anchors(memory: Memory) -> None:
    anywhere = 0
    for line in range(1, 2 * DOWN - 1):
        filled = memory.filled[line]
        gaps = memory.squares[line] & ~filled
        memory.crossed[line] = (memory.filled[line - 1] | memory.filled[line + 1]) & gaps
        memory.anchors[line] = (filled << 1 | filled >> 1) & gaps | memory.crossed[line]
        anywhere |= filled
    if not anywhere:
        x, y = memory.width // 2 + 1, memory.height // 2 + 1
        memory.anchors[y] = 1 << x
        memory.anchors[DOWN + x] = 0 if memory.symmetric else 1 << y


@inline
def survey_lines(memory: Memory, lexicon: Lexicon, lines: int) -> None:
    while lines:
        line = lowest_bit(lines)
        lines &= lines - 1
        _sum_tiles(memory, lexicon, line)
        _check_runs(memory, lexicon, line)
        # Each gap beside a tile limits the letters of the line that crosses there.
        filled = memory.filled[line]
        beside = (filled << 1 | filled >> 1) & ~filled & memory.squares[line]
        while beside:
            _check_gap(memory, lexicon, line, lowest_bit(beside))
            beside &= beside - 1


@inline
def _sum_tiles(memory: Memory, lexicon: Lexicon, line: int) -> None:
    value = letters = signature = 0
    for square in range(1, count_bits(memory.squares[line]) + 1):
        tile = memory.tiles[line, square]
        value += memory.values[tile]
        letters += tile & LETTER
        signature += lexicon.letter_hashes[tile & LETTER]
        memory.value_before[line, square + 1], memory.letters_before[line, square + 1] = value, letters
        memory.hash_before[line, square + 1] = signature


@inline
def _check_runs(memory: Memory, lexicon: Lexicon, line: int) -> None:
    """A tile beside a run of tiles joins it, and few letters do so in any word."""
    for square in range(SQUARES):
        memory.joining[line, square] = ANY_LETTER
    filled = memory.filled[line]
    starts = filled & filled >> 1 & ~(filled << 1)
    while starts:
        start = lowest_bit(starts)
        starts &= starts - 1
        end, run = start + lowest_bit(~filled >> start), 0
        for square in range(start, end):
            run = extend_run(run, lexicon.letter_hashes[memory.tiles[line, square] & LETTER])
        before, after = neighbours(lexicon, run)
        memory.joining[line, start - 1] &= before
        memory.joining[line, end] &= after


@inline
def _check_gap(memory: Memory, lexicon: Lexicon, line: int, gap: int) -> None:
    start, end = gap, gap + lowest_bit(~memory.filled[line] >> (gap + 1))
    while memory.filled[line] >> (start - 1) & 1:
        start -= 1
    key = SEVERAL << 6 * (end - gap) if end - start < _MEMO_TILES else -1
    for square in range(start, end + 1):
        key |= (memory.tiles[line, square] & LETTER) << (6 * (end - square) & 63)
    entry = (key * SCATTER) >> 40 & (MEMO - 1)
    if key == -1 or memory.memo[entry, 0] != key:
        memory.memo[entry, 0] = key
        likely = completions(lexicon, memory.hash_before[line, end + 1] - memory.hash_before[line, start])
        memory.memo[entry, 1] = _fitting_letters(memory, lexicon.tree, line, start, gap, end, likely)
    crossing, square = (~line & DOWN) + gap, line & (DOWN - 1)
    memory.fitting[crossing, square] = memory.memo[entry, 1]
    memory.cross_value[crossing, square] = (
        memory.value_before[line, end + 1] - memory.value_before[line, start]
    )


@step
def _fitting_letters(
    memory: Memory, tree: Int64s, line: int, start: int, gap: int, end: int, likely: int
) -> int:
    before = ROOT
    for square in range(start, gap):
        before = extend(tree, before, memory.tiles[line, square] & LETTER)
    fitting = 0
    letters = 0 if before == NOWHERE else next_letters(tree, before) & likely & ANY_LETTER
    while letters:
        letter = lowest_bit(letters)
        letters &= letters - 1
        prefix = extend(tree, before, letter)
        for square in range(gap + 1, end + 1):
            prefix = extend(tree, prefix, memory.tiles[line, square] & LETTER)
        fitting |= is_word(tree, prefix) << letter
    return fitting
