"""Parse the three formats of a Scrabble+ log (text, JSON and spreadsheet) into unchecked keys and values."""

import csv
import io
import itertools
import re
from typing import Any, NamedTuple

from lexmill.support.errors import InputError, quoted
from lexmill.support.text import is_comment, parse_json, plain_punctuation

SEAT_KEYS = ("g1", "g2", "g3", "g4")
NUMBER_KEYS = ("dim_hand", "num_letters")
OPTIONAL_KEYS = (*NUMBER_KEYS, "players")
KEYS = (*SEAT_KEYS, *OPTIONAL_KEYS)

_TOKEN = re.compile(
    r"""(?P<comment>(?:\#|//).*) | ["']?(?P<key>\b\w{1,30})["']?[ \t]{0,20}[=:]
      | "(?P<double>[^"\n]*)" | '(?P<single>[^'\n]*)' | (?P<bare>[^\s,;\[\](){}"']+)
      | (?P<bracket>[\[\]"'])""",
    re.X,
)

_WRAPPERS = 3  # objects around a game
_PREAMBLE = re.compile(r"(?:(?:(?:#|//).*+|[^\n{\[=`]*+)\n){1,9}(?=[ \t]*\{)")

_KEY = f"(?:{'|'.join(KEYS)})"
_SEAT = re.compile("|".join(SEAT_KEYS), re.I)
_FIRST_KEY = re.compile(rf'^(?:[^\n]{{0,99}}?[,;\t])? *"?{_KEY}"? *([,;\t])', re.I | re.M)
_QUOTED_LINE = re.compile(rf'^[,;\t]*"(?={_KEY} *[=:])(.*)"[,;\t]*$', re.I | re.M)
_ENTRY = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,;\[\]]+)""")
_NUMBER = re.compile(r"[-+]?[\d.]+")
_LINES_ABOVE = 4  # a title may take that many

_SheetRow = tuple[int, list[str]]


class Written(NamedTuple):
    """One game, not yet checked."""

    values: dict[str, Any]
    lines: dict[str, int]  # where each key stands


def given_twice(key: str, line: int | None) -> InputError:
    return InputError(line, "plus", f"'{key}' is given twice")


def read_text(text: str) -> Written:
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    key, in_list = "", False
    for number, line in enumerate(text.split("\n"), 1):
        if key and not in_list and _starts_with_value(line):
            key = key if key in SEAT_KEYS and line[0] in " \t[" else _stray(key, line, number)
        for token in _TOKEN.finditer(line):
            group = token.lastgroup or ""
            if group == "key":
                _check_closed(in_list, key, lines)
                key = token[group].lower()
                if key in values and key in KEYS:
                    raise given_twice(key, number)
                values[key], lines[key] = [], number
            elif group == "bracket" and key in KEYS:
                if token[group] in "\"'":
                    raise InputError(number, "plus", f"'{key}' has a quote that is not closed")
                in_list = token[group] == "["
            elif key and group != "comment":
                values[key].append(token[group])
    _check_closed(in_list, key, lines)
    return Written(values, lines)


def _starts_with_value(line: str) -> bool:
    first = _TOKEN.search(line)
    return first is not None and first.lastgroup != "key" and not is_comment(line.strip())


def _stray(key: str, line: str, number: int) -> str:
    if key in KEYS:
        raise InputError(number, "plus", f"expected 'key = value', found {quoted(line.strip())}")
    return ""


def _check_closed(in_list: bool, key: str, lines: dict[str, int]) -> None:
    if in_list:
        raise InputError(lines[key], "plus", f"the list '{key}' has no closing ]")


def without_preamble(text: str) -> str:
    """JSON has no way to say a title or a comment, but people put them above it. Lines keep their numbers."""
    preamble = _PREAMBLE.match(text)
    return "\n" * preamble[0].count("\n") + text[preamble.end() :] if preamble else text


def read_json(text: str) -> list[Written]:
    """The lines of the keys are known only if there is one game."""
    games = _games_in(parse_json(text, _without_repeats), {}, _WRAPPERS)
    text = plain_punctuation(text)
    starts = {key: text.find(f'"{key}"') for key in KEYS} if len(games) == 1 else {}
    lines = {key: text.count("\n", 0, start) + 1 for key, start in starts.items() if start >= 0}
    return [Written(game, lines) for game in games]


def _games_in(value: Any, shared: dict[str, Any], depth: int) -> list[dict[str, Any]]:
    """An object without word lists may wrap games, as `{"games": [...]}` does. They share its other keys."""
    games: list[dict[str, Any]] = []
    for table in value if isinstance(value, list) else [value]:
        if not isinstance(table, dict):
            continue
        wrapped = []
        if depth and not _seats_in(table):
            passed_on = shared | {key: table[key] for key in OPTIONAL_KEYS if key in table}
            inside = (_games_in(inner, passed_on, depth - 1) for inner in table.values())
            wrapped = [game for found in inside if any(_seats_in(one) > 2 for one in found) for game in found]
        games += wrapped or [shared | table]
    return games


def _seats_in(table: dict[str, Any]) -> int:
    return sum(key.strip().lower() in SEAT_KEYS for key in table)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and key in KEYS and table[key] != value:
            raise given_twice(key, None)
        table[key] = value
    return table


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


def _rows(text: str) -> list[_SheetRow]:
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


def _by_key(rows: list[_SheetRow]) -> Written:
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


def _game_in_row(headings: list[str], row: _SheetRow) -> Written:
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
