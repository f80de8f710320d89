"""What one line of a puzzle file looks like, taken alone."""

import dataclasses
import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from pipeline import limits
from pipeline.errors import InputError
from pipeline.kinds.puzzles.rows import HOLE_MARKS, bad_cell, too_large
from pipeline.text import HEAD_BYTES, Document, is_comment, plain_punctuation
from pipeline.wordsearch.grid import is_letter

_LONGEST_ROW = 16 * limits.GRID_SIDE  # characters; enough of a line to tell its form
_FRAME = re.compile(r"[|│┃║\[\]\"']")
_BLANK = re.compile(r"[\s,;\"]*")
_PACKED = re.compile(r"[\s\"'|│\[]*([^\s\"',;:|│\[\]]{2,})[\s\"',;|│\]]*")
_ROW_LABEL = re.compile(r"[\s\"|│]*\d{1,4}[.:)]?(?=[\s,;\"|│])")
_NUMBERS = re.compile(
    r"(?:(?:grid|size|dimensions?|rows?|col(?:umn)?s?|width|height|count|number|of|by|x(?![a-z]))"
    r"|[\d\s,;:=×*|\"()])+",
    re.I,
)
_SPACED_START = re.compile(r"(?<![^\s,;])[^\s,;][\s,;]+[^\s,;](?![^\s,;])")
_BANNER = re.compile(r"W O R D  +(?:S E A R C H|F I N D)(?:  +P U Z Z L E)?", re.I)
_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_FENCE = re.compile(r"\s{0,9}```\w*\n")
_PREAMBLE = re.compile(r'"?sep=.*\n|(?://.*\n){1,99}')
_TOKEN = re.compile(r"\S+")


class Form(Enum):
    BLANK = auto()
    RULE = auto()  # marks only
    NUMBERS = auto()
    SPACED = auto()  # single letters set apart by spaces, tabs, commas or semicolons
    PACKED = auto()  # one run of letters: a row, or a word
    TEXT = auto()


class Cells(NamedTuple):
    """The cells of a spaced line. An empty field is no cell."""

    marks: Sequence[str]
    columns: Sequence[int]  # of the text; or of the table, if the line is delimited
    fields: int  # 0 unless the line is delimited
    aside: str  # words printed to the right of the grid
    labelled: bool


class Line(NamedTuple):
    number: int
    text: str  # stripped
    form: Form
    cells: Cells | None = None
    packed: str = ""


class Block(NamedTuple):
    """The lines that hold a grid. A broken one has a `fault`, which is raised only if the file is read."""

    lines: list[Line]
    rows: list[str]
    fault: InputError | None = None
    doubts: tuple[tuple[int, str], ...] = ()  # line and message


def unwrapped(document: Document) -> Document:
    """Less what terminals, chats and spreadsheets put around a puzzle. Every line keeps its number."""
    text = (
        _COLOUR.sub("", document.text)
        if "\x1b" in document.head + document.text[-HEAD_BYTES:]
        else document.text
    )
    if opening := _FENCE.match(text):
        body, fence, rest = text[opening.end() :].partition("```")
        text = "\n" * opening[0].count("\n") + body if fence and not rest.strip() else text
    if preamble := _PREAMBLE.match(text):
        text = "\n" * preamble[0].count("\n") + text[preamble.end() :]
    return dataclasses.replace(document, text=text)


def lines_of(document: Document) -> list[Line]:
    """Every line but the second of two blank ones."""
    lines: list[Line] = []
    rows = 0
    for number, text in enumerate(document.text.split("\n"), document.first_line):
        line = _classify(number, text)
        if (rows := rows + (line.form is Form.SPACED)) > 2 * limits.GRID_SIDE + 2:  # a grid and its solution
            raise too_large(number)
        if line.form is not Form.BLANK or (lines and lines[-1].form is not Form.BLANK):
            lines.append(line)
    return lines


