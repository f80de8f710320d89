"""A slow, obvious move generator: try every word on every square, both ways, with every use of blanks.

It shares no code with the kernel. Tiles are codes, as in `lexmill.lexicon.tiles`.
"""

from itertools import combinations

BLANK = 64


def all_moves(board, rack, words, rules):
    """`board` maps (x, y) to a tile. Returns (score, tiles used, vertical, y, x, word, tiles of the word)."""
    symmetric = all(
        rules.width == rules.height and rules.layout[y][x] == rules.layout[x][y]
        for y in range(rules.height)
        for x in range(rules.width)
    )
    moves = {}
    for vertical in (False,) if symmetric and not board else (False, True):
        for word in sorted(word for word in words if len(word) > 1):
            for y in range(rules.height):
                for x in range(rules.width):
                    squares = [(x, y + n) if vertical else (x + n, y) for n in range(len(word))]
                    for new in _placements(board, rack, word, squares, rules):
                        if score := _score(board, new, squares, vertical, words, rules):
                            tiles = bytes((board | new)[square] for square in squares)
                            move = (score[0], len(new), vertical, y, x, word, tiles)
                            moves.setdefault(frozenset(new.items()), move)
    return list(moves.values())


def _placements(board, rack, word, squares, rules):
    if squares[-1][0] >= rules.width or squares[-1][1] >= rules.height:
        return
    letters = dict(zip(squares, word, strict=True))
    if any(board[square] % BLANK != letter for square, letter in letters.items() if square in board):
        return
    gaps = [square for square in squares if square not in board]
    if not 0 < len(gaps) <= len(rack):
        return
    for count in range(rack.count(BLANK) + 1):
        for blanks in combinations(gaps, count):
            needed = [letters[square] for square in gaps if square not in blanks]
            if all(needed.count(letter) <= rack.count(letter) for letter in needed):
                yield {square: letters[square] + BLANK * (square in blanks) for square in gaps}


def _score(board, new, squares, vertical, words, rules):
    """A one-element list, or None if the play is illegal."""
    after = board | new
    if _run_through(after, squares[0], vertical) != squares:
        return None
    formed = [squares] + [run for square in new if len(run := _run_through(after, square, not vertical)) > 1]
    if any(bytes(after[square] % BLANK for square in run) not in words for run in formed):
        return None
    touches = any(square in board for run in formed for square in run)
    if not (touches if board else (rules.width // 2, rules.height // 2) in new):
        return None
    bonus = rules.bonus if len(new) == rules.rack_size else 0
    return [bonus + sum(_word_score(run, after, new, rules) for run in formed)]


def _run_through(board, square, vertical):
    dx, dy = (0, 1) if vertical else (1, 0)
    x, y = square
    while (x - dx, y - dy) in board:
        x, y = x - dx, y - dy
    run = []
    while (x, y) in board:
        run.append((x, y))
        x, y = x + dx, y + dy
    return run


def _word_score(run, board, new, rules):
    total, multiplier = 0, 1
    for x, y in run:
        premium = rules.layout[y][x] if (x, y) in new else "."
        value = 0 if board[x, y] > BLANK else rules.tiles.values[board[x, y] - 1]
        total += value * {"d": 2, "t": 3, "q": 4}.get(premium, 1)
        multiplier *= {"D": 2, "T": 3, "Q": 4}.get(premium, 1)
    return total * multiplier
