"""Drawing a move on its board as text, with the sums that give its score."""

from collections.abc import Iterator
from math import prod

from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.scrabble.move import PLAY, Cell, MoveRecord, board_after, square_of, squares_of_words
from lexmill.scrabble.rules import LETTER_PREMIUMS, WORD_PREMIUMS, Rules
from lexmill.support.text import column_name

_PREMIUM_MARKS = {"d": "'", "t": '"', "q": "^", "D": "-", "T": "=", "Q": "~", ".": "."}


def explain(board: Codes, move: MoveRecord, heading: str, rules: Rules) -> str:
    """Draw the board, with new tiles in brackets and blanks in lower case, and then each word's sum."""
    if move.kind != PLAY:
        return "\n".join([*_draw_board(board, [], rules), "", f"{heading} is an exchange, and scores 0.", ""])
    after = board_after(board, move)
    squares = [square_of(move, offset)[::-1] for offset in range(move.length)]
    new = [square for square in squares if not board[square]]
    lines = [*_draw_board(after, new, rules), "", f"{heading} scores {move.score}:"]
    lines += [_explain_word(after, word, new, rules) for word in squares_of_words(after, move)]
    if len(new) == rules.rack_size and rules.bonus:
        lines.append(f"  bingo: {rules.bonus}")
    return "\n".join([*lines, ""])


def _draw_board(board: Codes, new: list[Cell], rules: Rules) -> Iterator[str]:
    width = max(map(len, rules.tiles.letters)) + 2

    def cell(y: int, x: int) -> str:
        tile = rules.tiles.decode(bytes([board[y, x]]), brackets=False)
        return (f"[{tile}]" if (y, x) in new else tile) if board[y, x] else _PREMIUM_MARKS[rules.layout[y][x]]

    for y in range(-1, rules.height):
        cells = [cell(y, x) if y >= 0 else column_name(x) for x in range(rules.width)]
        yield f"{y + 1 or '':>2} {''.join(each.center(width) for each in cells)}".rstrip()


def _explain_word(board: Codes, word: list[Cell], new: list[Cell], rules: Rules) -> str:
    """Write how one word scores, as in `CAT: (3 + 1x2 + 1) x 2 = 12`."""
    tiles = bytes(board[square] for square in word)
    premiums = [rules.layout[y][x] if (y, x) in new else "." for y, x in word]
    values = [rules.tiles.values[tile - 1] if tile < BLANK else 0 for tile in tiles]
    terms = [(value, LETTER_PREMIUMS.get(each, 1)) for value, each in zip(values, premiums, strict=True)]
    multiplier = prod(WORD_PREMIUMS.get(each, 1) for each in premiums)
    text = " + ".join(f"{value}x{times}" if times > 1 else str(value) for value, times in terms)
    text = f"({text}) x {multiplier}" if multiplier > 1 else text
    return f"  {rules.tiles.decode(tiles)}: {text} = {multiplier * sum(map(prod, terms))}"
