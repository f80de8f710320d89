"""Recognise a Scrabble+ log, and parse its keys and values from text, from JSON or from a spreadsheet.

The keys are the word lists `g1` to `g4`, `dim_hand`, `num_letters` and `players`.
"""

import csv
import io
import itertools
import re
from typing import Any, NamedTuple

from lexmill.support.errors import InputError, quoted
from lexmill.support.text import HEAD_BYTES, Document, is_comment, parse_json, plain_punctuation

SEAT_KEYS = ("g1", "g2", "g3", "g4")
NUMBER_KEYS = ("dim_hand", "num_letters")
OPTIONAL_KEYS = (*NUMBER_KEYS, "players")
KEYS = (*SEAT_KEYS, *OPTIONAL_KEYS)
_OUR_KEY = re.compile(r"\b(g[1-4]|dim_hand|num_letters)[\"'”’]?\s?\s?[=:]", re.I)

_TEXT_TOKEN = re.compile(
    r"""(?P<comment>(?:\#|//).*) | ["']?(?P<key>\b\w{1,30})["']?[ \t]{0,20}[=:]
      | "(?P<double>[^"\n]*)" | '(?P<single>[^'\n]*)' | (?P<bare>[^\s,;\[\](){}"']+)
      | (?P<bracket>[\[\]"'])""",
    re.X,
)

_JSON_WRAPPERS = 3  # how many JSON objects may be nested around a game
_JSON_PREAMBLE = re.compile(r"(?:(?:(?:#|//).*+|[^\n{\[=`]*+)\n){1,9}(?=[ \t]*\{)")

