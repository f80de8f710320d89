"""Grids with nothing between their letters.

A packed row looks just like a word of the list, so the grid is told from the list by evidence: words
can be found in a grid, and rows cannot.
"""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from pipeline import limits
from pipeline.kinds.puzzles.broken import with_broken_rows
from pipeline.kinds.puzzles.evidence import is_gibberish, scanner_of
from pipeline.kinds.puzzles.looks import Block, Form, Line
from pipeline.kinds.puzzles.rows import GRID_LINES_ADVICE, is_solution, too_large, with_holes
from pipeline.wordsearch.grid import HOLE, upper

_LONGEST_WORD = 40
_SAMPLE = 100
_CANDIDATES = 6


class _Run(NamedTuple):
    """Lines of one length, as a slice of the file's lines."""

    start: int
    stop: int


class _Merit(NamedTuple):
    """What speaks for a run as the grid, the weightiest first."""

    is_random_block: bool
    is_tall: bool
    words_found: int
    has_given_height: bool
    is_random: bool
    area: int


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
    block = with_broken_rows(_block(lines, run), lines[: run.start][::-1], lines[run.stop :], heights)
    rivals = [
        other
        for rival, other in ranked[1:]
        if rival._replace(area=merit.area) == merit
        and other.start >= run.stop
        and lines[other.start - 1].form is not Form.NUMBERS
        and not is_solution(_rows(lines, other), block.rows)
    ]
    if rivals or _may_end_in_a_word(lines, run, heights):
        span = f"{block.lines[0].number}-{block.lines[-1].number}"
        doubt = f"words and rows look alike here; took lines {span} for the grid, but {GRID_LINES_ADVICE}"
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
    # Even if it is one line, the first may be a whole grid, or a broken one.
    return tall + [run for run in runs[:1] if run not in tall]


def _rows(lines: list[Line], run: _Run) -> list[str]:
    return [with_holes(line.packed) for line in lines[run.start : run.stop] if line.packed]


def _block(lines: list[Line], run: _Run) -> Block:
    return Block([line for line in lines[run.start : run.stop] if line.packed], _rows(lines, run))


def _merit(lines: list[Line], run: _Run, words: list[str], heights: list[int]) -> _Merit:
    rows = _rows(lines, run)
    own = Counter(map(upper, rows))
    scanner = scanner_of(rows)
    found = sum(word in scanner for word in Counter(words) - own if len(word) > 2)
    random, tall = is_gibberish(rows), len(rows) > 1
    return _Merit(
        len(rows) > 2 and random, tall, found, len(rows) in heights, random, len(rows) * len(rows[0])
    )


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
    scanner = scanner_of(_rows(lines, run))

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
    # For a square run, one number that matches may be the width, and so vouches for no height.
    is_height_given = heights.count(stop - start) > (1 if stop - start == width else 0)
    if width > _LONGEST_WORD or is_height_given:
        return run
    for _ in range(min(stop - start - 2, _SAMPLE)):
        but_first, but_last = _rows(lines, _Run(start + 1, stop)), _rows(lines, _Run(start, stop - 1))
        is_tall = stop - start > width
        if (is_tall or _touches_word(lines, stop)) and _is_word(lines[stop - 1], but_last):
            stop -= 1
        elif _is_title(lines[start], but_first) or (
            (is_tall or _touches_word(lines, start - 1)) and _is_word(lines[start], but_first)
        ):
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


def _is_title(line: Line, rows: list[str]) -> bool:
    letters = "".join(rows)
    return line.packed.isalpha() and line.packed.istitle() and (letters.isupper() or letters.islower())


def _is_word(line: Line, rows: list[str]) -> bool:
    return bool(rows) and len(line.packed) > 2 and upper(line.packed) in scanner_of(rows)


def _touches_word(lines: list[Line], at: int) -> bool:
    return 0 <= at < len(lines) and lines[at].form is Form.PACKED


def _may_end_in_a_word(lines: list[Line], run: _Run, heights: list[int]) -> bool:
    """A grid that is a little taller than wide, with the list right against it."""
    surplus = run.stop - run.start - len(lines[run.start].packed)
    touching = _touches_word(lines, run.start - 1) or _touches_word(lines, run.stop)
    return 0 < surplus <= 2 and touching and run.stop - run.start not in heights
