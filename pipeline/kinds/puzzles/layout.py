"""Which lines of a text file are the grid, which the words, and which the title."""

import re
from itertools import pairwise
from typing import NamedTuple

from pipeline import limits
from pipeline.errors import InputError
from pipeline.kinds.puzzles import entries
from pipeline.kinds.puzzles.counts import numbers_in
from pipeline.kinds.puzzles.entries import Item, Paragraph, Section
from pipeline.kinds.puzzles.evidence import Occurs, evidence_of, is_gibberish
from pipeline.kinds.puzzles.looks import Block, Form, Line, lines_of
from pipeline.kinds.puzzles.packed import packed_block
from pipeline.kinds.puzzles.rows import (
    GRID_LINES_ADVICE,
    bad_cell,
    first_fault,
    is_solution,
    too_large,
    with_holes,
)
from pipeline.kinds.puzzles.spaced import block_of, spaced_blocks
from pipeline.text import Document
from pipeline.wordsearch.grid import word_of

MOST_LINES = 2 * (limits.PUZZLE_WORDS + 2 * limits.GRID_SIDE)
_SAMPLE = 200


class Layout(NamedTuple):
    block: Block
    items: list[Item]  # not yet divided at single spaces
    title: str | None
    heading: str  # of the list
    above: list[Line]
    below: list[Line]
    remarks: list[Line]
    occurs: Occurs


def survey(document: Document, grid_lines: range | None = None) -> Layout:
    """The likeliest reading. A grid that is found but broken has a fault; no grid at all is an error."""
    if document.text.count("\n") > MOST_LINES:
        raise InputError(None, "too-large", f"more than {MOST_LINES:,} lines; too many for a word search")
    lines = _single_spaced(lines_of(document))
    block, ignored = (_named_block(lines, grid_lines), []) if grid_lines else _find_block(lines)
    if max(len(block.rows), *map(len, block.rows)) > limits.GRID_SIDE:
        block = Block(block.lines, [block.rows[0][: limits.GRID_SIDE]], too_large(block.lines[0].number))
    lines = _without(ignored, lines)
    above = [line for line in lines if line.number < block.lines[0].number]
    below = [line for line in lines if line.number > block.lines[-1].number]
    asides = [
        Line(line.number, line.cells.aside, Form.TEXT)
        for line in block.lines
        if line.cells and line.cells.aside
    ]
    occurs = evidence_of(block.rows)
    before, after = entries.read_section(above, occurs), entries.read_section(asides + below, occurs)
    items, titles = _list_and_titles(before, after, occurs)
    remarks = before.remarks + after.remarks
    title = next(filter(None, before.titles[:1] + titles), None)
    return Layout(block, items, title, after.heading or before.heading, above, below, remarks, occurs)


def _without(copies: list[Block], lines: list[Line]) -> list[Line]:
    """The lines less copies of the grid, and less a lone word that heads one."""
    if not copies:
        return lines
    skipped = {line.number for copy in copies for line in copy.lines}
    for line, following in pairwise(line for line in lines if line.form is not Form.BLANK):
        if following.number in skipped and line.form is Form.PACKED and _is_key_heading(line):
            skipped.add(line.number)
    return [line for line in lines if line.number not in skipped]


def _single_spaced(lines: list[Line]) -> list[Line]:
    """A blank line after every line says nothing about where a part ends."""
    if len(lines) > 5 and all(Form.BLANK in (one.form, other.form) for one, other in pairwise(lines)):
        return [line for line in lines if line.form is not Form.BLANK]
    return lines


def _find_block(lines: list[Line]) -> tuple[Block, list[Block]]:
    """The grid, and any copies of it that show the answers."""
    blocks = spaced_blocks(lines)
    tall = [block for block in blocks if len(block.rows) > 1 and max(map(len, block.rows)) > 1]
    if not tall:
        heights = [number for _, numbers in numbers_in(lines) for number in numbers if number > 1]
        packed = packed_block(_before_answers(lines), _sample_words(lines), heights[:3])
        single = max(blocks, key=_area, default=None)
        if packed and (len(packed.rows) > 1 or not single or _area(single) < 3):
            return _only_packed_grid(packed, lines)
        if single and _area(single) > 1:
            return single, []
        raise InputError(None, "no-grid", "there is no grid; expected rows of letters, all of one length")
    largest = max(map(_area, tall))
    first, *others = [block for block in tall if _area(block) * 4 > largest]
    for other in others:
        between = [line for line in lines if first.lines[-1].number < line.number < other.lines[0].number]
        if not is_solution(other.rows, first.rows) and not any(map(_is_key_heading, between)):
            return first._replace(fault=first.fault or _second_grid(other.lines[0])), others
    return first._replace(fault=first.fault or _unspaced_row(first, lines)), others


