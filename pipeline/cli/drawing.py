"""A board and a move's score, as text."""

from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.explain import ScoredWord, play, scored_words
from pipeline.scrabble.notation import Move
from pipeline.scrabble.rules import Rules

_PREMIUM_MARKS = {"d": "'", "t": '"', "q": "^", "D": "-", "T": "=", "Q": "~", ".": "."}


def draw_move(board: Codes, move: Move, rules: Rules) -> str:
    """New tiles are in brackets, and blanks in lower case."""
    after, new = play(board, move, rules)
    width = max(map(len, rules.tiles.letters)) + 2

    def square(y: int, x: int) -> str:
        tile = rules.tiles.decode(bytes([after[y, x]]), brackets=False)
        return (f"[{tile}]" if (y, x) in new else tile) if after[y, x] else _PREMIUM_MARKS[rules.layout[y][x]]

    columns = ["A" * (x // 26) + chr(ord("A") + x % 26) for x in range(rules.width)]
    rows = [("", columns)] + [
        (str(y + 1), [square(y, x) for x in range(rules.width)]) for y in range(rules.height)
    ]
    lines = [f"{label:>2} {''.join(cell.center(width) for cell in cells)}".rstrip() for label, cells in rows]
    lines += ["", f"{move.move} scores {move.score}:"]
    lines += [
        f"  {word.word}: {_sum_of(word)} = {word.score}"
        for word in scored_words(after, new, move.vertical, rules)
    ]
    if len(new) == rules.rack_size and rules.bonus:
        lines.append(f"  bingo: {rules.bonus}")
    return "\n".join([*lines, ""])


def _sum_of(word: ScoredWord) -> str:
    letters = " + ".join(f"{value}x{times}" if times > 1 else str(value) for value, times in word.letters)
    return f"({letters}) x {word.multiplier}" if word.multiplier > 1 else letters
