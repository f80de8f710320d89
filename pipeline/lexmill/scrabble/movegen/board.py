"""The board as lines: its anchors, and the letters that its tiles allow beside them, whatever the rack."""

from lexmill.jit.bits import count_bits, lowest_bit
from lexmill.jit.kernels import inline, step
from lexmill.lexicon import arrays
from lexmill.lexicon.arrays import NOWHERE, ROOT, SCATTER, Int64s, Lexicon, extend_prefix, extend_run
from lexmill.lexicon.tiles import LETTER, Codes
from lexmill.scrabble.movegen.memory import ANY_LETTER, CROSS_CHECK_CACHE, SEVERAL, Search, SearchBoard
from lexmill.scrabble.rule_tables import DOWN, LINES, SQUARES, RuleTables, crosswise

_CACHED_TILES = 10  # six bits a letter, so the key is the cross word itself


@inline
def load_board(board: SearchBoard, rules: RuleTables, boards: Codes, position: int) -> int:
    """Load a board, and return a bit for each line that differs from the last board's. Usually few do."""
    changed = 0
    for y in range(rules.height):
        differences = 0
        for x in range(rules.width):
            differences |= (boards[position, y, x] != board.tiles[y + 1, x + 1]) << x
        changed |= (differences != 0) << (y + 1) | differences << (DOWN + 1)
        while differences:
            x = lowest_bit(differences)
            differences &= differences - 1
            _put_tile(board, y + 1, x + 1, boards[position, y, x])
            _put_tile(board, DOWN + x + 1, y + 1, boards[position, y, x])
    _find_anchors(board, rules)
    return changed


@inline
def _put_tile(board: SearchBoard, line: int, square: int, tile: int) -> None:
    board.tiles[line, square] = tile
    board.filled[line] = board.filled[line] & ~(1 << square) | (tile != 0) << square


@inline
def _find_anchors(board: SearchBoard, rules: RuleTables) -> None:
    """Mark the gaps beside a tile as anchors, or the centre square if the board is empty."""
    anywhere = 0
    for line in range(1, LINES - 1):
        filled = board.filled[line]
        gaps = rules.squares[line] & ~filled
        board.crossed[line] = (board.filled[line - 1] | board.filled[line + 1]) & gaps
        board.anchors[line] = (filled << 1 | filled >> 1) & gaps | board.crossed[line]
        anywhere |= filled
    if not anywhere:
        x, y = rules.width // 2 + 1, rules.height // 2 + 1
        board.anchors[y] = 1 << x
        board.anchors[DOWN + x] = 0 if rules.is_symmetric else 1 << y


@inline
def update_lines(search: Search, lexicon: Lexicon, changed: int) -> None:
    """Redo the sums, extensions and cross-checks of the changed lines. The cross-checks need the others."""
    rest, runs = changed, 0
    while rest:
        _sum_tiles(search, lexicon, lowest_bit(rest))
        runs = _list_runs(search, lexicon, lowest_bit(rest), runs)
        rest &= rest - 1
    _set_extensions(search, lexicon, runs)
    while changed:
        line = lowest_bit(changed)
        changed &= changed - 1
        filled = search.board.filled[line]
        beside = (filled << 1 | filled >> 1) & ~filled & search.rules.squares[line]
        while beside:
            _set_cross_check(search, lexicon, line, lowest_bit(beside))
            beside &= beside - 1


@inline
def _sum_tiles(search: Search, lexicon: Lexicon, line: int) -> None:
    """Fill in a line's running sums of face values, letters and hashes."""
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
    """Append a line's runs of two tiles or more to `lines.runs`, and return the new count."""
    for square in range(SQUARES):
        search.lines.extensions[line, square] = ANY_LETTER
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
def _set_extensions(search: Search, lexicon: Lexicon, count: int) -> None:
    """Limit the gap at each end of each run to the letters that stand beside that run in some word."""
    for index in range(count):
        run = search.lines.runs[index]
        before, after = arrays.neighbours(lexicon, run.hash)
        search.lines.extensions[run.line, run.start - 1] &= before
        search.lines.extensions[run.line, run.end] &= after


@inline
def _set_cross_check(search: Search, lexicon: Lexicon, line: int, gap: int) -> None:
    """Find the letters that make a word of this line in a gap. Moves on the crossing line need them."""
    board, lines = search.board, search.lines
    start, end = gap, gap + lowest_bit(~board.filled[line] >> (gap + 1))
    while board.filled[line] >> (start - 1) & 1:
        start -= 1
    # The same cross words come up turn after turn, so the answers are kept under their letters.
    key = SEVERAL << 6 * (end - gap) if end - start < _CACHED_TILES else -1
    for square in range(start, end + 1):
        key |= (board.tiles[line, square] & LETTER) << (6 * (end - square) & 63)
    entry = (key * SCATTER) >> 40 & (CROSS_CHECK_CACHE - 1)
    if key == -1 or lines.cache[entry, 0] != key:
        lines.cache[entry, 0] = key
        lines.cache[entry, 1] = _compute_cross_check(search, lexicon, line, start, gap, end)
    crossing, square = crosswise(line, gap)
    lines.cross_check[crossing, square] = lines.cache[entry, 1]
    lines.cross_value[crossing, square] = lines.value_before[line, end + 1] - lines.value_before[line, start]


@inline
def _compute_cross_check(search: Search, lexicon: Lexicon, line: int, start: int, gap: int, end: int) -> int:
    """Return the letters that complete a word in a gap. Filters go first, as the tree waits for memory."""
    lines, extensions = search.lines, search.lines.extensions[line, gap]
    signature = lines.hash_before[line, end + 1] - lines.hash_before[line, start]
    likely = extensions and extensions & arrays.completions(lexicon, signature)
    return likely and _verify_letters(search.board, lexicon.tree, line, start, gap, end, likely)


@step
def _verify_letters(
    board: SearchBoard, tree: Int64s, line: int, start: int, gap: int, end: int, likely: int
) -> int:
    """Return those of the `likely` letters that make a word in the gap, by walking the prefix tree."""
    before = ROOT
    for square in range(start, gap):
        before = extend_prefix(tree, before, board.tiles[line, square] & LETTER)
    cross_check = 0
    letters = 0 if before == NOWHERE else arrays.next_letters(tree, before) & likely
    while letters:
        letter = lowest_bit(letters)
        letters &= letters - 1
        prefix = extend_prefix(tree, before, letter)
        for square in range(gap + 1, end + 1):
            prefix = extend_prefix(tree, prefix, board.tiles[line, square] & LETTER)
        cross_check |= arrays.is_word(tree, prefix) << letter
    return cross_check
