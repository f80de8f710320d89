"""Boards in which an empty square may be left blank: ruled with bars, or framed as engines print them."""

import re
import unicodedata
from collections import Counter
from statistics import median_low
from typing import NamedTuple

from lexmill.kinds.positions.squares import EMPTY, Row, are_labels, is_empty
from lexmill.support.text import plain_punctuation, without_colours

Lines = list[tuple[int, str]]

_BAR = re.compile("[|│┃║]")
_FRAMED_ROW = re.compile(r" *(\d{1,2}) ?\|([^|]{5,})\|(.*)")
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")
_RULE = re.compile(r"[\s|+]*+(?:[-=_:\u2500-\u257f]{2,}+[\s|+]*+)++")
_SHORT_RULE = re.compile(r"[\s|]*+(?::?-:?[\s|]*+)++")  # Markdown takes one dash; so does an empty square
_PREMIUM = re.compile(r"""[-="'~^]|[DTQ][LW]S?|[234]X?[LW]S?|[LW][234]""", re.I)
_CENTRE = frozenset("*★☆")
_TO_MOVE = re.compile(r"(?:->|[>➤]) +\S.{0,99}? {2,}([^\s\d]+) +-?\d+ *$")
_FEWEST_ROWS = 3


class Drawing(NamedTuple):
    rows: list[Row]
    labels: list[str]  # of the rows, if they have any
    premiums: list[tuple[int, int]]  # the squares marked as such
    around: Lines  # all other lines, but for rules and the labels of the columns
    rack: tuple[int, str] | None = None  # from the side of an engine's print, with its line
    shows_blanks: bool = False  # in lower case


def find_drawing(text: str) -> Drawing | None:
    """None also if every empty square has a plain mark, since bars then count for nothing."""
    if len(_BAR.findall(text)) < 10:
        return None
    plain = _BAR.sub("|", without_colours(plain_punctuation(text)))
    lines = [(number, line) for number, line in enumerate(plain.split("\n"), 1) if line.strip()]
    return _framed(lines) or _ruled(lines)


def _framed(lines: Lines) -> Drawing | None:
    """Each square has as many characters. Text at the side may have bars too, but no row of them."""
    found = {number: row for number, line in lines if (row := _FRAMED_ROW.fullmatch(line))}
    if len(found) < _FEWEST_ROWS or _marks_every_square([row[2] for row in found.values()]):
        return None
    height = max(int(row[1]) for row in found.values()) or 1
    each = max(1, round(median_low(len(row[2]) for row in found.values()) / height))
    rows = [Row(number, _cut(row[2], each, height)) for number, row in found.items()]
    above = [(number, line) for number, line in lines if number < rows[0].line]
    racks = [(number, marked[1]) for number, line in above[-2:] if (marked := _TO_MOVE.search(line))]
    drawing = _drawing(rows, [row[1] for row in found.values()], lines, dash_is_premium=True)
    return drawing._replace(rack=racks[0] if racks else None, shows_blanks=bool(drawing.premiums or racks))


def _marks_every_square(rows: list[str]) -> bool:
    usual, count = Counter(len("".join(row.split())) for row in rows).most_common(1)[0]
    return usual > 2 and count > 0.6 * len(rows) and not any(re.search("['=]", row) for row in rows)


def _cut(row: str, each: int, height: int) -> list[str]:
    """A tile in brackets takes the place of one character."""
    parts = re.findall(r"\[[^\[\]]{1,8}\]|.", row)
    if _FULL_WIDTH.search(row):
        parts = [unicodedata.normalize("NFKC", part) if _FULL_WIDTH.match(part) else part for part in parts]
    cells = ["".join(parts[at : at + each]).strip() for at in range(0, len(parts), each)]
    is_margin = len(parts) % each and not cells[-1] and len(cells) > height
    return cells[:-1] if is_margin else cells


def _ruled(lines: Lines) -> Drawing | None:
    ruled = [(number, line) for number, line in lines if line.count("|") > 3]
    is_markdown = len(ruled) > 1 and _is_below_heading(ruled[1][1], ruled[2:])
    rows = [
        Row(number, [cell.strip().strip("`").replace("**", "") for cell in _single_borders(line).split("|")])
        for index, (number, line) in enumerate(ruled)
        if not (_RULE.fullmatch(line) or (is_markdown and index == 1))
    ]
    rows = [row for row in rows if not are_labels(row.cells[1:-1]) and not are_labels(row.cells)]
    if len(rows) < _FEWEST_ROWS or any(" " in cell for row in rows for cell in row.cells[1:-1]):
        return None
    rows, labels = _inside_borders(rows)
    if is_markdown and not labels and not any(rows[0].cells) and len(rows) > len(rows[0].cells):
        rows = rows[1:]  # a table must have a heading, if only an empty one
    drawing = _drawing(rows, labels, sorted(set(lines) - set(ruled)), dash_is_premium=False)
    has_blank_cell = not all(cell for row in rows for cell in row.cells)
    return drawing if is_markdown or has_blank_cell or drawing.premiums else None


def _is_below_heading(line: str, later: Lines) -> bool:
    """Whether it is the one rule of a Markdown table."""
    if _RULE.fullmatch(line):
        return not any(_RULE.fullmatch(text) for _, text in later[:-1])
    return bool(_SHORT_RULE.fullmatch(line)) and any(re.search(r"\| *\|", text) for _, text in later)


def _single_borders(line: str) -> str:
    """Where cells are padded, `||` is a double line, and no empty cell."""
    return line.replace("||", "|") if "|  " in line else line


def _inside_borders(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows without labels, and without what lies outside their borders if they have any."""
    labelled = [row for row in rows if row.cells[0] or row.cells[1]]
    for column in (0, 1):
        labels = [row.cells[column].rstrip(".:)") for row in labelled]
        if len(labelled) >= len(rows) - 1 and are_labels(labels) and all(labels):
            first, missing = column + 1, len(labelled) - (len(rows[-1].cells) - column - 2)
            last = None if missing == 1 and not column else -1
            inside = [Row(row.line, row.cells[first:last]) for row in labelled]
            if [row.cells[-1:] for row in inside] == [[label] for label in labels]:
                inside = [Row(row.line, row.cells[:-1]) for row in inside]
            return inside, labels
    has_borders = not any(row.cells[0] for row in rows) and len(rows) != len(rows[-1].cells)
    return [Row(row.line, row.cells[1:-1]) for row in rows] if has_borders else rows, []


def _drawing(rows: list[Row], labels: list[str], lines: Lines, dash_is_premium: bool) -> Drawing:
    marked = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row.cells)}
    marked = {square: cell for square, cell in marked.items() if _PREMIUM.fullmatch(cell)}
    has_others = set(marked.values()) - {"-"}
    premiums = [square for square, cell in marked.items() if cell != "-" or (dash_is_premium and has_others)]
    drawn = {row.line for row in rows}
    around = [
        (number, line)
        for number, line in lines
        if number not in drawn and not _RULE.match(line) and not are_labels(line.split()[: len(rows)])
    ]
    return Drawing([Row(row.line, list(map(_square, row.cells))) for row in rows], labels, premiums, around)


def _square(cell: str) -> str:
    return EMPTY if is_empty(cell) or cell in _CENTRE or _PREMIUM.fullmatch(cell) else cell
