"""A slow, obvious move generator: try every word in every slot, both ways, with every use of blanks.

It shares no code with the kernel. Tiles are codes, as in `lexmill.lexicon.tiles`.
"""

from collections import defaultdict
from itertools import combinations, product

BLANK = 64


def all_moves(board, rack, words, rules):
    """`board` maps (x, y) to a tile. Returns (score, tiles used, vertical, y, x, word, tiles of the word).

    They are in order of direction, word and square, on which the seeded choices of other tests depend.
    """
    symmetric = all(
        rules.width == rules.height and rules.layout[y][x] == rules.layout[x][y]
        for y in range(rules.height)
        for x in range(rules.width)
    )
    moves, by_length = {}, defaultdict(list)
    for word in sorted(word for word in words if len(word) > 1):
        by_length[len(word)].append(word)
    for vertical in (False,) if symmetric and not board else (False, True):
        for squares in _slots(board, vertical, by_length, rules):
            gaps, (x, y) = [square for square in squares if square not in board], squares[0]
            for word in by_length[len(squares)] if 0 < len(gaps) <= len(rack) else ():
                letters = dict(zip(squares, word, strict=True))
                formed = _runs_formed(board, rack, letters, gaps, vertical, words, rules)
                for new in _uses_of_blanks(rack, letters, gaps) if formed else ():
                    after, bonus = board | new, rules.bonus if len(new) == rules.rack_size else 0
                    score = bonus + sum(_word_score(run, after, new, rules) for run in formed)
                    move = (score, len(new), vertical, y, x, word, bytes(after[each] for each in squares))
                    moves.setdefault(frozenset(new.items()), move)
    return sorted(moves.values(), key=lambda move: (move[2], move[5], move[3], move[4]))


def _slots(board, vertical, lengths, rules):
    """Every row of squares that could hold a whole word, so no tile touches either end."""
    dx, dy = (0, 1) if vertical else (1, 0)
    for y, x, length in product(range(rules.height), range(rules.width), lengths):
        fits = y + length <= rules.height if vertical else x + length <= rules.width
        if fits and (x - dx, y - dy) not in board and (x + length * dx, y + length * dy) not in board:
            yield [(x + n * dx, y + n * dy) for n in range(length)]


def _runs_formed(board, rack, letters, gaps, vertical, words, rules):
    """The squares of each word that a play forms, or None if it is illegal or the rack lacks its tiles."""
    needed = [letters[square] for square in gaps]
    if sum(max(needed.count(letter) - rack.count(letter), 0) for letter in set(needed)) > rack.count(BLANK):
        return None
    if any(board[square] % BLANK != letter for square, letter in letters.items() if square in board):
        return None
    after = board | letters
    crossing = [run for square in gaps if len(run := _run_through(after, square, not vertical)) > 1]
    if any(bytes(after[square] % BLANK for square in run) not in words for run in crossing):
        return None
    touches = crossing or len(gaps) < len(letters)
    is_placed = touches if board else (rules.width // 2, rules.height // 2) in gaps
    return [list(letters), *crossing] if is_placed else None


def _uses_of_blanks(rack, letters, gaps):
    for count in range(rack.count(BLANK) + 1):
        for blanks in combinations(gaps, count):
            needed = [letters[square] for square in gaps if square not in blanks]
            if all(needed.count(letter) <= rack.count(letter) for letter in needed):
                yield {square: letters[square] + BLANK * (square in blanks) for square in gaps}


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
