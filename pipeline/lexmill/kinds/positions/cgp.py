"""Parse CGP, the Crossword Game Position format, which has one position on each line.

A line is `BOARD RACKS SCORES ZEROS`, where ZEROS counts the scoreless turns, and may end in operations such
as `lex NWL23; bb 35;`. The board and the rack stay text here; `scrabble.notation` turns them into arrays.
"""

import csv
import functools
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from lexmill.lexicon.tiles import BLANK, MARK, TileSet
from lexmill.scrabble.declared_rules import SUPER_BOARD, Declared
from lexmill.scrabble.rules import MAX_BONUS, Rules
from lexmill.support.errors import InputError, Problem, quoted
from lexmill.support.text import Document, is_comment, plain_punctuation

# What may stand before a board: a command such as `load cgp`, or cells that name the position.
_LEAD_IN = re.compile(
    r"""(?![ \t"]*+(?:\#|//)) ((?:[^/\n={}]{0,99}+/){0,2}? [^/\n={}]{0,99}?) [ \t,;:]
        (?="?(?:[^\s/,;":]{1,99}+/){8})""",
    re.X,
)

# A line whose first field has rows in it gets an item number, even if it then proves broken.
_ITEM = re.compile(
    rf"(?:[ \t\f\v\",]*+(?!//)(?:cgp[ \t]+)?[^\s/#:]*+/[^\s/]*+/[^\s/]*+/|[ \t]*+(?x:{_LEAD_IN.pattern}))",
    re.A,
)
_LINE_WITH_ITEM = re.compile(rf"\n{_ITEM.pattern}", re.A)  # far quicker to search for than ^
_POSITION = re.compile(
    r"""(?!//) (?:cgp[ \t]+)? ([^\s/\#:]*+/[^\s/]*+/[^\s/]*+/[^ ]*+)
        \s++ ([^\s/]*+)(?:/(\S*+))?
        (?: \s++ (-?\d++ (?: (?:/-?\d++)++ | \s++-?\d++ )) (?:\s++(\d{1,6}))? )?
        (?: \s+ (-?[A-Za-z].*) )?""",
    re.X | re.A,
)
_FIRST_CELL = re.compile(r'(?:"([^"]++)"|([^,;\t]++))[,;\t]')
_NUMBER_OR_SLASH = re.compile(r"[0-9]+|[/\\]")
_MOST_NUMBERS_IN_TITLE = 14  # numbers and slashes; a line with more is a broken board

_COMMENT = re.compile(r'("[^"]*")|\s#.*')
_OPERATION_TOKEN = re.compile(r'(?:"[^"]*"|[^\s;])+|;')
_DASHED_NAME = re.compile(r"-+([A-Za-z]\w+)")
_UNQUOTABLE = re.compile(r"[\"%]|[^\w -~]")
_ROWS = re.compile(r"(?:[^\s/:]{1,99}/){10}")
_BOARD_LIKE = re.compile(
    r"^[ \t\"]*(?:cgp[ \t]+)?(?=[^\s/]{0,99}\d)(?:[\w\[\]·]{1,99}/){4,}[\w\[\]·]*(?:[\s,\"]|$)", re.M
)
_COMMAND = re.compile(r"(?:\w*>\s*)?(?:\bload\s+)?\bcgp\s*$", re.I)
_ROW_PARTS = re.compile(r"([0-9]+)|([^0-9]+)")


class PuzzleNotes(NamedTuple):
    """What a puzzle says about itself. Each field is a CGP operation and a column of `positions`."""

    answer: str | None = None
    origin: str | None = None
    origin_item: int | None = None
    origin_turn: int | None = None
    tags: str | None = None
    caption: str | None = None

    def __str__(self) -> str:
        notes = ((name, value) for name, value in self._asdict().items() if value is not None)
        return " ".join(f"{name} {_format_operand(value)};" for name, value in notes)


class Operations(NamedTuple):
    """The parsed operations at the end of a line, such as `lex NWL23; bb 35;`."""

    text: str | None = None
    lexicon: str = ""
    declared: Declared = Declared()
    notes: PuzzleNotes = PuzzleNotes()

    def with_default_caption(self, name: str) -> "Operations":
        return self._replace(notes=self.notes._replace(caption=self.notes.caption or name))


NO_OPERATIONS = Operations()