def _area(block: Block) -> int:
    return sum(map(len, block.rows))


def _is_key_heading(line: Line) -> bool:
    return entries.heads(entries.KEY_HEADING, line)


def _before_answers(lines: list[Line]) -> list[Line]:
    for at, line in enumerate(lines):
        if at > 2 and re.search(r":|\w \w", line.text) and _is_key_heading(line):
            return lines[:at]
    return lines


def _sample_words(lines: list[Line]) -> list[str]:
    """Some words from both ends of the file."""
    ends = lines if len(lines) <= 2 * _SAMPLE else lines[:_SAMPLE] + lines[-_SAMPLE:]
    tokens = (token for line in ends for token in re.split(r"[\s,;:]+", line.text[:2000])[:_SAMPLE])
    return [word_of(token) for token in tokens if 1 < len(token) <= 40][: 2 * _SAMPLE]


def _only_packed_grid(block: Block, lines: list[Line]) -> tuple[Block, list[Block]]:
    """Rows of a second grid must not pass for words."""
    width, taken = len(block.rows[0]), {line.number for line in block.lines}
    others = [
        line for line in _before_answers(lines) if len(line.packed) == width and line.number not in taken
    ]
    rows = [with_holes(line.packed) for line in others]
    if is_solution(rows, block.rows):
        return block, [Block(others, rows)]
    occurs = evidence_of(block.rows)
    if len(rows) > 2 and width > 3 and is_gibberish(rows) and not any(map(occurs, rows[:20])):
        second = max(others[0], block.lines[0], key=lambda line: line.number)
        return block._replace(fault=block.fault or _second_grid(second)), []
    return block, []


def _second_grid(line: Line) -> InputError:
    return InputError(
        line.number, "second-grid", f"a second grid starts here; expected one, or else {GRID_LINES_ADVICE}"
    )


def _unspaced_row(block: Block, lines: list[Line]) -> InputError | None:
    """A line against a spaced grid with a row's worth of letters, mostly single, is a row that went wrong."""
    width = len(block.rows[0])
    for line in lines:
        if line.number in (block.lines[0].number - 1, block.lines[-1].number + 1) and line.form is Form.TEXT:
            tokens = re.split(r"[\s,;]+", line.text)
            if sum(len(token) == 1 for token in tokens) >= max(2, width / 3) and ":" not in line.text:
                return bad_cell(line.number, tokens)
    return None


def _named_block(lines: list[Line], numbers: range) -> Block:
    chosen = [line for line in lines if line.number in numbers and line.form is not Form.BLANK]
    if not chosen:
        raise InputError(None, "no-grid", f"there is no grid on lines {numbers[0]}-{numbers[-1]}")
    if all(line.cells for line in chosen):
        return block_of([(line, line.cells) for line in chosen if line.cells])
    rows = [line.packed or "".join(line.text.split()) for line in chosen]
    fault = first_fault([line.number for line in chosen], rows)
    return Block(chosen, list(map(with_holes, rows)), fault)


def _list_and_titles(before: Section, after: Section, occurs: Occurs) -> tuple[list[Item], list[str]]:
    """Text above a grid is its title, unless a heading or the grid itself shows that it is words."""
    headed = bool(before.heading or after.heading)

    def is_list(paragraph: Paragraph, is_above: bool) -> bool:
        if paragraph.headed:
            return True
        texts = [item.text for item in paragraph.items[:_SAMPLE]]
        found = sum(occurs(text) or _has_words(text, occurs) for text in texts)
        if not is_above:
            return not after.heading or found > 0
        if headed or after.items:
            return found > max(1, len(texts) / 2)
        return found > 0 or len(texts) > 1

    items, titles = [], []
    for section, is_above in ((before, True), (after, False)):
        for paragraph in section.paragraphs:
            if is_list(paragraph, is_above):
                captions = _captions(paragraph, occurs) if is_above else []
                titles += [caption.text for caption in captions]
                items += paragraph.items[len(captions) :]
            elif is_above and len(paragraph.lines) <= 2:
                titles.append(entries.bare(paragraph.lines[0].text))
            else:
                section.remarks.extend(paragraph.lines)
    return items, titles


def _captions(paragraph: Paragraph, occurs: Occurs) -> list[Item]:
    """Lone items that the grid lacks, right above a list that is all on one line."""
    above = [item for item in paragraph.items[:4] if item.line != paragraph.items[-1].line]
    is_one_a_line = len(above) == len(paragraph.lines) - 1 <= 2
    if paragraph.headed or not is_one_a_line or len(paragraph.items) - len(above) < 3:
        return []
    return [] if any(occurs(item.text) for item in above) else above


def _has_words(text: str, occurs: Occurs) -> bool:
    words = text.split()[:20]
    return len(words) > 1 and sum(len(word) > 2 and occurs(word) for word in words) > len(words) / 2