_KEY = f"(?:{'|'.join(KEYS)})"
_SEAT = re.compile("|".join(SEAT_KEYS), re.I)
_FIRST_KEY = re.compile(rf'^(?:[^\n]{{0,99}}?[,;\t])? *"?{_KEY}"? *([,;\t])', re.I | re.M)
_QUOTED_LINE = re.compile(rf'^[,;\t]*"(?={_KEY} *[=:])(.*)"[,;\t]*$', re.I | re.M)
_ENTRY = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,;\[\]]+)""")
_NUMBER = re.compile(r"[-+]?[\d.]+")
_SHEET_LINES_ABOVE = 4  # the keys of a spreadsheet start within this many lines, after any title

_SheetRow = tuple[int, list[str]]


class RawGame(NamedTuple):
    """The keys and values of one game as the file has them, not yet checked."""

    values: dict[str, Any]
    lines: dict[str, int]  # where each key stands


def is_plus(document: Document) -> bool:
    text = _without_preamble(document.text).lstrip()
    if text[:1] in ("{", "[") and _OUR_KEY.search(text):
        try:
            return any(_has_our_keys(list(game.values)) for game in _read_json(text))
        except InputError:
            return _has_our_keys(_OUR_KEY.findall(text))
    if _is_sheet(document.head):
        return True
    lines = [line for line in document.head.split("\n") if line.strip() and not is_comment(line)][:4]
    opens_with_key = any(_OUR_KEY.match(line.lstrip(" \t{\"'")) for line in lines)
    is_program = re.search(r"^(?:```|def |import |from |class |print\()", document.head, re.M)
    return opens_with_key and not is_program and _has_our_keys(_OUR_KEY.findall(text))


def _has_our_keys(keys: list[str]) -> bool:
    return len({key.strip().lower() for key in keys} & {*SEAT_KEYS, *NUMBER_KEYS}) > 1


def parse_games(document: Document) -> list[RawGame]:
    """Tell which of the three formats a log is in, and parse it."""
    as_typed = _without_preamble(document.text)
    text = plain_punctuation(as_typed)
    if text.lstrip()[:1] not in ("{", "[") and document.suffix != ".json":
        return _read_sheet(text) if _is_sheet(text[:HEAD_BYTES]) else [_read_text(_unquote_lines(text))]
    try:
        games = _read_json(as_typed)
    except InputError:
        if not (text.rstrip().endswith("}") and "'g1'" in text) and not _OUR_KEY.match(text.lstrip()):
            raise
        return [_read_text(text)]  # a Python dict, or the text form under the wrong name
    if not games:
        raise InputError(1, "plus", "no game; expected an object with the keys g1 to g4")
    return games


def _repeated_key_error(key: str, line: int | None) -> InputError:
    return InputError(line, "plus", f"'{key}' is given twice")


def _read_text(text: str) -> RawGame:
    """Parse the text format: `key = value`, where a list in brackets may run over several lines."""
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    key, in_list = "", False
    for number, line in enumerate(text.split("\n"), 1):
        if key and not in_list and _starts_with_value(line):
            may_continue = key in SEAT_KEYS and line[0] in " \t["
            if key in KEYS and not may_continue:
                raise InputError(number, "plus", f"expected 'key = value', found {quoted(line.strip())}")
            key = key if may_continue else ""
        for token in _TEXT_TOKEN.finditer(line):
            group = token.lastgroup or ""
            if group == "key":
                _check_closed(in_list, key, lines)
                key = token[group].lower()
                if key in values and key in KEYS:
                    raise _repeated_key_error(key, number)
                values[key], lines[key] = [], number
            elif group == "bracket" and key in KEYS:
                if token[group] in "\"'":
                    raise InputError(number, "plus", f"'{key}' has a quote that is not closed")
                in_list = token[group] == "["
            elif key and group != "comment":
                values[key].append(token[group])
    _check_closed(in_list, key, lines)
    return RawGame(values, lines)


def _starts_with_value(line: str) -> bool:
    first = _TEXT_TOKEN.search(line)
    return first is not None and first.lastgroup != "key" and not is_comment(line.strip())


def _check_closed(in_list: bool, key: str, lines: dict[str, int]) -> None:
    if in_list:
        raise InputError(lines[key], "plus", f"the list '{key}' has no closing ]")


def _without_preamble(text: str) -> str:
    """Blank out a title or comments above a JSON text, so that it parses and its lines keep their numbers."""
    preamble = _JSON_PREAMBLE.match(text)
    return "\n" * preamble[0].count("\n") + text[preamble.end() :] if preamble else text


def _read_json(text: str) -> list[RawGame]:
    """Parse the JSON format, an object for each game. Keys get line numbers only if there is one game."""
    games = _games_in(parse_json(text, _without_repeats), {}, _JSON_WRAPPERS)
    text = plain_punctuation(text)
    starts = {key: text.find(f'"{key}"') for key in KEYS} if len(games) == 1 else {}
    lines = {key: text.count("\n", 0, start) + 1 for key, start in starts.items() if start >= 0}
    return [RawGame(game, lines) for game in games]


def _games_in(value: Any, shared: dict[str, Any], depth: int) -> list[dict[str, Any]]:
    """Find the games in a JSON value. A wrapper such as `{"games": [...]}` passes its optional keys down."""
    games: list[dict[str, Any]] = []
    for table in value if isinstance(value, list) else [value]:
        if not isinstance(table, dict):
            continue
        wrapped = []
        if depth and not _count_seat_keys(table):
            passed_on = shared | {key: table[key] for key in OPTIONAL_KEYS if key in table}
            inside = (_games_in(inner, passed_on, depth - 1) for inner in table.values())
            lists = (found for found in inside if any(_count_seat_keys(game) > 2 for game in found))
            wrapped = list(itertools.chain.from_iterable(lists))
        games += wrapped or [shared | table]
    return games


def _count_seat_keys(table: dict[str, Any]) -> int:
    return sum(key.strip().lower() in SEAT_KEYS for key in table)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, and raise if one of our keys is given two different values."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and key in KEYS and table[key] != value:
            raise _repeated_key_error(key, None)
        table[key] = value
    return table


def _unquote_lines(text: str) -> str:
    """Remove the quotes that a spreadsheet adds when it saves each line of the text format as a cell."""
    return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text)


def _is_sheet(head: str) -> bool:
    """Return whether the start of a file is a spreadsheet with the keys of a Scrabble+ log."""
    lines = [line for line in head.split("\n") if line.strip(" ,;\t") and not is_comment(line.lstrip('"'))]
    if not _FIRST_KEY.search("\n".join(lines[:_SHEET_LINES_ABOVE])):
        return False
    cells = {cell.strip(' "').lower() for line in lines for cell in re.split("[,;\t]", line)}
    if cells.intersection(NUMBER_KEYS):
        return any(map(_SEAT.fullmatch, cells))
    # Tables of grades or genes have the headings g1 to g4 too, but over numbers.
    numbers = sum(_NUMBER.fullmatch(cell) is not None for cell in cells)
    has_words = 2 * numbers <= sum(cell[:1].isalpha() or cell[:1] == "[" for cell in cells) - len(SEAT_KEYS)
    return cells.issuperset(SEAT_KEYS) and "g5" not in cells and has_words


def _read_sheet(text: str) -> list[RawGame]:
    """Parse the spreadsheet format, whose keys run down the first column or along the first row."""
    rows = list(itertools.dropwhile(lambda row: not _count_keys(row[1]), _read_csv_rows(text)))
    if not rows:
        raise InputError(1, "plus", "no game; expected the keys g1 to g4 in a row or a column")
    line, headings = rows[0]
    if _count_keys(headings) < 2 or not any(_SEAT.fullmatch(cell) for cell in headings):
        return [_game_from_rows([(number, part) for number, cells in rows for part in _split_at_keys(cells)])]
    seats = [at for at, key in enumerate(headings) if _SEAT.fullmatch(key)]
    entries = [cell for _, cells in rows[1:] for at, cell in enumerate(cells) if cell and at in seats]
    if 4 * sum(map(_is_list, entries)) >= len(entries) > 0:
        return [_game_in_row(headings, row) for row in rows[1:]]
    columns = itertools.zip_longest(*(cells for _, cells in rows), fillvalue="")
    return [_game_from_rows([(line, list(column)) for column in columns if column[0]])]


def _read_csv_rows(text: str) -> list[_SheetRow]:
    found = _FIRST_KEY.search(text)
    reader = csv.reader(io.StringIO(text), delimiter=found[1] if found else ",", skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(reader.line_num, "plus", f"not valid CSV: {error}") from None
    return [(n, cells) for n, cells in rows if any(cells) and not (is_comment(cells[0]) or "```" in cells[0])]


def _count_keys(cells: list[str]) -> int:
    return sum(re.fullmatch(_KEY, cell, re.I) is not None for cell in cells)


def _split_at_keys(cells: list[str]) -> list[list[str]]:
    """Return a row's cells from its key on, as two rows if it holds two keys with one value each."""
    filled = [cell for cell in cells if cell]
    if len(filled) == 4 and _count_keys(filled[::2]) == 2:
        return [filled[:2], filled[2:]]
    return [cells[cells.index(filled[0]) :]]


