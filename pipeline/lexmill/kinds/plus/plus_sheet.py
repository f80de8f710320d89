"""Scrabble+ logs saved from a spreadsheet, with the keys down the first column or along the first row."""

import csv
import io
import itertools
import re

from lexmill.kinds.plus.plus_keys import KEYS, NUMBER_KEYS, SEAT_KEYS, Written, given_twice
from lexmill.support.errors import InputError
from lexmill.support.text import is_comment

_KEY = f"(?:{'|'.join(KEYS)})"
_SEAT = re.compile("|".join(SEAT_KEYS), re.I)
_FIRST_KEY = re.compile(rf'^(?:[^\n]{{0,99}}?[,;\t])? *"?{_KEY}"? *([,;\t])', re.I | re.M)
_QUOTED_LINE = re.compile(rf'^[,;\t]*"(?={_KEY} *[=:])(.*)"[,;\t]*$', re.I | re.M)
_ENTRY = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,;\[\]]+)""")
_NUMBER = re.compile(r"[-+]?[\d.]+")
_LINES_ABOVE = 4  # a title may take that many

Row = tuple[int, list[str]]


def unquoted(text: str) -> str:
    """The text form, after a spreadsheet has kept each line in a cell."""
    return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text)


def is_sheet(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip(" ,;\t") and not is_comment(line.lstrip('"'))]
    if not _FIRST_KEY.search("\n".join(lines[:_LINES_ABOVE])):
        return False
    cells = {cell.strip(' "').lower() for line in lines for cell in re.split("[,;\t]", line)}
    if cells.intersection(NUMBER_KEYS):
        return any(map(_SEAT.fullmatch, cells))
    # Grades and genes have such headings too, over numbers.
    numbers = sum(_NUMBER.fullmatch(cell) is not None for cell in cells)
    has_words = 2 * numbers <= sum(cell[:1].isalpha() or cell[:1] == "[" for cell in cells) - len(SEAT_KEYS)
    return cells.issuperset(SEAT_KEYS) and "g5" not in cells and has_words


def read_sheet(text: str) -> list[Written]:
    rows = list(itertools.dropwhile(lambda row: not _keys_in(row[1]), _rows(text)))
    if not rows:
        raise InputError(1, "plus", "no game; expected the keys g1 to g4 in a row or a column")
    line, headings = rows[0]
    if _keys_in(headings) < 2 or not any(_SEAT.fullmatch(cell) for cell in headings):
        return [_by_key([(number, part) for number, cells in rows for part in _keyed(cells)])]
    seats = [at for at, key in enumerate(headings) if _SEAT.fullmatch(key)]
    entries = [cell for _, cells in rows[1:] for at, cell in enumerate(cells) if cell and at in seats]
    if 4 * sum(map(_is_list, entries)) >= len(entries) > 0:
        return [_game_in_row(headings, row) for row in rows[1:]]
    columns = itertools.zip_longest(*(cells for _, cells in rows), fillvalue="")
    return [_by_key([(line, list(column)) for column in columns if column[0]])]


def _rows(text: str) -> list[Row]:
    found = _FIRST_KEY.search(text)
    reader = csv.reader(io.StringIO(text), delimiter=found[1] if found else ",", skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(reader.line_num, "plus", f"not valid CSV: {error}") from None
    return [
        (line, cells)
        for line, cells in rows
        if any(cells) and not is_comment(cells[0]) and "```" not in cells[0]
    ]


def _keys_in(cells: list[str]) -> int:
    return sum(re.fullmatch(_KEY, cell, re.I) is not None for cell in cells)


def _keyed(cells: list[str]) -> list[list[str]]:
    """From the key on. The two numbers may share a row, as they share a line in the text form."""
    filled = [cell for cell in cells if cell]
    if len(filled) == 4 and _keys_in(filled[::2]) == 2:
        return [filled[:2], filled[2:]]
    return [cells[cells.index(filled[0]) :]]


def _by_key(rows: list[Row]) -> Written:
    """Each row is a key and its values. An empty cell before a word is a pass."""
    written = Written({}, {})
    for line, (name, *cells) in rows:
        key = name.lower()
        if key in written.values and _keys_in([key]):
            raise given_twice(key, line)
        while cells and not cells[-1]:
            cells.pop()
        is_packed = len(cells) == 1 and key != "players" and _is_list(cells[0])
        written.values[key], written.lines[key] = _entries(cells[0]) if is_packed else cells, line
    return written


def _game_in_row(headings: list[str], row: Row) -> Written:
    line, cells = row
    values = {
        key.lower(): _names(cell) if key.lower() == "players" else _entries(cell)
        for key, cell in itertools.zip_longest(headings, cells, fillvalue="")
        if cell or _SEAT.fullmatch(key)
    }
    return Written(values, dict.fromkeys(values, line))


def _is_list(cell: str) -> bool:
    return re.search(r"[\s,;\[]", cell) is not None


def _entries(cell: str) -> list[str]:
    return ["".join(groups) for groups in _ENTRY.findall(cell)]


def _names(cell: str) -> list[str]:
    return [name.strip(" '\"[]") for name in re.split("[,;]", cell)]
