"""What the tiles of a line allow in the gaps beside them, whatever the rack."""

from lexmill.jit.bits import count_bits, lowest_bit
from lexmill.jit.kernels import inline, step
from lexmill.lexicon.arrays import ROOT, Int64s, Lexicon
from lexmill.lexicon.hashing import SCATTER, extend_run
from lexmill.lexicon.lookup import NOWHERE, completions, extend, is_word, neighbours, next_letters
from lexmill.lexicon.tiles import LETTER
from lexmill.scrabble.movegen.memory import ANY_LETTER, MEMO, SEVERAL, Board, Search
from lexmill.scrabble.rule_tables import SQUARES, crosswise

_MEMO_TILES = 10  # six bits a letter, so the key is the cross word itself


@inline
def survey_lines(search: Search, lexicon: Lexicon, changed: int) -> None:
    """Only the lines that changed. Sums and runs go first, since the cross words need them."""
    rest, runs = changed, 0
    while rest:
        _sum_tiles(search, lexicon, lowest_bit(rest))
        runs = _list_runs(search, lexicon, lowest_bit(rest), runs)
        rest &= rest - 1
    _check_runs(search, lexicon, runs)
    while changed:
        line = lowest_bit(changed)
        changed &= changed - 1
        filled = search.board.filled[line]
        beside = (filled << 1 | filled >> 1) & ~filled & search.rules.squares[line]
        while beside:
            _check_gap(search, lexicon, line, lowest_bit(beside))
            beside &= beside - 1


@inline
def _sum_tiles(search: Search, lexicon: Lexicon, line: int) -> None:
    lines = search.lines
    value = letters = signature = 0
    for square in range(1, count_bits(search.rules.squares[line]) + 1):
        tile = search.board.tiles[line, square]
        value += search.rules.values[tile]
        letters += tile & LETTER
        signature += lexicon.letter_hashes[tile & LETTER]
        lines.value_before[line, square + 1], lines.letters_before[line, square + 1] = value, letters
        lines.hash_before[line, square + 1] = signature


@inline
def _list_runs(search: Search, lexicon: Lexicon, line: int, count: int) -> int:
    """Those of two tiles or more. They are looked up afterwards, all at once."""
    for square in range(SQUARES):
        search.lines.joining[line, square] = ANY_LETTER
    filled = search.board.filled[line]
    starts = filled & filled >> 1 & ~(filled << 1)  # a tile with one after it, and none before
    while starts:
        start = lowest_bit(starts)
        starts &= starts - 1
        end, run_hash = start + lowest_bit(~filled >> start), 0
        for square in range(start, end):
            run_hash = extend_run(run_hash, lexicon.letter_hashes[search.board.tiles[line, square] & LETTER])
        run = search.lines.runs[count]
        run.line, run.start, run.end, run.hash = line, start, end, run_hash
        count += 1
    return count


@inline
def _check_runs(search: Search, lexicon: Lexicon, count: int) -> None:
    """A tile beside a run joins it, and few letters do so in any word."""
    for index in range(count):
        run = search.lines.runs[index]
        before, after = neighbours(lexicon, run.hash)
        search.lines.joining[run.line, run.start - 1] &= before
        search.lines.joining[run.line, run.end] &= after


@inline
def _check_gap(search: Search, lexicon: Lexicon, line: int, gap: int) -> None:
    """A tile in this gap makes a cross word for a move on the line that crosses here."""
    board, lines = search.board, search.lines
    start, end = gap, gap + lowest_bit(~board.filled[line] >> (gap + 1))
    while board.filled[line] >> (start - 1) & 1:
        start -= 1
    # The same cross words come up turn after turn, so the answers are kept under their letters.
    key = SEVERAL << 6 * (end - gap) if end - start < _MEMO_TILES else -1
    for square in range(start, end + 1):
        key |= (board.tiles[line, square] & LETTER) << (6 * (end - square) & 63)
    entry = (key * SCATTER) >> 40 & (MEMO - 1)
    if key == -1 or lines.memo[entry, 0] != key:
        lines.memo[entry, 0] = key
        lines.memo[entry, 1] = _fitting_letters(search, lexicon, line, start, gap, end)
    crossing, square = crosswise(line, gap)
    lines.fitting[crossing, square] = lines.memo[entry, 1]
    lines.cross_value[crossing, square] = lines.value_before[line, end + 1] - lines.value_before[line, start]


@inline
def _fitting_letters(search: Search, lexicon: Lexicon, line: int, start: int, gap: int, end: int) -> int:
    """The filters go first, since each step in the tree is likely to wait for memory."""
    lines = search.lines
    signature = lines.hash_before[line, end + 1] - lines.hash_before[line, start]
    likely = lines.joining[line, gap] and lines.joining[line, gap] & completions(lexicon, signature)
    return likely and _word_making_letters(search.board, lexicon.tree, line, start, gap, end, likely)


@step
def _word_making_letters(
    board: Board, tree: Int64s, line: int, start: int, gap: int, end: int, likely: int
) -> int:
    before = ROOT
    for square in range(start, gap):
        before = extend(tree, before, board.tiles[line, square] & LETTER)
    fitting = 0
    letters = 0 if before == NOWHERE else next_letters(tree, before) & likely
    while letters:
        letter = lowest_bit(letters)
        letters &= letters - 1
        prefix = extend(tree, before, letter)
        for square in range(gap + 1, end + 1):
            prefix = extend(tree, prefix, board.tiles[line, square] & LETTER)
        fitting |= is_word(tree, prefix) << letter
    return fitting
