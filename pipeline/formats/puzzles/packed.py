"""Grids with nothing between their letters.

A packed row looks just like a word of the list, so the grid is told from the list by evidence: words
can be found in a grid, and rows cannot.
"""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from pipeline import limits
from pipeline.errors import InputError
from pipeline.formats.puzzles.lines import SETTLE, Block, Form, Line, bad_cell, with_holes, wrong_length
from pipeline.formats.puzzles.spaced import ragged, too_large
from pipeline.text import is_comment
from pipeline.wordsearch.grid import HOLE, Grid, unaccented, upper, word_of
from pipeline.wordsearch.scan import Scanner

_VOWELS = "AEIOUYАЕИІОУЫЭЮЯЄΑΕΗΙΟΥΩ"
_UNSPEAKABLE = re.compile(f"[^{_VOWELS}]{{4}}|[{_VOWELS}]{{4}}|^[^{_VOWELS}]+$")
_LONGEST_WORD = 40
_SAMPLE = 100
_CANDIDATES = 6


class _Run(NamedTuple):
    """Lines of one length, as a slice of the file's lines."""

    start: int
    stop: int


def is_gibberish(rows: list[str]) -> bool:
    """Whether rows look like random letters, and unlike a list of words."""
    sample = [upper(row[:_LONGEST_WORD]) for row in rows[:_SAMPLE]]
    if len(sample) > 4 and sample == sorted(sample):
        return False
    plain = (row if row.isascii() else "".join(map(unaccented, row)) for row in sample)
    return sum(bool(_UNSPEAKABLE.search(row)) for row in plain) > max(1, 0.3 * len(sample))


def packed_block(lines: list[Line], words: list[str], heights: list[int]) -> Block | None:
    """The likeliest grid. `words` are some that may be in it, and `heights` the sizes that the file gives."""
    runs = sorted(_runs(lines), key=lambda run: -(run.stop - run.start) * len(lines[run.start].packed))
    if not runs:
        return None
    ranked = sorted(
        ((_merit(lines, run, words, heights), run) for run in runs[:_CANDIDATES]),
        key=lambda pair: pair[0],
        reverse=True,
    )
    merit, run = ranked[0]
    if run.stop - run.start > limits.GRID_SIDE or len(lines[run.start].packed) > limits.GRID_SIDE:
        return _block(lines, _Run(run.start, run.start + 1))._replace(
            fault=too_large(lines[run.start].number)
        )
    run = _without_words(lines, _across_gaps(lines, run), heights)
    block = _with_broken_rows(lines, run, words)
    rivals = [other for rival, other in ranked[1:] if rival[:-1] == merit[:-1] and other.start >= run.stop]
    if rivals or _may_end_in_a_word(lines, run, heights):
        span = f"{block.lines[0].number}-{block.lines[-1].number}"
        doubt = f"words and rows look alike here; took lines {span} for the grid, but {SETTLE}"
        return block._replace(doubts=((block.lines[0].number, doubt),))
    return block


def _is_row(line: Line) -> bool:
    return line.form is Form.PACKED or (line.form is Form.RULE and set(line.packed) == {HOLE})


def _runs(lines: list[Line]) -> list[_Run]:
    runs, start = [], 0
    for width, group in groupby(len(line.packed) if _is_row(line) else 0 for line in lines):
        stop = start + sum(1 for _ in group)
        if width and any(line.form is Form.PACKED for line in lines[start:stop]):
            runs.append(_Run(start, stop))
        start = stop
    tall = [run for run in runs if run.stop - run.start > 1]
    return tall + [
        run for run in runs[:1] if run not in tall
    ]  # the first may be a whole grid, or a broken one


def _rows(lines: list[Line], run: _Run) -> list[str]:
    return [with_holes(line.packed) for line in lines[run.start : run.stop] if line.packed]


def _block(lines: list[Line], run: _Run) -> Block:
    return Block([line for line in lines[run.start : run.stop] if line.packed], _rows(lines, run))


def _scanner(rows: list[str]) -> Scanner:
    return Scanner(Grid(tuple(upper(row[: limits.GRID_SIDE]) for row in rows[: limits.GRID_SIDE])))


def _merit(lines: list[Line], run: _Run, words: list[str], heights: list[int]) -> tuple[int, ...]:
    rows = _rows(lines, run)
    own = Counter(map(upper, rows))
    scanner = _scanner(rows)
    found = sum(word in scanner for word in Counter(words) - own if len(word) > 2)
    random, tall = is_gibberish(rows), len(rows) > 1
    return len(rows) > 2 and random, tall, found, len(rows) in heights, random, len(rows) * len(rows[0])


def _across_gaps(lines: list[Line], run: _Run) -> _Run:
    """Join the parts of a grid that blank lines divide."""
    width = len(lines[run.start].packed)
    if width < 5:
        return run
    paragraphs, at = [], 0
    for blank, group in groupby(lines, lambda line: line.form is Form.BLANK):
        paragraph = _Run(at, at := at + sum(1 for _ in group))
        if not blank:
            paragraphs.append(paragraph)
    scanner = _scanner(_rows(lines, run))

    def is_part(part: _Run) -> bool:
        rows = _rows(lines, part)
        if not all(_is_row(line) and len(line.packed) == width for line in lines[part.start : part.stop]):
            return False
        return not any(upper(row) in scanner for row in rows[:_SAMPLE]) and (
            width > 11 or is_gibberish(rows * 2)
        )

    start, stop = run
    for part in paragraphs:
        stop = part.stop if part.start == stop + 1 and is_part(part) else stop
    for part in reversed(paragraphs):
        start = part.start if part.stop == start - 1 and is_part(part) else start
    return _Run(start, stop)


