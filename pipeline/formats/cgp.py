"""CGP: one position a line, as `BOARD RACKS SCORES ZEROS operations`."""

import functools
import re
from typing import NamedTuple

from pipeline.errors import InputError, Problem, quoted
from pipeline.lexicon.tiles import BLANK, MARK, TileSet
from pipeline.scrabble.declared import SUPER_BOARD, Declared
from pipeline.scrabble.rules import MAX_BONUS, Rules
from pipeline.text import Document, is_comment, plain_punctuation

# What counts as an item, even if it then proves broken: a first field with rows in it.
_ITEM = re.compile(r"^[ \t\"]*(?:cgp[ \t]+)?[^\s/#:]*/[^\s/]*/[^\s/]*/", re.M)
_BOARD_LIKE = re.compile(
    r"^[ \t\"]*(?:cgp[ \t]+)?(?=[^\s/]{0,99}\d)(?:[\w\[\]·]{1,99}/){4,}[\w\[\]·]*(?:\s|$)", re.M
)
_POSITION = re.compile(
    r"""(?:cgp\s+)? ([^\s/\#:]*+/[^\s/]*+/[^\s/]*+/[^ ]*+)
        \s++ ([^\s/]*+)(?:/(\S*+))?
        (?: \s+ (-?\d+(?:/-?\d+)+) (?:\s+(\d{1,6}))? | \s+ (-?\d+)\s+(-?\d+) (?:\s+(\d{1,6}))? )?
        (?: \s+ (-?[A-Za-z].*) )?""",
    re.X,
)
_DASHED_OPTION = re.compile(r"(?:^|\s)-+(?=[A-Za-z]{2,}\s)")
_ROW_PARTS = re.compile(r"([0-9]+)|([^0-9]+)")


class Operations(NamedTuple):
    text: str | None = None
    lexicon: str = ""
    declared: Declared = Declared()


_NO_OPERATIONS = Operations()


class Position(NamedTuple):
    item: int
    line: int
    board: str
    rack: str
    other_racks: str | None
    scores: str | None
    scoreless_turns: int | None
    operations: Operations


def is_cgp(document: Document) -> bool:
    """Whether one of the first lines is a board with runs of empty squares, and not a path or a date."""
    first_lines = [
        line for line in document.head.split("\n", 200)[:200] if line.strip() and not is_comment(line)
    ][:4]
    boards = (found[0] for line in first_lines if (found := _BOARD_LIKE.match(line)))
    return any(_looks_square(board) for board in boards) and not any("```" in line for line in first_lines)


def count_positions(text: str) -> int:
    return len(_ITEM.findall(text))


def read_positions(document: Document) -> tuple[list[Position], list[Problem]]:
    """The positions, and an error for each line that should be one and is not."""
    positions, errors = [], []
    item = document.first_item
    for number, line in document.lines():
        found = _POSITION.fullmatch(line) if line[0] != '"' and "\t" not in line else None
        if not found and is_comment(line):
            continue
        try:
            positions.append(_position(found or _tidied(line, number), item, number))
        except InputError as error:
            is_item = bool(_ITEM.match(line))
            if item or is_item:  # anything else above the first position is a title
                errors.append(error.problem)
            item += is_item
        else:
            item += 1
    return positions, errors


def row_width(row: str, tiles: TileSet) -> int:
    parts = _ROW_PARTS.findall(row)
    return sum(int(run[:6]) if run else len(tiles.encode(letters, apart=True)) for run, letters in parts)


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
    rows = board.split()[-1].strip('"').split("/")
    widths = [
        sum(int(run[:6]) if run else len(letters) for run, letters in _ROW_PARTS.findall(row)) for row in rows
    ]
    return max(map(widths.count, widths)) > 0.6 * len(rows)


def _tidied(line: str, number: int) -> re.Match[str]:
    """The fields of a line that an editor or a spreadsheet has been at."""
    if found := _POSITION.fullmatch(
        plain_punctuation(line).replace("\t", " ").partition(" #")[0].strip('" ,')
    ):
        return found
    raise InputError(number, "position", f"expected BOARD RACKS SCORES ZEROS, found {_shortened(line)}")


def _shortened(line: str) -> str:
    board, space, rest = line.partition(" ")
    return f"a board and then {quoted(rest) if space else 'no rack'}" if _ITEM.match(board) else quoted(line)


def _position(found: re.Match[str], item: int, number: int) -> Position:
    board, rack, other_racks, scores, zeros, own_score, other_score, later_zeros, operations = found.groups()
    if operations and other_racks is None and not (scores or own_score):
        cause = f"expected the racks, such as AEINRST/, found {quoted(f'{rack} {operations}')}"
        raise InputError(number, "position", cause)
    if own_score:
        scores, zeros = f"{own_score}/{other_score}", later_zeros
    try:
        parsed = _operations(operations) if operations else _NO_OPERATIONS
    except InputError as error:
        raise InputError(number, error.problem.code, error.problem.message) from None
    return Position(item, number, board, rack, other_racks, scores, int(zeros) if zeros else None, parsed)


@functools.lru_cache(maxsize=1024)
def _operations(text: str) -> Operations:
    parts = [part.split() for part in _DASHED_OPTION.sub(";", text.partition(" #")[0] + " ").split(";")]
    operands = {part[0].lower(): " ".join(part[1:]) for part in parts if part}
    for name in ("lex", "ld", "bdn", "var"):
        if " " in operands.get(name, ""):
            raise InputError(None, "position", f"'{name}' is {quoted(operands[name])}; is a ; missing?")
    variant, bonus = operands.get("var", "classic").lower(), operands.get("bb")
    if variant not in ("classic", "classic_super"):
        raise InputError(None, "game-type", f"cannot solve the variant {quoted(variant)}; expected classic")
    if bonus is not None and not (re.fullmatch("[0-9]{1,5}", bonus) and int(bonus) <= MAX_BONUS):
        raise InputError(None, "position", f"'bb' is {quoted(bonus)}; expected a bonus from 0 to {MAX_BONUS}")
    board = operands.get("bdn", SUPER_BOARD if variant == "classic_super" else "")
    declared = Declared(operands.get("ld", ""), board, None if bonus is None else int(bonus))
    return Operations(
        " ".join(" ".join(part) + ";" for part in parts if part), operands.get("lex", ""), declared
    )
