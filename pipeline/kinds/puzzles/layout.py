"""Which lines of a text file are grids, and which of the other lines go with each."""

from bisect import bisect
from itertools import accumulate, pairwise
from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.kinds.puzzles.blocks import Block, has_grid_shape, is_solution
from pipeline.kinds.puzzles.entries import words_around
from pipeline.kinds.puzzles.evidence import SAMPLE, Evidence, is_list, is_word
from pipeline.kinds.puzzles.looks import Line, lines_of
from pipeline.kinds.puzzles.packed import (
    is_packed,
    looks_alike,
    packed_block,
    packed_blocks,
    with_broken_rows,
)
from pipeline.kinds.puzzles.sections import Listing, heading_of, read_listing
from pipeline.kinds.puzzles.spaced import spaced_block, spaced_blocks
from pipeline.text import Document
from pipeline.wordsearch.grid import upper


class Layout(NamedTuple):
    block: Block
    grid: Evidence
    lines: list[Line]  # of the block
    above: list[Line]
    below: list[Line]
    listing: Listing
    stands_apart: bool  # no line that could be a word touches the block


def survey(document: Document, grid_lines: range | None = None, listed: str = "") -> list[Layout]:
    """The likeliest reading. `listed` is a list of words from elsewhere, which is evidence like any other."""
    lines = lines_of(document)
    words = words_around(lines_of(Document("", listed[:9999])), 0, 0)
    blocks = [_named_block(lines, grid_lines)] if grid_lines else _chosen_blocks(lines, words)
    blocks, copied = _without_copies(lines, blocks)
    grids = [Evidence(block.rows) for block in blocks]
    edges = [0, *(edge for block in blocks for edge in (block.start, block.stop)), len(lines)]
    head, *gaps = [
        [lines[at] for at in range(start, stop) if at not in copied]
        for start, stop in zip(edges[::2], edges[1::2], strict=True)
    ]
    cuts = [_cut(gap, *pair, head, gaps[-1]) for gap, pair in zip(gaps, pairwise(grids), strict=False)]
    layouts, above = [], head
    for block, grid, gap, cut in zip(blocks, grids, gaps, [*cuts, len(gaps[-1])], strict=True):
        own = lines[block.start : block.stop]
        asides = [Line(line.number, line.aside) for line in own if line.aside]
        listing = read_listing(above, asides + gap[:cut], grid)
        layouts.append(Layout(block, grid, own, above, gap[:cut], listing, _stands_apart(lines, block)))
        above = gap[cut:]
    return layouts


def looks_the_part(block: Block) -> bool:
    """For a grid that no words speak for."""
    return has_grid_shape(block.rows) and (block.is_spaced or not is_list(block.rows))


def _stands_apart(lines: list[Line], block: Block) -> bool:
    return block.is_spaced or not (is_packed(lines, block.start - 1) or is_packed(lines, block.stop))


def _named_block(lines: list[Line], numbers: range) -> Block:
    rows = [at for at, line in enumerate(lines) if line.number in numbers and (line.cells or not line.is_gap)]
    if not rows:
        raise InputError(None, "no-grid", f"there is no grid on lines {numbers[0]}-{numbers[-1]}")
    return (spaced_block if any(lines[at].columns for at in rows) else packed_block)(lines, rows)


def _chosen_blocks(lines: list[Line], listed: list[str]) -> list[Block]:
    """The block that has most to be said for it, and any others that are no part of a list."""
    proposed = [block for block in (*spaced_blocks(lines), *packed_blocks(lines)) if block.area > 1]
    if not proposed:
        raise InputError(None, "no-grid", "there is no grid; expected rows of letters, all of one length")
    weighed = [block._replace(held=_held(lines, block, listed)) for block in proposed]
    ranked = sorted(weighed, key=lambda block: (-_merit(block), -block.area, block.start))
    chosen: list[Block] = []
    for block in ranked:
        at = bisect(chosen, block.start, key=lambda other: other.start)
        beside = chosen[max(at - 1, 0) : at + 1]
        is_taken = any(other.start < block.stop and block.start < other.stop for other in beside)
        if not chosen or (not is_taken and _is_another(lines, block, ranked[0], beside)):
            chosen.insert(at, block if block.is_spaced or block.fault else with_broken_rows(lines, block))
    best, rival = ranked[0], ranked[1] if ranked[1:] else None
    if len(chosen) == 1 and rival and not best.is_spaced and len(rival.rows) > 1 and not chosen[0].fault:
        is_tied = (rival.held, rival.area) == (best.held, best.area) and _merit(rival) == _merit(best)
        if is_tied and not lines[rival.start - 1].numbers:
            return [chosen[0]._replace(doubt=looks_alike(lines, best))]
    return chosen


