"""Which lines of a text file are grids, and which of the other lines go with each."""

from bisect import bisect
from itertools import accumulate, pairwise
from typing import NamedTuple

from lexmill.kinds.wordsearch import packed
from lexmill.kinds.wordsearch.blocks import Block, has_grid_shape, is_solution
from lexmill.kinds.wordsearch.entries import words_around, words_in
from lexmill.kinds.wordsearch.evidence import SAMPLE, Evidence, reads_as_words
from lexmill.kinds.wordsearch.looks import Line, lines_of
from lexmill.kinds.wordsearch.sections import Listing, heading_of, read_listing
from lexmill.kinds.wordsearch.spaced import spaced_block, spaced_blocks
from lexmill.support import limits
from lexmill.support.errors import InputError
from lexmill.support.text import Document
from lexmill.wordsearch.english import is_english
from lexmill.wordsearch.grid import upper

_PUZZLES_BEFORE_KEY = 200  # so many grids back, a solved copy is still known for one


class Layout(NamedTuple):
    """One puzzle of a file."""

    block: Block
    grid: Evidence
    lines: list[Line]  # of the block
    above: list[Line]
    below: list[Line]
    listing: Listing
    stands_apart: bool  # no line that could be a word touches the block


def survey(document: Document, listed: list[str], grid_lines: range | None = None) -> list[Layout]:
    """The likeliest reading. `listed` are words from another file, which are evidence like any others."""
    lines = lines_of(document)
    blocks = [_named_block(lines, grid_lines)] if grid_lines else _chosen_blocks(lines, listed)
    blocks, copied = _without_copies(lines, blocks)
    grids = [Evidence(block.rows) for block in blocks]
    spans = zip(
        [0] + [block.stop for block in blocks], [block.start for block in blocks] + [len(lines)], strict=True
    )
    head, *gaps = [[lines[at] for at in range(*span) if at not in copied] for span in spans]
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
    return has_grid_shape(block.rows) and (block.is_spaced or not reads_as_words(block.rows))


def _stands_apart(lines: list[Line], block: Block) -> bool:
    return block.is_spaced or not any(packed.touches(lines, block.start, block.stop))


def _named_block(lines: list[Line], numbers: range) -> Block:
    rows = [at for at, line in enumerate(lines) if line.number in numbers and (line.cells or not line.is_gap)]
    if not rows:
        raise InputError(None, "no-grid", f"there is no grid on lines {numbers[0]}-{numbers[-1]}")
    return (spaced_block if any(lines[at].columns for at in rows) else packed.packed_block)(lines, rows)


def _chosen_blocks(lines: list[Line], listed: list[str]) -> list[Block]:
    """The block that has most to be said for it, and any others that are no part of a list."""
    proposed = [*spaced_blocks(lines), *packed.packed_blocks(lines, listed)]
    weighed = [block._replace(held=_held(lines, block, listed)) for block in proposed if block.area > 1]
    ranked = sorted(weighed, key=lambda block: (-_merit(block), -block.area, block.start))
    if not ranked or (not ranked[0].is_tall and not ranked[0].held and not _stands_apart(lines, ranked[0])):
        raise _no_grid(lines)
    chosen: list[Block] = []
    for block in ranked:
        at = bisect(chosen, block.start, key=lambda other: other.start)
        if not chosen or _is_another(lines, block, ranked[0], chosen[max(at - 1, 0) : at + 1]):
            chosen.insert(
                at, block if block.is_spaced or block.fault else packed.with_broken_rows(lines, block)
            )
    if len(chosen) == 1 < len(ranked) and _are_tied(*ranked[:2]) and not lines[ranked[1].start - 1].numbers:
        return [packed.in_doubt(lines, chosen[0])]
    return chosen


def _no_grid(lines: list[Line]) -> InputError:
    """If the whole file could be rows, one of them is at fault."""
    rows = [at for at, line in enumerate(lines) if not line.is_gap]
    could_be_rows = rows and all(lines[at].is_packed for at in rows)
    fault = packed.packed_block(lines, rows).fault if could_be_rows else None
    return fault or InputError(
        None, "no-grid", "there is no grid; expected rows of letters, all of one length"
    )


