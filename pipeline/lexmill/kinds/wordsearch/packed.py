"""Grids with nothing between their letters, whose rows look just like the words of a list."""

import heapq
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from lexmill.kinds.wordsearch.blocks import GRID_LINES_ADVICE, Block, are_two_grids, block_of
from lexmill.kinds.wordsearch.entries import case_of, words_around
from lexmill.kinds.wordsearch.evidence import SAMPLE, Evidence, reads_as_words
from lexmill.kinds.wordsearch.looks import Line, counts_in
from lexmill.support import limits
from lexmill.support.errors import InputError
from lexmill.wordsearch.english import is_english

_LONGEST_WORD = 40
_SMALL_RUNS = 6  # that are proposed; a long list is full of them


class _Cut(NamedTuple):
    """A run of lines divided into rows, and spare lines that only happen to be as long."""

    rows: list[int]
    spare: list[int]
    is_likely: bool = False  # the list lies on that side, or the run is too tall for a grid


def packed_blocks(lines: list[Line], listed: list[str]) -> Iterator[Block]:
    """Each run of lines of one length, less any words at its ends."""
    runs = _runs(lines)
    largest = heapq.nlargest(
        _SMALL_RUNS, runs, key=lambda run: (len(run) > 1, len(run) * len(lines[run[0]].row))
    )
    for run in runs:
        is_apart = not any(touches(lines, run[0], run[-1] + 1))
        if run in largest or len(run) > 4 or (is_apart and (len(run) > 1 or len(runs) < SAMPLE)):
            yield _best_block(lines, run, listed)


def packed_block(lines: list[Line], rows: list[int]) -> Block:
    return block_of(rows[0], rows[-1] + 1, [(lines[at].number, lines[at].row) for at in rows])


def in_doubt(lines: list[Line], block: Block) -> Block:
    span = f"lines {lines[block.start].number}-{lines[block.stop - 1].number}"
    doubt = f"words and rows look alike here; took {span} for the grid, but {GRID_LINES_ADVICE}"
    return block._replace(doubt=doubt)


def touches(lines: list[Line], start: int, stop: int) -> tuple[bool, bool]:
    """Whether a slice of lines has what could be a word right above it, and right below."""
    return start > 0 and lines[start - 1].is_packed, stop < len(lines) and lines[stop].is_packed


def _texts(lines: list[Line], run: list[int]) -> list[str]:
    return [lines[at].row for at in run]


def _heights(lines: list[Line], start: int) -> list[int]:
    return counts_in(lines[max(start - SAMPLE, 0) : start])[-3:]


def _runs(lines: list[Line]) -> list[list[int]]:
    shapes = [(len(line.cells), line.labelled) if line.is_packed else None for line in lines]
    runs: list[list[int]] = []
    for shape, group in groupby(range(len(lines)), shapes.__getitem__):
        run = list(group)
        if not shape or all(lines[at].is_gap for at in run):
            continue
        if runs and shapes[runs[-1][-1]] == shape and _continues(lines, runs[-1], run):
            runs[-1] += run
        else:
            runs.append(run)
    return runs


def _continues(lines: list[Line], group: list[int], run: list[int]) -> bool:
    """Whether lines after a blank one are more of the same grid, rather than its list or another grid."""
    if run[0] - group[-1] != 2 or lines[run[0] - 1].text or any(touches(lines, group[0], run[-1] + 1)):
        return False
    before, after = _texts(lines, group[-SAMPLE:]), _texts(lines, run[:SAMPLE])
    if len(after[0]) < 5 or are_two_grids(len(group), len(run), len(after[0])):
        return False
    if case_of(before[-1]) != case_of(after[0]) or reads_as_words(before) or reads_as_words(after):
        return False
    return not any(map(Evidence(before).holds, after)) and not any(map(Evidence(after).holds, before))