class CgpLines(NamedTuple):
    """Parsed CGP lines, held as columns because a record for each line would cost as much as parsing it."""

    item: Sequence[int] = ()
    line: Sequence[int] = ()
    board: Sequence[str] = ()
    rack: Sequence[str] = ()
    other_racks: Sequence[str | None] = ()
    scores: Sequence[str | None] = ()
    scoreless_turns: Sequence[int | None] = ()
    operations: Sequence[Operations] = ()

    def only(self, rows: Sequence[int]) -> "CgpLines":
        """Return the given rows, which must be in ascending order and without repeats."""
        if len(rows) == len(self.line):
            return self
        return CgpLines._make([column[row] for row in rows] for column in self)


def is_cgp(document: Document) -> bool:
    """Return whether one of the first lines is a CGP board, as opposed to a path or a date with slashes."""
    lines = document.head.split("\n", 200)[:200]
    first_lines = [line for line in lines if line.strip() and not is_comment(line)][:4]
    if any("```" in line or line.strip() in ("{", "[") for line in first_lines):
        return False  # a page or a JSON file that quotes one
    boards = (_BOARD_LIKE.match(_split_lead_in(line)[1]) for line in first_lines)
    return any(_has_even_rows(board[0]) for board in boards if board)


def _has_even_rows(board: str) -> bool:
    """Return whether most rows of a CGP board have the same width."""
    rows = board.split()[-1].strip('",').split("/")
    widths = list(map(row_width, rows))
    return max(map(widths.count, widths)) > 0.6 * len(rows)


def count_positions(text: str) -> int:
    return len(_LINE_WITH_ITEM.findall("\n" + text))


def read_positions(document: Document) -> tuple[CgpLines, list[Problem]]:
    """Parse every line. Return the positions, and an error for each other line except a title at the top."""
    rows, errors = [], []
    item = document.first_item
    for number, line in document.lines():
        is_tidy = line[0] != '"' and "\t" not in line and "," not in line
        found = _POSITION.fullmatch(line) if is_tidy else None
        if not found and is_comment(line):
            continue
        try:
            name, found = ("", found) if found else _parse_named_line(line)
            fields = found.groups()
            operations = _operations_of(fields) if fields[-1] else NO_OPERATIONS
            rows.append((item, number, fields, operations.with_default_caption(name) if name else operations))
        except InputError as error:
            is_item = bool(_ITEM.match(line))
            if item or is_item or len(_NUMBER_OR_SLASH.findall(line)) > _MOST_NUMBERS_IN_TITLE:
                errors.append(error.problem._replace(line=number))
            item += is_item
        else:
            item += 1
    return _as_columns(rows) if rows else CgpLines(), errors


def _parse_named_line(line: str) -> tuple[str, re.Match[str]]:
    """Parse a position with other text or cells around it. Return that text, as a name, and the fields."""
    before, rest = _split_lead_in(line)
    cell = _FIRST_CELL.match(rest)
    try:
        after, found = "", _parse_untidy_line(rest)
    except InputError:
        if not (cell and (alone := _POSITION.fullmatch(cell[1] or cell[2])) and alone[3] is not None):
            raise
        after, found = rest[cell.end() :], alone
    return " ".join(re.sub('[",;\t]', " ", f"{before.rstrip(':')} {after}").split()), found


def _split_lead_in(line: str) -> tuple[str, str]:
    """Split a line into the name that stands before its board, if any, and the rest."""
    if not (found := _LEAD_IN.match(line)):
        return "", line
    return _COMMAND.sub("", found[1]), line[found.end() :]


def _parse_untidy_line(line: str) -> re.Match[str]:
    """Match the fields of a line to which an editor or a spreadsheet has added quotes, commas or tabs."""
    plain = plain_punctuation(line)
    if plain[0] == '"' or "," in plain.split(None, 1)[0]:
        with suppress(csv.Error):
            plain = " ".join(next(csv.reader([plain], delimiter="\t" if "\t" in plain else ",")))
    plain = _without_comment(plain.replace("\t", " "))
    if found := _POSITION.fullmatch(plain.strip('" ,' if plain.count('"') % 2 else " ,")):
        return found
    raise InputError(None, "position", f"expected BOARD RACKS SCORES ZEROS, found {_describe_line(line)}")


def _describe_line(line: str) -> str:
    """Describe a broken line for an error message, without quoting its long board."""
    board, space, rest = line.partition(" ")
    return f"a board and then {quoted(rest) if space else 'no rack'}" if _ITEM.match(board) else quoted(line)


def _as_columns(rows: list[tuple[int, int, tuple[Any, ...], Operations]]) -> CgpLines:
    items, numbers, fields, operations = zip(*rows, strict=True)
    boards, racks, other_racks, written_scores, zeros, _ = zip(*fields, strict=True)
    scores = [each if not each or "/" in each else "/".join(each.split()) for each in written_scores]
    scoreless_turns = [int(each) if each else None for each in zeros]
    return CgpLines(items, numbers, boards, racks, other_racks, scores, scoreless_turns, operations)