def _classify(number: int, raw: str) -> Line:
    text = raw.strip()
    if len(text) > 1 and text.isalpha():
        return Line(number, text, Form.PACKED, packed=text)
    if _BLANK.fullmatch(text):
        return Line(number, "", Form.BLANK)
    if cells := _regular_cells(raw, text):
        return Line(number, text, Form.SPACED, cells)
    raw = raw[:_LONGEST_ROW]
    if _BANNER.fullmatch(text):
        return Line(number, " ".join(word.replace(" ", "") for word in re.split("  +", text)), Form.TEXT)
    raw = plain_punctuation(raw)
    cells = _cells(raw)
    packed = found[1] if (found := _PACKED.fullmatch(raw)) else ""
    if not any(map(str.isalnum, text)):
        return Line(number, text, Form.RULE, cells, packed)
    if any(map(str.isdigit, text)) and _NUMBERS.fullmatch(text):
        return Line(number, text, Form.NUMBERS)
    if cells:
        return Line(number, text, Form.SPACED, cells)
    if packed and not bad_cell(number, packed):
        return Line(number, text, Form.PACKED, packed=packed)
    return Line(number, text, Form.TEXT, packed=packed)


def _regular_cells(raw: str, text: str) -> Cells | None:
    """The usual row, read by slicing, because a huge grid has millions of cells."""
    letters, gaps = text[::2], text[1::2]
    if not (gaps and raw.startswith(text) and letters.isalpha() and gaps.count(gaps[0]) == len(letters) - 1):
        return None
    if gaps[0] == " ":
        return Cells(letters, range(0, len(text), 2), 0, "", False)
    fields = raw.count(gaps[0]) + 1
    return (
        Cells(letters, range(len(letters)), fields, "", False)
        if gaps[0] in ",;\t" and text[-1].isalpha()
        else None
    )


def _cells(raw: str) -> Cells | None:
    """The cells, if nearly all of the line is single characters. A few bad ones make a broken row."""
    label = _ROW_LABEL.match(raw)
    text = _FRAME.sub(" ", " " * label.end() + raw[label.end() :] if label else raw)
    if not _SPACED_START.search(text) and len(text.strip(" \t,;")) != 1:
        return None
    tokens, fields = _tokens(text)
    marks, columns = [mark for _, mark in tokens], [column for column, _ in tokens]
    count = _cells_before_aside(marks, columns, 1 if fields else 2)
    aside = ""
    if count < len(marks):
        aside = ", ".join(marks[count:]) if fields else text.expandtabs()[columns[count] :].strip()
    marks, columns = marks[:count], columns[:count]
    good = sum(len(mark) == 1 and (is_letter(mark) or mark in HOLE_MARKS) for mark in marks)
    if good < count and (good < 0.6 * count or is_comment(raw.strip()) or len(marks[0]) > 3):
        return None
    return Cells(marks, columns, fields, aside, bool(label)) if good else None


def _tokens(text: str) -> tuple[list[tuple[int, str]], int]:
    """Each token with its column, and the number of fields."""
    for delimiter in ",;\t":
        if delimiter in text:
            fields = [field.strip() for field in text.split(delimiter)]
            filled = [(column, field) for column, field in enumerate(fields) if field]
            if filled and not _SPACED_START.match(filled[0][1]):
                return filled, len(fields)
            # A spaced row, in the first column of a spreadsheet or indented by a tab.
            text = text.rstrip(" \t,;")
    return [(found.start(), found[0]) for found in _TOKEN.finditer(text.expandtabs())], 0


def _cells_before_aside(marks: list[str], columns: list[int], pitch: int) -> int:
    for at, mark in enumerate(marks):
        if len(mark) > 1:
            if at > 3 and marks[at - 1] in "-*•□" and columns[at - 1] - columns[at - 2] > pitch:
                at -= 1  # a bullet
            if at >= 3 and columns[at] - columns[at - 1] > max(pitch, columns[at - 1] - columns[at - 2]):
                return at
            break
    return len(marks)