def _best_block(lines: list[Line], run: list[int], listed: list[str]) -> Block:
    """The rows that leave the most words to be found."""
    width, heights = len(lines[run[0]].row), _heights(lines, run[0])
    # In a square run, one number that matches may be the width.
    if width > _LONGEST_WORD or len(run) < 3 or heights.count(len(run)) > (len(run) == width):
        return packed_block(lines, run)
    words = words_around(lines, run[0], run[-1] + 1).union(listed)

    def merit(cut: _Cut) -> float:
        texts = _texts(lines, cut.rows)
        grid, case = Evidence(texts), case_of("".join(texts))
        is_expected = 1.5 * (len(texts) in heights) + 0.5 * (len(texts) == width)
        signs = sum(_sign_of_word(lines[at].row, grid, case) for at in cut.spare)
        return sum(map(grid.holds, words)) + signs + cut.is_likely * is_expected

    rows, spare, _ = max(_cuts(lines, run, heights), key=merit)
    block = packed_block(lines, rows)
    if len(rows) in heights or not any(touches(lines, run[0], run[-1] + 1)):
        return block
    is_sure = (
        any(map(Evidence(block.rows).holds, _texts(lines, spare))) if spare else not 0 < len(run) - width <= 2
    )
    return block if is_sure else in_doubt(lines, block)


def _cuts(lines: list[Line], run: list[int], heights: list[int]) -> Iterator[_Cut]:
    """The whole run first, so that it wins a tie."""
    yield _Cut(run[: limits.GRID_SIDE + 1], [])
    width, (above, below) = len(lines[run[0]].row), touches(lines, run[0], run[-1] + 1)
    if len(run) <= width and not (above or below) and case_of("".join(_texts(lines, run))):
        return
    is_tall = len(run) > 3 * width
    for height in sorted({*range(2, 3 * width + 1), *heights}, reverse=True):
        if 1 < height < min(len(run), limits.GRID_SIDE):
            yield _Cut(run[:height], run[height : height + SAMPLE], below or is_tall)
            yield _Cut(run[-height:], run[-height - SAMPLE : -height], above or is_tall)


def _sign_of_word(text: str, grid: Evidence, case: str) -> int:
    """1 for a line that is a word or a title, -1 for a row, and 0 for what may be an absent word."""
    is_other_case = case in ("upper", "lower") and case_of(text) not in (case, "")
    if is_other_case or (grid.holds(text) and len(set(text)) > 1):
        return 1
    return 0 if len(text) > 3 and is_english(text) else -1


def with_broken_rows(lines: list[Line], block: Block) -> Block:
    """With a fault, if a neighbour is a row that lost, gained or garbled a letter."""
    sides = range(block.start - 1, -1, -1), range(block.stop, len(lines))
    extra = [at for side in sides for at in _broken_rows(lines, block, side[: limits.GRID_SIDE])]
    whole = packed_block(
        lines, sorted(extra + [at for at in range(block.start, block.stop) if lines[at].text])
    )
    if not extra or not whole.fault:
        return block
    cause = f"{whole.fault} (if this is no row, {GRID_LINES_ADVICE})"
    return whole._replace(fault=InputError(whole.fault.line, whole.fault.code, cause), held=block.held)


def _broken_rows(lines: list[Line], block: Block, outwards: range) -> list[int]:
    """Neighbours that are no words, where the grid goes on beyond them or seems to lack a row."""
    grid, height = Evidence(block.rows), len(block.rows)
    side = list(takewhile(lambda at: _could_be_row(lines, at, block, grid), outwards))
    misses = [abs(len(lines[at].row) - block.width) for at in side]
    if 0 in misses[1:3] and 2 * misses.count(0) >= len(side) - 1:
        return side
    expected = (block.width, *_heights(lines, block.start))
    if len(side) != 1 or height in expected or block.doubt or (misses[0] > 2 and block.width < 12):
        return []
    starts_list = any(lines[at].is_packed for at in outwards[1:2]) and len(lines[side[0]].row) < 12
    return [] if starts_list and height + 1 not in expected else side


def _could_be_row(lines: list[Line], at: int, block: Block, grid: Evidence) -> bool:
    line, model = lines[at], lines[block.start]
    text, width = line.row, len(model.row)
    is_like = abs(len(text) - width) <= max(2, 0.6 * width) and case_of(text) == case_of(model.row)
    is_divided = line.columns or set(text) & set(":,;\t") or " " in text[:3] or text.count(" ") > 1
    if not is_like or is_divided or line.is_gap or line.numbers or line.labelled != model.labelled:
        return False
    # A row may be cut down to the word that it hides; then the list has that word too.
    span = min(at, block.start), max(at + 1, block.stop)
    return not grid.holds_words(text) and (not is_english(text) or text in words_around(lines, *span))