def _held(lines: list[Line], block: Block, listed: list[str]) -> int:
    grid, rows = Evidence(block.rows), [upper(row) for row in block.rows[:SAMPLE]]
    found = list(filter(grid.holds, words_around(lines, block.start, block.stop).union(listed)))
    homes = [next((row for row in rows if word in row and word != row), "") for word in found]
    # In any list one word may lie inside another; it will hardly run down or backwards.
    return sum(not is_english(row) for row in homes) if all(homes) and not block.is_spaced else len(found)


def _merit(block: Block) -> float:
    """In words held. Looks are worth two, and spaced rows more than a list can gather by chance."""
    if block.is_spaced and block.is_tall:
        return block.held + (SAMPLE if len(block.rows) > 2 else 2)
    is_bad = block.fault is not None and block.width < 100
    return block.held + 0.5 * block.is_tall + 2 * (block.held > 2 or looks_the_part(block)) - is_bad


def _are_tied(best: Block, rival: Block) -> bool:
    return not best.is_spaced and rival.is_tall and (_merit(best), best.area) == (_merit(rival), rival.area)


def _is_another(lines: list[Line], block: Block, best: Block, beside: list[Block]) -> bool:
    """A further grid holds words of its own, or is as fine a grid as the best; and it is no list of words."""
    if any(other.start < block.stop and block.start < other.stop for other in beside):
        return False
    if any(is_solution(block.rows, other.rows) for other in beside):
        return True
    if block.is_spaced and block.is_tall:
        return block.held > 0 or 4 * block.area > best.area
    if len(block.rows) > limits.GRID_SIDE:
        return False
    if _stands_apart(lines, block):
        is_fine = has_grid_shape(block.rows) and block.width >= min(best.width, 7)
        is_grid = is_fine or block.held >= (1 if block.is_tall else 2)
    else:
        is_grid = block.held > 1 and len(block.rows) > 2
    if not is_grid or any(
        block.area <= one.area and Evidence(one.rows).holds_half(block.rows) for one in beside
    ):
        return False
    return block.held > 2 or not reads_as_words(block.rows)


def _without_copies(lines: list[Line], blocks: list[Block]) -> tuple[list[Block], set[int]]:
    """The puzzles; and the lines of the grids that only show answers, with their headings."""
    puzzles: list[Block] = []
    copied: set[int] = set()
    for block in blocks:
        above = [at for at in range(max(block.start - 3, 0), block.start) if not lines[at].is_gap][-1:]
        heading = [at for at in above if heading_of(lines[at].text) == "key"]
        if puzzles and (
            heading or any(is_solution(block.rows, one.rows) for one in puzzles[-_PUZZLES_BEFORE_KEY:])
        ):
            copied.update(heading, range(block.start, block.stop))
        else:
            puzzles.append(block)
    return puzzles, copied


def _cut(gap: list[Line], before: Evidence, after: Evidence, head: list[Line], tail: list[Line]) -> int:
    """Where the lines between two grids divide: at a break, and so that each grid holds most."""

    def leaning(line: Line) -> int:
        if heading_of(line.text) == "title":
            return -1
        return sum(before.holds(word) - after.holds(word) for word in words_in([line.text]))

    held = [0, *accumulate(map(leaning, gap))]
    passed = [0, *accumulate(not line.is_gap for line in gap)]
    # Every puzzle is likely to start as the file starts, and to end as it ends.
    leading, trailing = (sum(not line.is_gap for line in end[:SAMPLE]) for end in (head, tail))
    expected = passed[-1] - leading if leading <= trailing else trailing

    def merit(cut: int) -> tuple[bool, int, int]:
        is_break = cut in (0, len(gap)) or gap[cut - 1].is_gap or bool(heading_of(gap[cut].text))
        return is_break or passed[cut] == expected, held[cut], -abs(passed[cut] - expected)

    return max(range(len(gap) + 1), key=merit)
