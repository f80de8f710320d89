"""The entries of a list: where its lines divide, and which part of each is only a clue."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from lexmill.kinds.wordsearch.evidence import SAMPLE, Evidence
from lexmill.kinds.wordsearch.looks import Line
from lexmill.support.errors import Warn, quoted
from lexmill.support.text import plain_punctuation
from lexmill.wordsearch.grid import word_of

_DIVIDER = re.compile(r"[,;\t|•□☐、，]| {2,}| / |(?<![^\s\"])\(?\d{1,6}(?:[.):]+(?!\d)|(?=\s+[^\W\d]))")
_BULLET = re.compile(r"(?:\[[ xX]?\]|[-*+•◦▪●○□☐☑✓·>]|\(?[a-z]\)(?= ))+ *")
_CLUE = re.compile(r"(?<=[^\d\s])(?:\s++(?:-++>?|=>?|→)\s|\s*+(?:[–—=]|:(?!//)|--++|\.{3,}+)|-\s)(?=.*\w)")
_BRACKETS = re.compile(r"(?<=\w) *+[(\[{][^)\]}]{0,300}+[)\]}]++(?!\w)")
_AND = re.compile(r"(?:^| )(?:and|or|&) ")
_WORDS_IN_PHRASE = 3
_PHRASES_ASKED = 200
LONG_LINE = 300  # characters; enough of a line to tell what it is


class Item(NamedTuple):
    """A piece of the list as its punctuation divides it. It becomes one entry, or one for each word."""

    line: int  # 0 for one of `SearchOptions.words`
    text: str


def split_line(text: str) -> list[str]:
    """The items of a line, without their bullets, numbers and quotes. Single spaces divide nothing yet."""
    if text.isalpha():
        return [text]
    pieces = []
    for piece in _DIVIDER.split(text):
        piece = piece.strip(" \"“”'‘’[]`")
        piece = piece[bullet.end() :] if (bullet := _BULLET.match(plain_punctuation(piece))) else piece
        if any(map(str.isalpha, piece)) or "?" in piece:
            pieces.append(piece.strip(' "“”*_]'))
    return pieces


def case_of(text: str) -> str:
    return "upper" if text.isupper() else "lower" if text.islower() else "title" if text.istitle() else ""


def words_in(texts: Iterable[str]) -> list[str]:
    """The first few words that are long enough to be evidence."""
    text = " ".join(text[:LONG_LINE] for text in islice(texts, SAMPLE))
    words = map(word_of, text.replace(",", " ").replace(";", " ").split()[:SAMPLE])
    return [word for word in words if len(word) > 2]


def words_around(lines: list[Line], start: int, stop: int) -> set[str]:
    """Some of the words before, after and beside a slice of lines."""
    sides = lines[max(start - SAMPLE, 0) : start][::-1], lines[stop : stop + SAMPLE]
    before, after = (words_in(line.text for line in side if not line.columns) for side in sides)
    return {*before, *after, *words_in(line.aside for line in lines[start : min(stop, start + SAMPLE)])}


def has_clue(text: str, grid: Evidence) -> bool:
    head, *clue = _CLUE.split(text[:LONG_LINE], 1)
    return bool(clue) and grid.holds_half(split_line(head))


def word_column(texts: list[str], grid: Evidence) -> int | None:
    """Of a table, the column at either end that the grid holds, if the other has phrases that it lacks."""
    rows = [row for row in map(split_line, texts) if len(row) > 1]
    for column, other in ((0, 1), (-1, -2)) if len(rows) > max(1, len(texts) / 2) else ():
        clues = sum(" " in row[other] and not grid.holds_words(row[other]) for row in rows)
        if clues >= 0.7 * len(rows) and grid.holds_half([row[column] for row in rows]):
            return column
    return None


def entries_of(text: str, grid: Evidence, is_clued: bool) -> list[str]:
    """The side of a dash or colon that the grid holds. Failing both, the first, unless it is just a label."""
    if text.isalpha() or grid.holds(text):
        return split_line(text)
    text = _BRACKETS.sub(",", text)
    head, *rest = _CLUE.split(text)
    if len(rest) == len(pieces := split_line(text)) > 1 and all(map(_CLUE.search, pieces)):
        return [_CLUE.split(piece)[0] for piece in pieces]
    before, after = split_line(head), [piece for part in rest for piece in split_line(part)]
    if not rest or not before:
        return before or after
    if grid.holds_half(before):
        return before + after if len(after) > 1 and grid.holds_half(after) else before
    if grid.holds_half(after):
        return after
    return before if is_clued or ":" not in text else []


def settle_spaces(items: list[Item], grid: Evidence, phrases: bool | None, warn: Warn) -> list[Item]:
    """Whether ICE CREAM is one entry or two. The user decides, or the grid, or else the rest of the list."""
    if phrases is not None:
        return items if phrases else [word for item in items for word in _words(item)]
    items = [entry for item in items for entry in _without_and(item, grid)]
    spaced = [item for item in items if " " in item.text]
    whole = {item for item in spaced[:_PHRASES_ASKED] if grid.holds(item.text)}
    divided = {item for item in spaced[:_PHRASES_ASKED] if item not in whole and grid.holds_words(item.text)}
    # Where commas or line ends divide most entries, a space is no divider.
    has_divider = len(items) > 2 * len(spaced) or len({item.line for item in items}) < len(items)
    expect_words = len(divided) > len(whole) and not has_divider

    def is_words(item: Item) -> bool:
        is_long = len(_words(item)) > _WORDS_IN_PHRASE
        if item in divided and (is_long or not (has_divider or whole)):
            return True
        if item not in divided and (expect_words or whole or has_divider):
            return expect_words
        if item not in divided and (is_long or len(item.text) > 1.5 * grid.side):
            return True
        warn(item.line, "phrase", f"took {quoted(item.text)} for one phrase; --no-phrases reads it as words")
        return False

    several = {item for item in spaced if item not in whole and is_words(item)}
    return [entry for item in items for entry in (_words(item) if item in several else [item])]


def _without_and(item: Item, grid: Evidence) -> list[Item]:
    parts = list(filter(None, _AND.split(item.text)))
    is_joined = parts != [item.text] and not grid.holds(item.text) and all(map(grid.holds, parts))
    return [Item(item.line, part) for part in parts] if is_joined else [item]


def _words(item: Item) -> list[Item]:
    return [Item(item.line, text) for text in item.text.split() if any(map(str.isalpha, text)) or "?" in text]
