"""What one line of a puzzle file could be, taken alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexmill.kinds.wordsearch.blocks import is_cell
from lexmill.kinds.wordsearch.markup import without_tags
from lexmill.support import limits
from lexmill.support.errors import InputError
from lexmill.support.text import Document, is_comment, plain_punctuation

_MOST_LINES = 2 * (limits.PUZZLE_WORDS + 2 * limits.GRID_SIDE)
_BANNERS = ("WORD SEARCH", "WORD FIND", "WORD SEARCH PUZZLE", "WORD FIND PUZZLE")
_FRAMES = str.maketrans("|│┃║[]\"'", " " * 8)
_ROW_LABEL = re.compile(r"\s*+\d{1,4}[.:)]?(?=[\s,;])")
_TOKEN = re.compile(r"[^\s,;]+")
_NUMBERS = re.compile(
    r"(?:grid|size|dimensions?|rows?|col(?:umn)?s?|width|height|count|number|of|by|[x\d\s,;:=×*|\"()])++",
    re.I,
)
_DIGITS = re.compile(r"\d+")


class Line(NamedTuple):
    number: int
    text: str  # stripped
    cells: Sequence[str] = ""  # if it could be a row
    columns: Sequence[int] = ()  # of cells that are set apart: in the text, or else among the fields
    fields: int = 0
    aside: str = ""  # what follows the cells
    labelled: bool = False  # a number comes before them
    numbers: tuple[int, ...] = ()  # if it is nothing but a size, a count or the columns' labels

    @property
    def is_gap(self) -> bool:
        return not any(map(str.isalnum, self.text))

    @property
    def is_packed(self) -> bool:
        """One run of letters: a row, or just as well a word."""
        return bool(self.cells) and not self.columns

    @property
    def row(self) -> str:
        """As a packed row, even a garbled one."""
        return "".join(self.cells) or self.text.strip('",;')

    @property
    def counts(self) -> tuple[int, ...]:
        return () if len(self.numbers) > 3 or self.numbers in ((0, 1, 2), (1, 2, 3)) else self.numbers


def lines_of(document: Document) -> list[Line]:
    """Every line but the second of two blank ones."""
    if document.text.count("\n") > _MOST_LINES:
        raise InputError(None, "too-large", f"more than {_MOST_LINES:,} lines; too many for a word search")
    lines: list[Line] = []
    for number, text in enumerate(document.text.split("\n"), document.first_line):
        for part in without_tags(text):
            line = _classified(number, part)
            if line.text or (lines and lines[-1].text):
                lines.append(line)
    # A blank line after every line says nothing about where a part ends.
    is_double_spaced = len(lines) > 5 and not any(line.text for line in lines[1::2])
    return lines[::2] if is_double_spaced else lines


def counts_in(lines: list[Line]) -> list[int]:
    return [count for line in lines for count in line.counts]


def _classified(number: int, raw: str) -> Line:
    text = raw.strip()
    if len(text) > 1 and text.isalpha():
        return Line(number, text, text)
    if not text.strip(' \t,;"'):
        return Line(number, "")
    if (
        banner := " ".join(word.replace(" ", "") for word in text[:99].split("  ") if word)
    ).upper() in _BANNERS:
        return Line(number, banner)
    letters, gaps = text[::2], set(text[1::2])
    if raw.startswith(text) and len(text) % 2 and letters.isalpha() and gaps in ({" "}, {","}, {";"}, {"\t"}):
        # The usual row is read by slicing, because a huge grid has millions of cells.
        pitch, fields = (2, 0) if gaps == {" "} else (1, raw.count(text[1]) + 1)
        return Line(number, text, letters, range(0, pitch * len(letters), pitch), fields)
    if _NUMBERS.fullmatch(text) and (numbers := _DIGITS.findall(text)):
        return Line(number, text, numbers=tuple(int(digits[:12]) for digits in numbers))
    raw = plain_punctuation(raw[: 16 * limits.GRID_SIDE])
    row = raw.translate(_FRAMES)
    if label := _ROW_LABEL.match(row):
        row = " " * label.end() + row[label.end() :]
    line = Line(number, text, labelled=bool(label))
    first = _TOKEN.search(row)
    return (_spaced(line, row) or _packed(line, first[0], row[first.end() :]) or line) if first else line


def _packed(line: Line, token: str, rest: str) -> Line | None:
    aside = rest.strip(" \t,;")
    is_set_off = not aside or (aside[0].isalnum() and rest[:2] != " " + aside[0])
    is_rule = line.is_gap and token.strip(".")
    has_one_hole_mark = len({mark for mark in token if mark.isascii() and not mark.isalpha()}) < 2
    is_row = len(token) > 1 and is_set_off and not is_rule and has_one_hole_mark and all(map(is_cell, token))
    return line._replace(cells=token, aside=aside) if is_row else None


def _spaced(line: Line, row: str) -> Line | None:
    """A row, if it is mostly single characters. A few bad ones make it a broken row."""
    delimiter = next((mark for mark in ",;\t" if mark in row), "")
    fields = [field.strip() for field in row.split(delimiter)] if delimiter else []
    tokens = [(column, field) for column, field in enumerate(fields) if field]
    if not tokens or tokens[0][1][1:2] == " ":  # a whole row may be in the first column of a sheet
        row, fields = row.expandtabs(), []
        tokens = [(found.start(), found[0]) for found in _TOKEN.finditer(row)]
    columns, marks = [column for column, _ in tokens], [mark for _, mark in tokens]
    count = _cells_before_aside(marks, columns, 1 if fields else 2)
    good = sum(map(is_cell, marks[:count]))
    if good < count and (good < 0.6 * count or is_comment(line.text) or len(marks[0]) > 3):
        return None
    aside = ("\t".join(marks[count:]) if fields else row[columns[count] :].strip()) if marks[count:] else ""
    return line._replace(cells=marks[:count], columns=columns[:count], fields=len(fields), aside=aside)


def _cells_before_aside(marks: list[str], columns: list[int], pitch: int) -> int:
    """Words beside a grid stand further off than its cells do, or have no more cells after them."""
    at = next((at for at, mark in enumerate(marks) if len(mark) > 1), 0)
    if at > 3 and marks[at - 1] in "-*•□" and columns[at - 1] - columns[at - 2] > pitch:
        return at - 1  # a bullet
    if at < 3:
        return len(marks)
    is_far = columns[at] - columns[at - 1] > max(pitch, columns[at - 1] - columns[at - 2])
    is_last = len(marks[at]) > 2 and not (marks[at + 1 :] and all(map(is_cell, marks[at + 1 :])))
    return at if is_far or is_last else len(marks)