def _operations_of(fields: tuple[Any, ...]) -> Operations:
    """Parse the operations among a line's fields, unless the line's racks look incomplete."""
    _, rack, other_racks, scores, _, text = fields
    if other_racks is None and not scores:
        cause = f"expected the racks, such as AEINRST/, found {quoted(f'{rack} {text}')}"
        raise InputError(None, "position", cause)
    return _read_operations(text)


@functools.lru_cache(maxsize=1024)
def _read_operations(text: str) -> Operations:
    parts = _split_operations(_without_comment(text))
    operands = {part[0].lower(): " ".join(part[1:]).strip('"') for part in parts}
    if "/" in text and any(token[0] != '"' and _ROWS.match(token) for part in parts for token in part):
        raise InputError(None, "position", "there is a second board on this line; is a line break missing?")
    for name in ("lex", "l1", "wordlist", "ld", "bdn", "var"):
        if " " in operands.get(name, ""):
            raise InputError(None, "position", f"'{name}' is {quoted(operands[name])}; is a ; missing?")
    variant, bonus = operands.get("var", "classic").lower(), operands.get("bb")
    if variant not in ("classic", "classic_super"):
        raise InputError(None, "game-type", f"cannot solve the variant {quoted(variant)}; expected classic")
    if bonus is not None and not (re.fullmatch("[0-9]{1,5}", bonus) and int(bonus) <= MAX_BONUS):
        raise InputError(None, "position", f"'bb' is {quoted(bonus)}; expected a bonus from 0 to {MAX_BONUS}")
    board = operands.get("bdn", SUPER_BOARD if variant == "classic_super" else "")
    declared = Declared(operands.get("ld", ""), board, None if bonus is None else int(bonus))
    written = " ".join(" ".join(part) + ";" for part in parts)
    # MAGPIE can give each player a lexicon. The first is the player to move.
    lexicon = operands.get("l1") or operands.get("lex") or operands.get("wordlist", "")
    return Operations(written, lexicon, declared, _read_notes(operands))


def _without_comment(text: str) -> str:
    return _COMMENT.sub(r"\1", text) if "#" in text else text


def _read_notes(operands: dict[str, str]) -> PuzzleNotes:
    notes: dict[str, Any] = {key: unquote(operands[key]) for key in PuzzleNotes._fields if operands.get(key)}
    for name in notes.keys() & {"origin_item", "origin_turn"}:
        if not re.fullmatch("[0-9]{1,9}", notes[name]):
            raise InputError(None, "position", f"'{name}' is {quoted(notes[name])}; expected a number")
        notes[name] = int(notes[name])
    return PuzzleNotes(**notes)


def _split_operations(text: str) -> list[list[str]]:
    """Split text into operations, each a name and its operands, at a `;` or at MAGPIE's `-name`."""
    parts: list[list[str]] = [[]]
    for token in _OPERATION_TOKEN.findall(text):
        if token == ";":
            parts.append([])
        elif (dashed := _DASHED_NAME.fullmatch(token)) and parts[-1] != ["lm"]:  # `lm -QU` is an exchange
            parts.append([dashed[1]])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _format_operand(value: str | int) -> str:
    """Quote an operand. CGP cannot quote a quote or a line end, so those are escaped as in a URL."""
    return str(value) if isinstance(value, int) else f'"{_UNQUOTABLE.sub(lambda c: quote(c[0]), value)}"'


def row_width(row: str, tiles: TileSet | None = None) -> int:
    """Count the squares of one row of a CGP board. Without a tile set, each letter counts as a tile."""
    spell = functools.partial(tiles.encode, apart=True) if tiles else str
    return sum(int(run[:6]) if run else len(spell(letters)) for run, letters in _ROW_PARTS.findall(row))


def describe_board_error(board: str, faulty_row: int, rules: Rules) -> str:
    """Say why a CGP board cannot be read, given the number of the first row that failed."""
    rows = board.split("/")
    row = rows[min(faulty_row, len(rows)) - 1]
    letters = re.sub("[0-9]", "", row)
    if any(code >= MARK or code == BLANK for code in rules.tiles.encode(letters, apart=True)):
        unknown = rules.tiles.unknown_in(letters)
        return f"row {faulty_row} has {unknown!r}; expected numbers and tiles of the rules '{rules.name}'"
    if len(rows) != rules.height:
        return f"the board has {len(rows)} rows; the rules '{rules.name}' expect {rules.height}"
    width = row_width(row, rules.tiles)
    return f"row {faulty_row}, {quoted(row)}, has {width} squares; expected {rules.width}"
