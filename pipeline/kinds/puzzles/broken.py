"""Rows of a packed grid that lost, gained or garbled a letter, and so could pass for a word or a title."""

import re
from itertools import takewhile

from pipeline import limits
from pipeline.errors import InputError
from pipeline.kinds.puzzles.evidence import Occurs, evidence_of, is_unspeakable
from pipeline.kinds.puzzles.looks import Block, Form, Line
from pipeline.kinds.puzzles.rows import GRID_LINES_ADVICE, first_fault, with_holes

_NO_ROW = re.compile(r"[:,;\t]|  |^[#/]+ |^[-*•] | \w+ |\d[.)] ")


def with_broken_rows(block: Block, above: list[Line], below: list[Line], heights: list[int]) -> Block:
    """The block as it is, or with broken rows and a fault. Its neighbours come from the grid outwards."""
    occurs = evidence_of(block.rows)
    is_whole = len(block.rows) in (len(block.rows[0]), *heights)
    before = _broken_rows(_touching(above), block.rows, occurs, is_whole, may_be_title=True)
    after = _broken_rows(_touching(below), block.rows, occurs, is_whole, may_be_title=False)
    lines = [*reversed(before), *block.lines, *after]
    texts = list(map(_text, lines))
    rows = [with_holes(text[: limits.GRID_SIDE]) for text in texts]
    return Block(lines, rows, _fault(lines, texts)) if before or after else block


def _text(line: Line) -> str:
    return line.packed or line.text


def _touching(outwards: list[Line]) -> list[Line]:
    def may_be_row(line: Line) -> bool:
        return line.form in (Form.PACKED, Form.TEXT) and not _NO_ROW.search(_text(line))

    return list(takewhile(may_be_row, outwards[: limits.GRID_SIDE]))


def _broken_rows(
    side: list[Line], rows: list[str], occurs: Occurs, is_whole: bool, *, may_be_title: bool
) -> list[Line]:
    width = len(rows[0])
    texts = [_text(line) for line in side]
    suspects = list(
        takewhile(lambda text: _is_like(text, rows[0]) and not (len(text) > 2 and occurs(text)), texts[:20])
    )
    if not suspects:
        return []
    # The grid goes on beyond the odd line.
    resumes = [at for at, text in enumerate(suspects[:3]) if len(text) == width]
    if resumes and resumes[-1] and (not is_whole or is_unspeakable(suspects[resumes[-1]])):
        more = sum(1 for _ in takewhile(lambda text: len(text) == width, texts[resumes[-1] :]))
        return side[: resumes[-1] + more]
    first = suspects[0]
    is_near = abs(len(first) - width) <= 2
    if (
        is_near
        and width > 5
        and (is_unspeakable(first) or not first.replace(" ", "").isalpha())
        and not is_whole
    ):
        return side[:1]
    if is_whole or " " in first:
        return []
    if is_near and len(rows) + 1 == width:
        return side[:1]  # the row that a square grid lacks
    if any(map(occurs, texts[:20])):
        return []  # a word that the grid lacks, at the near end of the list
    return side[:1] if is_near or not may_be_title else []


def _is_like(text: str, row: str) -> bool:
    has_same_case = (text.isupper(), text.islower()) == (row.isupper(), row.islower())
    return has_same_case and abs(len(text) - len(row)) <= max(2, 0.6 * len(row))


def _fault(lines: list[Line], texts: list[str]) -> InputError | None:
    fault = first_fault([line.number for line in lines], texts)
    if not fault:
        return None
    return InputError(
        fault.problem.line, fault.problem.code, f"{fault} (if this is no row, {GRID_LINES_ADVICE})"
    )