def _game_from_rows(rows: list[_SheetRow]) -> RawGame:
    """Build a game from rows that each hold a key and its values. An empty cell before a word is a pass."""
    game = RawGame({}, {})
    for line, (name, *cells) in rows:
        key = name.lower()
        if key in game.values and _count_keys([key]):
            raise _repeated_key_error(key, line)
        while cells and not cells[-1]:
            cells.pop()
        is_packed = len(cells) == 1 and key != "players" and _is_list(cells[0])
        game.values[key], game.lines[key] = _split_words(cells[0]) if is_packed else cells, line
    return game


def _game_in_row(headings: list[str], row: _SheetRow) -> RawGame:
    """Build a game from a single row, in which each cell holds a whole list."""
    line, cells = row
    values = {
        key.lower(): _split_names(cell) if key.lower() == "players" else _split_words(cell)
        for key, cell in itertools.zip_longest(headings, cells, fillvalue="")
        if cell or _SEAT.fullmatch(key)
    }
    return RawGame(values, dict.fromkeys(values, line))


def _is_list(cell: str) -> bool:
    return re.search(r"[\s,;\[]", cell) is not None


def _split_words(cell: str) -> list[str]:
    return ["".join(groups) for groups in _ENTRY.findall(cell)]


def _split_names(cell: str) -> list[str]:
    return [name.strip(" '\"[]") for name in re.split("[,;]", cell)]