def _held(lines: list[Line], block: Block, listed: list[str]) -> int:
    grid, rows = Evidence(block.rows), [upper(row) for row in block.rows[:SAMPLE]]
    found = list(filter(grid.holds, {*listed, *words_around(lines, block.start, block.stop)}))
    homes = [next((row for row in rows if word in row and word != row), "") for word in found]
    # In any list one word may lie inside another; it will hardly run down or backwards.
    return sum(not is_word(row) for row in homes) if all(homes) and not block.is_spaced else len(found)


def _is_tall(block: Block) -> bool:
    return len(block.rows) > 1 and block.width > 1


def _merit(block: Block) -> float:
    """Words count most. Looks are worth a few words, and plain spaced rows more than a list can pass for."""
    if block.is_spaced and _is_tall(block):
        return block.held + (SAMPLE if len(block.rows) > 2 else 2)
    is_bad = block.fault is not None and block.width < 100
    return block.held + 0.5 * _is_tall(block) + 2 * (block.held > 2 or looks_the_part(block)) - is_bad


def _is_another(lines: list[Line], block: Block, best: Block, beside: list[Block]) -> bool:
    if any(is_solution(block.rows, other.rows) for other in beside):
        return True
    if block.is_spaced and _is_tall(block):
        return block.held > 0 or 4 * block.area > best.area
    is_apart = _stands_apart(lines, block)
    has_words = block.held >= (1 if is_apart and _is_tall(block) else 2) and (is_apart or len(block.rows) > 2)
    if not has_words and not (is_apart and has_grid_shape(block.rows) and block.width >= min(best.width, 8)):
        return False
    is_inside = any(
        block.area <= other.area and Evidence(other.rows).holds_half(block.rows) for other in beside
    )
    return not is_inside and (block.held > 2 or not is_list(block.rows))


def _without_copies(lines: list[Line], blocks: list[Block]) -> tuple[list[Block], set[int]]:
    """The puzzles; and the lines of the grids that only show answers, with their headings."""
    puzzles: list[Block] = []
    copied: set[int] = set()
    for block in blocks:
        above = [at for at in range(max(block.start - 3, 0), block.start) if not lines[at].is_gap][-1:]
        heading = [at for at in above if heading_of(lines[at].text) == "key"]
        is_key = bool(heading) and not block.held
        if puzzles and (is_key or any(is_solution(block.rows, other.rows) for other in puzzles[-200:])):
            copied.update(heading, range(block.start, block.stop))
        else:
            puzzles.append(block)
    return puzzles, copied


def _cut(gap: list[Line], before: Evidence, after: Evidence, head: list[Line], tail: list[Line]) -> int:
    """Where the lines between two grids divide: so that each holds most, and as at the file's own ends."""

    def leaning(line: Line) -> int:
        words = words_around([line], 0, 0)
        is_title = heading_of(line.text) == "title"
        return sum(before.holds(word) - after.holds(word) for word in words if not is_title) - is_title

    held = [0, *accumulate(map(leaning, gap))]
    passed = [0, *accumulate(not line.is_gap for line in gap)]
    leading, trailing = (sum(not line.is_gap for line in end[:99]) for end in (head, tail))
    expected = passed[-1] - leading if leading <= trailing else trailing

    def merit(cut: int) -> tuple[int, bool, int]:
        is_break = cut in (0, len(gap)) or gap[cut - 1].is_gap
        return held[cut], is_break or passed[cut] == expected, -abs(passed[cut] - expected)

    return max(range(len(gap) + 1), key=merit)
