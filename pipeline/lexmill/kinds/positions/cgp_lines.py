"""Splitting lines into their fields, and numbering the positions."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lexmill.kinds.positions.cgp_boards import LEAD_IN, without_lead_in
from lexmill.kinds.positions.cgp_operations import (
    NO_OPERATIONS,
    Operations,
    read_operations,
    without_comment,
)
from lexmill.support.errors import InputError, Problem, quoted
from lexmill.support.text import Document, is_comment, plain_punctuation

# What counts as an item, even if it then proves broken: a first field with rows in it.
_ITEM = re.compile(
    rf"(?:[ \t\f\v\",]*+(?!//)(?:cgp[ \t]+)?[^\s/#:]*+/[^\s/]*+/[^\s/]*+/|[ \t]*+(?x:{LEAD_IN.pattern}))",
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
_MOST_IN_A_TITLE = 14  # of those; a board has more


class Lines(NamedTuple):
    """Lines that each hold a position, as columns: a record for each would cost as much as reading it."""

    item: Sequence[int] = ()
    line: Sequence[int] = ()
    board: Sequence[str] = ()
    rack: Sequence[str] = ()
    other_racks: Sequence[str | None] = ()
    scores: Sequence[str | None] = ()
    scoreless_turns: Sequence[int | None] = ()
    operations: Sequence[Operations] = ()

    def only(self, rows: Sequence[int]) -> "Lines":
        """`rows` are in order, and all differ."""
        if len(rows) == len(self.line):
            return self
        return Lines._make([column[row] for row in rows] for column in self)


def count_positions(text: str) -> int:
    return len(_LINE_WITH_ITEM.findall("\n" + text))


def read_positions(document: Document) -> tuple[Lines, list[Problem]]:
    """The positions, and an error for each line that is none, but for a title above the first."""
    rows, errors = [], []
    item = document.first_item
    for number, line in document.lines():
        is_tidy = line[0] != '"' and "\t" not in line and "," not in line
        found = _POSITION.fullmatch(line) if is_tidy else None
        if not found and is_comment(line):
            continue
        try:
            name, found = ("", found) if found else _named(line)
            fields = found.groups()
            operations = _operations_of(fields) if fields[-1] else NO_OPERATIONS
            rows.append((item, number, fields, operations.named(name) if name else operations))
        except InputError as error:
            is_item = bool(_ITEM.match(line))
            if item or is_item or len(_NUMBER_OR_SLASH.findall(line)) > _MOST_IN_A_TITLE:
                errors.append(error.problem._replace(line=number))
            item += is_item
        else:
            item += 1
    return _as_columns(rows) if rows else Lines(), errors


def _named(line: str) -> tuple[str, re.Match[str]]:
    """A position among other cells, which are its name."""
    before, rest = without_lead_in(line)
    cell = _FIRST_CELL.match(rest)
    try:
        after, found = "", _tidied(rest)
    except InputError:
        if not (cell and (alone := _POSITION.fullmatch(cell[1] or cell[2])) and alone[3] is not None):
            raise
        after, found = rest[cell.end() :], alone
    return " ".join(re.sub('[",;\t]', " ", f"{before.rstrip(':')} {after}").split()), found


def _tidied(line: str) -> re.Match[str]:
    """The fields of a line that an editor or a spreadsheet has been at."""
    plain = plain_punctuation(line)
    if plain[0] == '"' or "," in plain.split(None, 1)[0]:
        with suppress(csv.Error):
            plain = " ".join(next(csv.reader([plain], delimiter="\t" if "\t" in plain else ",")))
    plain = without_comment(plain.replace("\t", " "))
    if found := _POSITION.fullmatch(plain.strip('" ,' if plain.count('"') % 2 else " ,")):
        return found
    raise InputError(None, "position", f"expected BOARD RACKS SCORES ZEROS, found {_shortened(line)}")


def _shortened(line: str) -> str:
    board, space, rest = line.partition(" ")
    return f"a board and then {quoted(rest) if space else 'no rack'}" if _ITEM.match(board) else quoted(line)


def _as_columns(rows: list[tuple[int, int, tuple[Any, ...], Operations]]) -> Lines:
    items, numbers, fields, operations = zip(*rows, strict=True)
    boards, racks, other_racks, written_scores, zeros, _ = zip(*fields, strict=True)
    scores = [each if not each or "/" in each else "/".join(each.split()) for each in written_scores]
    scoreless_turns = [int(each) if each else None for each in zeros]
    return Lines(items, numbers, boards, racks, other_racks, scores, scoreless_turns, operations)


def _operations_of(fields: tuple[Any, ...]) -> Operations:
    _, rack, other_racks, scores, _, text = fields
    if other_racks is None and not scores:
        cause = f"expected the racks, such as AEINRST/, found {quoted(f'{rack} {text}')}"
        raise InputError(None, "position", cause)
    return read_operations(text)
