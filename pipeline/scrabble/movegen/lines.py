"""What the tiles of a line allow in the gaps beside them, whatever the rack."""

from pipeline.jit.bits import count_bits, lowest_bit
from pipeline.jit.kernels import inline, step
from pipeline.lexicon.arrays import ROOT, Int64s, Lexicon
from pipeline.lexicon.hashing import SCATTER, extend_run
from pipeline.lexicon.lookup import NOWHERE, completions, extend, is_word, neighbours, next_letters
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.movegen.memory import ANY_LETTER, DOWN, MEMO, SEVERAL, SQUARES, Memory

_MEMO_TILES = 10  # six bits a letter, so the key is the cross word itself


@inline
def survey_lines(memory: Memory, lexicon: Lexicon, changed: int) -> None:
    lines, runs = changed, 0
    while lines:
        _sum_tiles(memory, lexicon, lowest_bit(lines))
        runs = _list_runs(memory, lexicon, lowest_bit(lines), runs)
        lines &= lines - 1
    _check_runs(memory, lexicon, runs)
    while changed:
        line = lowest_bit(changed)
        changed &= changed - 1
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
def _list_runs(memory: Memory, lexicon: Lexicon, line: int, count: int) -> int:
    """Those of two tiles or more. They are looked up afterwards, all at once."""
    for square in range(SQUARES):
        memory.joining[line, square] = ANY_LETTER
    filled = memory.filled[line]
    starts = filled & filled >> 1 & ~(filled << 1)
    while starts:
        start = lowest_bit(starts)
        starts &= starts - 1
        end, letters = start + lowest_bit(~filled >> start), 0
        for square in range(start, end):
            letters = extend_run(letters, lexicon.letter_hashes[memory.tiles[line, square] & LETTER])
        run = memory.runs[count]
        run.line, run.start, run.end, run.letters = line, start, end, letters
        count += 1
    return count


@inline
def _check_runs(memory: Memory, lexicon: Lexicon, count: int) -> None:
    """A tile beside a run joins it, and few letters do so in any word."""
    for index in range(count):
        run = memory.runs[index]
        before, after = neighbours(lexicon, run.letters)
        memory.joining[run.line, run.start - 1] &= before
        memory.joining[run.line, run.end] &= after


@inline
def _check_gap(memory: Memory, lexicon: Lexicon, line: int, gap: int) -> None:
    """A tile in this gap makes a cross word for a move on the line that crosses here."""
    start, end = gap, gap + lowest_bit(~memory.filled[line] >> (gap + 1))
    while memory.filled[line] >> (start - 1) & 1:
        start -= 1
    key = SEVERAL << 6 * (end - gap) if end - start < _MEMO_TILES else -1
    for square in range(start, end + 1):
        key |= (memory.tiles[line, square] & LETTER) << (6 * (end - square) & 63)
    entry = (key * SCATTER) >> 40 & (MEMO - 1)
    if key == -1 or memory.memo[entry, 0] != key:
        memory.memo[entry, 0] = key
        memory.memo[entry, 1] = _fitting_letters(memory, lexicon, line, start, gap, end)
    crossing, square = (~line & DOWN) + gap, line & (DOWN - 1)
    memory.fitting[crossing, square] = memory.memo[entry, 1]
    memory.cross_value[crossing, square] = (
        memory.value_before[line, end + 1] - memory.value_before[line, start]
    )


@inline
def _fitting_letters(memory: Memory, lexicon: Lexicon, line: int, start: int, gap: int, end: int) -> int:
    """The filters go first, since each step in the tree is likely to wait for memory."""
    signature = memory.hash_before[line, end + 1] - memory.hash_before[line, start]
    likely = memory.joining[line, gap] and memory.joining[line, gap] & completions(lexicon, signature)
    return likely and _word_making_letters(memory, lexicon.tree, line, start, gap, end, likely)


@step
def _word_making_letters(
    memory: Memory, tree: Int64s, line: int, start: int, gap: int, end: int, likely: int
) -> int:
    before = ROOT
    for square in range(start, gap):
        before = extend(tree, before, memory.tiles[line, square] & LETTER)
    fitting = 0
    letters = 0 if before == NOWHERE else next_letters(tree, before) & likely
    while letters:
        letter = lowest_bit(letters)
        letters &= letters - 1
        prefix = extend(tree, before, letter)
        for square in range(gap + 1, end + 1):
            prefix = extend(tree, prefix, memory.tiles[line, square] & LETTER)
        fitting |= is_word(tree, prefix) << letter
    return fitting
