"""The board field: telling CGP by it, and saying what is wrong with one. `scrabble.notation` reads it."""

import functools
import re

from lexmill.lexicon.tiles import BLANK, MARK, TileSet
from lexmill.scrabble.rules import Rules
from lexmill.support.errors import quoted
from lexmill.support.text import Document, is_comment

# What may stand before a board: a command such as `load cgp`, or cells that name the position.
LEAD_IN = re.compile(
    r"""(?![ \t"]*+(?:\#|//)) ((?:[^/\n={}]{0,99}+/){0,2}? [^/\n={}]{0,99}?) [ \t,;:]
        (?="?(?:[^\s/,;":]{1,99}+/){8})""",
    re.X,
)
_BOARD_LIKE = re.compile(
    r"^[ \t\"]*(?:cgp[ \t]+)?(?=[^\s/]{0,99}\d)(?:[\w\[\]·]{1,99}/){4,}[\w\[\]·]*(?:[\s,\"]|$)", re.M
)
_COMMAND = re.compile(r"(?:\w*>\s*)?(?:\bload\s+)?\bcgp\s*$", re.I)
_ROW_PARTS = re.compile(r"([0-9]+)|([^0-9]+)")


def is_cgp(document: Document) -> bool:
    """Whether one of the first lines is a board with runs of empty squares, and not a path or a date."""
    first_lines = [
        line for line in document.head.split("\n", 200)[:200] if line.strip() and not is_comment(line)
    ][:4]
    if any("```" in line or line.strip() in ("{", "[") for line in first_lines):
        return False  # a page or a JSON file that quotes one
    boards = (_BOARD_LIKE.match(without_lead_in(line)[1]) for line in first_lines)
    return any(_looks_square(board[0]) for board in boards if board)


def without_lead_in(line: str) -> tuple[str, str]:
    """What names the position, if anything does, and the rest of the line."""
    if not (found := LEAD_IN.match(line)):
        return "", line
    return _COMMAND.sub("", found[1]), line[found.end() :]


def row_width(row: str, tiles: TileSet | None = None) -> int:
    """Without a tile set, each letter is a tile."""
    spell = functools.partial(tiles.encode, apart=True) if tiles else str
    return sum(int(run[:6]) if run else len(spell(letters)) for run, letters in _ROW_PARTS.findall(row))


def explain_board(board: str, faulty_row: int, rules: Rules) -> str:
    rows = board.split("/")
    row = rows[min(faulty_row, len(rows)) - 1]
    letters = re.sub("[0-9]", "", row)
    if any(code >= MARK or code == BLANK for code in rules.tiles.encode(letters, apart=True)):
        unknown = rules.tiles.unknown_in(letters)
        return f"row {faulty_row} has {unknown!r}; expected numbers and tiles of the rules '{rules.name}'"
    if len(rows) != rules.height:
        return f"the board has {len(rows)} rows; the rules '{rules.name}' expect {rules.height}"
    return (
        f"row {faulty_row}, {quoted(row)}, has {row_width(row, rules.tiles)} squares; expected {rules.width}"
    )


def _looks_square(board: str) -> bool:
    rows = board.split()[-1].strip('",').split("/")
    widths = list(map(row_width, rows))
    return max(map(widths.count, widths)) > 0.6 * len(rows)