def _without_words(lines: list[Line], run: _Run, heights: list[int]) -> _Run:
    """Give back to the list, or to the title, neighbours that only happen to be as long as a row."""
    start, stop = run
    width = len(lines[start].packed)
    if width > _LONGEST_WORD or (
        stop - start in heights and heights.count(stop - start) > (stop - start == width)
    ):
        return run
    for _ in range(_SAMPLE):
        if stop - start <= 2:
            break
        tall = stop - start > width
        if (tall or _touches_word(lines, stop)) and _is_word(
            lines[stop - 1], _rows(lines, _Run(start, stop - 1))
        ):
            stop -= 1
        elif (
            (tall or _touches_word(lines, start - 1))
            and _is_word(lines[start], _rows(lines, _Run(start + 1, stop)))
        ) or (lines[start].packed.istitle() and _one_case(_rows(lines, _Run(start + 1, stop)))):
            start += 1
        else:
            break
    return _cut_to_height(lines, _Run(start, stop), heights)


def _cut_to_height(lines: list[Line], run: _Run, heights: list[int]) -> _Run:
    """With the height given, surplus rows on the side of the list are words that the grid lacks."""
    start, stop = run
    before, after = _touches_word(lines, start - 1), _touches_word(lines, stop)
    fitting = [height for height in heights if 0 < stop - start - height <= 3]
    if stop - start in heights or not fitting or before == after:
        return run
    return _Run(stop - fitting[0], stop) if before else _Run(start, start + fitting[0])


def _one_case(rows: list[str]) -> bool:
    return "".join(rows).isupper() or "".join(rows).islower()


def _is_word(line: Line, rows: list[str]) -> bool:
    return bool(rows) and len(line.packed) > 2 and upper(line.packed) in _scanner(rows)


def _touches_word(lines: list[Line], at: int) -> bool:
    return 0 <= at < len(lines) and lines[at].form is Form.PACKED


def _may_end_in_a_word(lines: list[Line], run: _Run, heights: list[int]) -> bool:
    """A grid that is a little taller than wide, with the list right against it."""
    surplus = run.stop - run.start - len(lines[run.start].packed)
    touching = _touches_word(lines, run.start - 1) or _touches_word(lines, run.stop)
    return 0 < surplus <= 2 and touching and run.stop - run.start not in heights


def _with_broken_rows(lines: list[Line], run: _Run, words: list[str]) -> Block:
    """Lines against the grid that are neither words in it nor a title are rows that went wrong."""
    rows = _rows(lines, run)
    scanner = _scanner(rows)
    above = _broken_rows(lines[run.start - 1 :: -1] if run.start else [], rows, scanner, words, is_above=True)
    below = _broken_rows(lines[run.stop :], rows, scanner, words, is_above=False)
    block = _block(lines, run)
    if not above and not below:
        return block
    whole = [*reversed(above), *block.lines, *below]
    texts = [line.packed or line.text for line in whole]
    return Block(whole, [with_holes(text[: limits.GRID_SIDE]) for text in texts], _fault(whole, texts))


def _broken_rows(
    outwards: list[Line], rows: list[str], scanner: Scanner, words: list[str], *, is_above: bool
) -> list[Line]:
    width, suspects = len(rows[0]), []
    for line in outwards[:_SAMPLE]:
        text = line.packed or line.text
        if line.form not in (Form.PACKED, Form.TEXT) or is_comment(text) or re.search("[:,;]", text):
            break
        if word_of(text) in scanner or abs(len(text) - width) > max(2, width * 0.6):
            break
        suspects.append(line)
    if not suspects:
        return []
    texts = [line.packed or line.text for line in suspects]
    beyond = outwards[len(suspects) : len(suspects) + 1]
    joins_list = any(word_of(line.text) in scanner for line in beyond if line.form is not Form.BLANK)
    if sum(len(text) == width for text in texts[1:]) > (len(texts) - 1) / 2 and not joins_list:
        return suspects  # the grid goes on beyond them
    first, near = texts[0], abs(len(texts[0]) - width) <= 1
    same_case = first.isupper() == rows[0].isupper() and first.islower() == rows[0].islower()
    if not same_case or (" " in first and not is_gibberish([first.replace(" ", "")] * 2)):
        return []
    if len(rows) + 1 == width and near:
        return suspects[:1]  # the row that a square grid lacks
    if joins_list or len(rows) == width or (is_above and len(texts) == 1 and not near):
        return []
    elsewhere = set(words) - set(map(word_of, texts)) - set(map(upper, rows))
    return suspects if near or not any(word in scanner for word in elsewhere) or not is_above else []


def _fault(lines: list[Line], texts: list[str]) -> InputError:
    for line, text in zip(lines, texts, strict=True):
        if fault := bad_cell(line.number, text):
            return fault
    fault = ragged([line.number for line in lines], texts) or wrong_length(lines[0].number, 1, 0, 0)
    return InputError(fault.problem.line, fault.problem.code, f"{fault} (if this is a word, {SETTLE})")
