"""Puzzles as JSON: an object with a grid and perhaps words, or a list of such objects."""

import json
import re
from typing import Any

from pipeline import limits
from pipeline.errors import InputError
from pipeline.kinds.puzzles.entries import Item, split_line
from pipeline.kinds.puzzles.rows import bad_cell, ragged, too_large, with_holes
from pipeline.text import Document, plain_syntax
from pipeline.wordsearch.grid import HOLE, tidy

GRID_KEYS = ("grid", "puzzle", "board", "letters", "rows", "matrix")
WORD_KEYS = ("words", "wordlist", "wordstofind", "wordbank", "contains", "find")

_OPENING = re.compile(r"\s*(?:\[\s*)?\{")
_GRID_KEY = re.compile(rf"[\"“](?:{'|'.join(GRID_KEYS)})[\"”]\s*:", re.I)
_PLAIN_GRID_KEY = re.compile(r'"(?:grid|puzzle)"\s*:[\s\[]*"', re.I)
_WORD_KEY = re.compile(
    r"[\"“](?:words|word[ _-]?(?:list|bank)|words[ _-]?to[ _-]?find|contains)[\"”]\s*:", re.I
)


def is_json(document: Document) -> bool:
    return bool(_OPENING.match(document.head))


def is_json_puzzle(document: Document) -> bool:
    """With both keys, even broken JSON is one of ours. A grid alone has to be whole."""
    if not _GRID_KEY.search(document.text):
        return False
    has_words = bool(_WORD_KEY.search(document.text))
    if not has_words and not _PLAIN_GRID_KEY.search(document.text):
        return False
    try:
        first = _objects(document)[0]
    except InputError:
        return has_words
    rows = _rows(_field(first, GRID_KEYS))
    letters = [cell for row in (rows or [])[:20] for cell in row[:20] if len(cell) == 1 and cell.isalpha()]
    if isinstance(_field(first, WORD_KEYS), list | dict | str) and has_words:
        return bool(letters) or _field(first, GRID_KEYS[:2]) in ([], "")
    is_whole = rows and len(rows) > 3 and len({len(row) for row in rows}) == 1
    return bool(is_whole and _field(first, GRID_KEYS[:2]) and len(set(letters)) >= 10)


def read_json(document: Document) -> list[tuple[list[str], list[Item], str | None]]:
    """The rows, the words and the title of each puzzle."""
    grid_line, words_line = _line_of(_GRID_KEY, document), _line_of(_WORD_KEY, document)
    puzzles = []
    for fields in _objects(document):
        title = _field(fields, ("title", "name"))
        rows = _checked(_rows(_field(fields, GRID_KEYS)), grid_line)
        items = [Item(words_line, text) for text in _words(_field(fields, WORD_KEYS), words_line)]
        puzzles.append((rows, items, tidy(title) or None if isinstance(title, str) else None))
    return puzzles


def _objects(document: Document) -> list[dict[str, Any]]:
    try:
        value = json.loads(plain_syntax(document.text))
    except json.JSONDecodeError as error:
        raise InputError(error.lineno, "json", f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError(
            None, "json", "not valid JSON: a number is too long, or the nesting too deep"
        ) from None
    if isinstance(value, dict):
        inner = _field(value, ("puzzles", "puzzle"))
        if isinstance(inner, dict):
            value = value | inner
        elif isinstance(inner, list) and inner and isinstance(inner[0], dict):
            value = inner
    objects = value if isinstance(value, list) else [value]
    if not all(isinstance(fields, dict) for fields in objects):
        raise InputError(None, "json", 'expected an object with a "grid" and "words", or a list of them')
    return objects


def _field(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    values = {re.sub("[ _-]", "", key.lower()): value for key, value in fields.items()}
    return next((values[name] for name in names if isinstance(values.get(name), list | str | dict)), None)


def _line_of(key: re.Pattern[str], document: Document) -> int:
    found = key.search(document.text)
    return document.first_line + (document.text.count("\n", 0, found.start()) if found else 0)


def _rows(grid: Any) -> list[list[str]] | None:
    """The cells of each row, unchecked."""
    if isinstance(grid, str):
        grid = [row for row in grid.splitlines() if row.strip()]
    if not isinstance(grid, list) or not all(isinstance(row, str | list) for row in grid):
        return None
    if len(grid) > limits.GRID_SIDE or any(len(row) > 4 * limits.GRID_SIDE for row in grid):
        return [["A"] * (limits.GRID_SIDE + 1)]  # a small stand-in, which is refused as too large
    return [_cells(row) for row in grid]


def _cells(row: str | list[Any]) -> list[str]:
    if isinstance(row, list):
        return list(map(_cell, row))
    tokens = tidy(row.replace(",", " ")).split()
    return list(tokens[0]) if len(tokens) == 1 else tokens


def _cell(value: Any) -> str:
    """Null and blanks are holes. Any other value that is no text becomes a cell that is refused."""
    if isinstance(value, str):
        return tidy(value) or HOLE
    return HOLE if value is None else "?"


def _checked(table: list[list[str]] | None, line: int) -> list[str]:
    if not table or not any(table):
        raise InputError(line, "no-grid", 'there is no grid; expected "grid" to be a list of rows of letters')
    if max(map(len, table)) > limits.GRID_SIDE:
        raise too_large(line)
    for at, cells in enumerate(table, 1):
        if fault := bad_cell(line, cells):
            raise InputError(line, fault.problem.code, f"row {at} of the grid: {fault}")
    rows = [with_holes("".join(cells)) for cells in table]
    if fault := ragged([line] * len(rows), rows):
        raise fault
    return rows


def _words(words: Any, line: int) -> list[str]:
    if isinstance(words, str):
        return [tidy(piece) for text in words.splitlines() for piece in split_line(text)]
    texts = [
        _field(word, ("entry", "word", "text")) if isinstance(word, dict) else word for word in words or []
    ]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(line, "json", 'expected "words" to be a list of strings')
    return list(map(tidy, texts))
