"""Puzzles as JSON: each object that has a grid, with whichever of its lists that grid holds."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pipeline.errors import InputError, Warn, quoted
from pipeline.kinds.puzzles.blocks import Block, block_of, has_grid_shape
from pipeline.kinds.puzzles.entries import Item, split_line
from pipeline.kinds.puzzles.evidence import SAMPLE, Evidence, is_list
from pipeline.kinds.puzzles.looks import without_markup
from pipeline.text import Document, plain_syntax
from pipeline.wordsearch.grid import HOLE, tidy

_GRID_KEYS = ("grid", "puzzle", "board", "letters", "rows", "matrix")
_WORD_KEYS = ("words", "wordlist", "wordstofind", "wordbank", "contains", "find")
_GRID_KEY = re.compile(rf"[\"“](?:{'|'.join(_GRID_KEYS)})[\"”]\s*:", re.I)
_WORD_KEY = re.compile(
    r"[\"“](?:words|word[ _-]?(?:list|bank)|words[ _-]?to[ _-]?find|contains)[\"”]\s*:", re.I
)
_DEPTH = 6
_SMALL = 1 << 16  # characters; a larger file must give its grid a usual name

Fields = dict[str, Any]


class Found(NamedTuple):
    key: str  # of the grid
    table: list[list[str] | str]
    fields: Fields  # the rest of its object


def is_json(document: Document) -> bool:
    return document.head.lstrip().removeprefix("[").lstrip().startswith("{")


def is_json_puzzle(document: Document, listed: list[str]) -> bool:
    """With both of the usual keys, even broken JSON is one of ours."""
    has_grid_key = bool(_GRID_KEY.search(document.text))
    try:
        found = (
            next(_puzzles(_parsed(document)), None) if has_grid_key or len(document.text) < _SMALL else None
        )
    except InputError:
        return has_grid_key and bool(_WORD_KEY.search(document.text))
    if not found or not any(found.table):
        return bool(found and found.key in _GRID_KEYS[:2] and _named(found.fields, _WORD_KEYS))
    block = _block(found, 1)
    if _named(found.fields, _WORD_KEYS):
        return any(len(cell) == 1 and cell.isalpha() for row in found.table[:SAMPLE] for cell in row)
    grid = Evidence(block.rows)
    looks_the_part = found.key in _GRID_KEYS[:3] and has_grid_shape(block.rows) and not is_list(block.rows)
    return not block.fault and (looks_the_part or grid.holds_half(listed) or bool(_held(found.fields, grid)))


def read_json(document: Document, warn: Warn) -> Iterator[tuple[Block, list[Item], str | None]]:
    """The grid, the words and the title of each puzzle."""
    grid_line, words_line = _line_of(_GRID_KEY, document), _line_of(_WORD_KEY, document)
    puzzles = list(_puzzles(_parsed(document)))
    if not puzzles or not all(any(found.table) for found in puzzles):
        raise InputError(
            grid_line, "no-grid", 'there is no grid; expected "grid" to be a list of rows of letters'
        )
    for found in puzzles:
        block, title = _block(found, grid_line), found.fields.get("title") or found.fields.get("name")
        if block.fault:
            raise block.fault
        texts = _words(found.fields, Evidence(block.rows), words_line, warn)
        items = [Item(words_line, tidy(without_markup(text))) for text in texts]
        yield block, items, title if isinstance(title, str) else None


def listed_in(document: Document, grid: Evidence, warn: Warn) -> list[str] | None:
    """The words of a file that is only a list. None if it is no JSON."""
    try:
        value = _parsed(document) if document.head.lstrip().startswith(("[", "{")) else None
    except InputError:
        return None
    fields = _fields(value) if isinstance(value, dict) else {"words": value}
    return None if value is None else _words(fields, grid, document.first_line, warn)


def _parsed(document: Document) -> Any:
    try:
        return json.loads(plain_syntax(document.text))
    except json.JSONDecodeError as error:
        raise InputError(error.lineno, "json", f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError(
            None, "json", "not valid JSON: a number is too long, or the nesting too deep"
        ) from None


def _line_of(key: re.Pattern[str], document: Document) -> int:
    found = key.search(document.text)
    return document.first_line + (document.text.count("\n", 0, found.start()) if found else 0)


def _fields(value: Fields) -> Fields:
    return {"".join(filter(str.isalnum, key.lower())): inner for key, inner in value.items()}


def _named(fields: Fields, names: tuple[str, ...]) -> list[str]:
    return [name for name in names if isinstance(fields.get(name), list | str | dict)]


def _puzzles(value: Any, depth: int = 0) -> Iterator[Found]:
    fields = _fields(value) if isinstance(value, dict) else {}
    tables = {key: table for key, inner in fields.items() if (table := _table(inner)) is not None}
    keys = sorted(_named(tables, _GRID_KEYS), key=lambda key: len(tables[key]) < 2)
    for key in keys or tables:
        found = Found(key, tables[key], {name: inner for name, inner in fields.items() if name != key})
        is_block = len(found.table) > 2 and len(set(map(len, found.table))) == 1 and len(found.table[0]) > 2
        if keys or (is_block and not (block := _block(found, 1)).fault and not is_list(block.rows)):
            if keys or _held(found.fields, Evidence(block.rows)):
                yield found
                return
    children = enumerate(value) if isinstance(value, list) else fields.items()
    inner = [
        (key, found) for key, child in children if depth < _DEPTH for found in _puzzles(child, depth + 1)
    ]
    for key, found in inner:  # a lone puzzle's list and title may lie further out
        outer = {name: child for name, child in fields.items() if name != key and len(inner) == 1}
        yield found._replace(fields=outer | found.fields)


def _table(grid: Any) -> list[list[str] | str] | None:
    """The cells of each row, unchecked. Null and blanks are holes."""
    rows = list(filter(str.strip, grid.splitlines())) if isinstance(grid, str) else grid
    if not isinstance(rows, list) or not all(isinstance(row, str | list) for row in rows):
        return None
    return [_cells(row) for row in rows]


def _cells(row: str | list[Any]) -> list[str] | str:
    if isinstance(row, list):
        return [
            (tidy(cell) or HOLE) if isinstance(cell, str) else HOLE if cell is None else "?" for cell in row
        ]
    tokens = tidy(row.replace(",", " ")).split()
    return tokens[0] if len(tokens) == 1 else tokens


def _block(found: Found, line: int) -> Block:
    return block_of(0, 0, [(line, cells) for cells in found.table])


def _lists(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, list[str]]]:
    """Every way to take a list of texts from a value, each with the nearest key."""
    if isinstance(value, str):
        yield key, [piece for text in value.splitlines() for piece in split_line(text)]
    elif isinstance(value, dict) and depth < _DEPTH:
        yield from [(key, list(value))] if depth else []
        for name, inner in value.items():
            yield from _lists(inner, name, depth + 1) if name not in ("title", "name") else ()
    elif isinstance(value, list) and all(isinstance(inner, str) for inner in value):
        yield key, value
    elif isinstance(value, list) and depth < _DEPTH:
        records = [dict(enumerate(one)) if isinstance(one, list) else one for one in value]
        records = [one if isinstance(one, dict) else {"": one} for one in records]
        for name in dict.fromkeys(name for one in records[:SAMPLE] for name in one):
            yield from _lists(
                [one[name] for one in records if one.get(name) is not None], str(name), depth + 1
            )


def _held(value: Any, grid: Evidence) -> list[str]:
    """The longest list that the grid mostly holds, with any that share no word with it."""
    lists = [
        texts for _, texts in _lists(value) if grid.holds_half(texts) and any(text[2:] for text in texts)
    ]
    words: dict[str, list[str]] = {}
    seen: set[str] = set()
    for texts in lists:
        if seen.isdisjoint(map(str.upper, texts)) and (len(texts) > 1 or len(texts) == max(map(len, lists))):
            words[texts[0]] = texts
            seen.update(map(str.upper, texts))
    return [text for texts in words.values() for text in texts]


def _words(fields: Fields, grid: Evidence, line: int, warn: Warn) -> list[str]:
    """Under a usual key; else what the grid holds; else under a key that speaks of words."""
    named = _named(fields, _WORD_KEYS)[:1]
    scope = {name: fields[name] for name in named} or fields
    lists = [(key, texts) for key, texts in _lists(scope) if texts]
    likely = [texts for key, texts in lists if "word" in key or key in ("entry", "text", *named)]
    if named and not lists and scope[named[0]]:
        raise InputError(line, "json", 'expected "words" to be a list of strings')
    words = _held(scope, grid) or next(iter(likely), lists[0][1] if named and lists else [])
    for key, texts in [] if words else lists:
        if len(texts) > 1:
            warn(line, "remark", f'passed over {quoted(key)}, whose words the grid lacks; call it "words"')
    return words
