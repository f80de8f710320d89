"""Telling a word search, even a broken one, from all the other text in an archive."""

import re

from pipeline import limits
from pipeline.errors import InputError
from pipeline.kinds.puzzles import from_json
from pipeline.kinds.puzzles.counts import numbers_in
from pipeline.kinds.puzzles.evidence import is_gibberish, is_unspeakable
from pipeline.kinds.puzzles.layout import Layout, survey
from pipeline.kinds.puzzles.looks import Form, unwrapped
from pipeline.text import Document
from pipeline.wordsearch.grid import HOLE, word_of

_WINDOW = 1 << 16
_SMALL = 1 << 14
_SPACED_ROWS = re.compile(
    r"(?:^[\W\d]{0,12}?(?:[^\W\d_][ \t,;\"'|│]{1,8}){3}.*+\n{1,2}){2}|[^\W\d_](?:[ \t,;][^\W\d_]){50}", re.M
)
_HUGE_ROW = re.compile(r"^(?:[^\W\d_]{1000}|(?:[^\W\d_][ \t,;]){1000})", re.M)
_PROSE_OR_CODE = re.compile(r"^[^#\n]{0,99}? (?:the|is|of|to|for) [a-z]+ [a-z]|[{}]$|\);$", re.M)
_PACKED_ROW = re.compile(r"^[ \t\"]{0,9}([^\W\d_]{6,})[ \t\",;]{0,99}$", re.M)
_TWO_ROWS = re.compile(
    r"(?:^[^\w\n]{0,99}+(?:\d{1,4}[^\w\n]++)?[^\W\d_]"  # the first letter of a row...
    r"(?:(?:[^\W\d_]|[.#*_-])*+[^\w\n]*+|\w?[^\w\n]++\w\b.*+)"  # ...then a packed rest, or a spaced one
    r"\n(?:[^\w\n]*+\n){0,3}){2}|^\W{0,9}contains:",
    re.M | re.I,
)
_CODE = re.compile(r"\w *[{}]$|\w\(.*\);?$|^<\w|^\w+ = [\[(\"'{]")
_OWN_HEADINGS = re.compile(r"contains|.*\bfind\b.*|word ?bank", re.I)
_DNA = set("ACGTUN")
_SAMPLE = 50


def is_puzzle(document: Document) -> bool:
    document = unwrapped(document)
    if from_json.is_json(document):
        return from_json.is_json_puzzle(document)
    if len(_PROSE_OR_CODE.findall(document.head)) > 12 or not _may_hold_grid(document.text):
        return False
    try:
        layout = survey(document)
    except InputError as error:
        return error.problem.code == "too-large" and _is_huge_grid(document)
    return not _is_about_something_else(layout) and _is_convincing(layout)


def _may_hold_grid(text: str) -> bool:
    """A glance at both ends. A long file is read whole only if it has plain signs of a grid."""
    if len(text) <= _SMALL:
        return bool(_TWO_ROWS.search(text + "\n"))
    for window in (text[:_WINDOW], text[-_WINDOW:]):
        if _SPACED_ROWS.search(window):
            return True
        rows = _PACKED_ROW.findall(window)
        if len(rows) > limits.GRID_SIDE and len(set(map(len, rows))) == 1:
            continue  # a list of codes
        for start in range(0, len(rows) - 5, 3):
            some = rows[start : start + 6]
            is_block = len(set(map(len, some))) == 1 and len({row[0] for row in some}) > 2
            if is_block and sum(map(is_unspeakable, some)) > 4 and not set("".join(some).upper()) <= _DNA:
                return True
    return False


def _is_huge_grid(document: Document) -> bool:
    """Rows of a thousand random letters are nothing else."""
    row = _HUGE_ROW.search(document.text[:_WINDOW])
    return bool(row and len(set(row[0])) > 10)


def _is_about_something_else(layout: Layout) -> bool:
    """Prose, code or data that happens to quote a grid."""
    rows = layout.block.rows[:_SAMPLE]
    if sum(bool(re.search(r"\d", row)) for row in rows) > max(2, len(rows) / 4):
        return True  # such as Base64
    around = layout.above[-_SAMPLE:] + layout.below[:_SAMPLE]
    code = [line for line in around if line.form is Form.TEXT and _CODE.search(line.text[:200])]
    is_code = len(code) > bool(layout.heading)
    return is_code or any(line.text.startswith("```") for line in around) or len(layout.remarks) > 5


def _is_convincing(layout: Layout) -> bool:
    block, rows = layout.block, layout.block.rows
    width, height = max(map(len, rows)), len(rows)
    letters = set("".join(word_of(row[:200]) for row in rows[:200])) - {HOLE}
    texts = [text for item in layout.items[:_SAMPLE] for text in _readings(item.text, layout)][:_SAMPLE]
    found = [text for text in texts if len(text) > 2 and layout.occurs(text)]
    is_spaced = any(line.cells for line in block.lines)
    is_random = width > 3 and height > 2 and is_gibberish(rows)
    if height < 2 or width < 2:
        return layout.heading.lower() == "contains" and bool(found)
    if _is_counted(layout) or (layout.heading and _heading_vouches(layout, is_spaced or is_random)):
        return True
    if 2 * len(found) >= max(len(texts), 1) and (is_spaced or is_random or _has_hidden_words(found, rows)):
        return True
    # No list speaks for the grid, so it has to look the part.
    squarish = min(width, height) > 3 and max(width, height) <= 3 * min(width, height)
    varied = len(letters) >= min(10, width * height // 3) and not letters <= _DNA
    is_big = min(width, height) > 4 and len(layout.items) <= 3 * (width + height)
    quiet = len(layout.remarks) <= 2 and (is_spaced or not texts or bool(found) or is_big)
    if block.fault and block.fault.problem.code == "too-large":
        return varied and width >= 1000
    is_sparse = sum(row.count(HOLE) for row in rows) > 0.7 * width * height  # a board, or a solution
    return squarish and not is_sparse and varied and quiet and (is_spaced or is_random)


def _readings(text: str, layout: Layout) -> list[str]:
    return [text] if layout.occurs(text) else text.split()[:_SAMPLE]


def _is_counted(layout: Layout) -> bool:
    """Numbers above the grid give its height, and a list follows or the width is given too."""
    above = [number for _, numbers in numbers_in(layout.above) for number in numbers]
    below = [number for _, numbers in numbers_in(layout.below) for number in numbers]
    rows = layout.block.rows
    if not 1 <= len(above) <= 3 or len(below) > 1 or not layout.items:
        return False
    has_size = len(rows) in above or len(rows[0]) in above
    return has_size and (len(layout.items) in below or (len(above) > 1 and len(rows[0]) in above))


def _heading_vouches(layout: Layout, looks_like_grid: bool) -> bool:
    """Under "Words:" and the like, lines of one length may be no more than the rest of the list."""
    follows_grid = any(item.line > layout.block.lines[-1].number for item in layout.items)
    if looks_like_grid and (layout.items or any(line.cells for line in layout.block.lines)):
        return True
    is_prose = bool(layout.remarks) or any(row.isalpha() and row.istitle() for row in layout.block.rows)
    return follows_grid and bool(_OWN_HEADINGS.fullmatch(layout.heading)) and not is_prose


def _has_hidden_words(found: list[str], rows: list[str]) -> bool:
    """In a plain list, one word may well lie inside another; it will hardly run down or backwards."""
    across = "\n".join(map(word_of, rows))
    return (
        len(found) > 1
        and any(word_of(text) not in across for text in found)
        and len(rows) <= 3 * len(rows[0])
    )
