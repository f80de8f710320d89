"""Grids with nothing between their letters, whose rows look just like the words of a list."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from pipeline import limits
from pipeline.errors import InputError
from pipeline.kinds.puzzles.blocks import GRID_LINES_ADVICE, Block, are_two_grids, block_of
from pipeline.kinds.puzzles.entries import case_of, words_around
from pipeline.kinds.puzzles.evidence import SAMPLE, Evidence, is_word
from pipeline.kinds.puzzles.looks import Line

_LONGEST_WORD = 40
_LONG_FILE = 500  # lines


def packed_blocks(lines: list[Line]) -> Iterator[Block]:
    """Each run of lines of one length, less the words at either end that only happen to be as long."""
    for run in _runs(lines):
        heights = [count for line in lines[max(run[0] - SAMPLE, 0) : run[0]] for count in line.counts][-3:]
        rows, is_sure = _best_cut(lines, run, heights)
        block = packed_block(lines, rows)
        yield block if is_sure else block._replace(doubt=looks_alike(lines, block))


def packed_block(lines: list[Line], rows: list[int]) -> Block:
    table = [(lines[at].number, lines[at].cells or lines[at].text.strip('",;')) for at in rows]
    return block_of(rows[0], rows[-1] + 1, table)


def looks_alike(lines: list[Line], block: Block) -> str:
    span = f"{lines[block.start].number}-{lines[block.stop - 1].number}"
    return f"words and rows look alike here; took lines {span} for the grid, but {GRID_LINES_ADVICE}"


def is_packed(lines: list[Line], at: int) -> bool:
    return 0 <= at < len(lines) and lines[at].is_packed


def _texts(lines: list[Line], run: list[int]) -> list[str]:
    return ["".join(lines[at].cells) for at in run]


def _runs(lines: list[Line]) -> list[list[int]]:
    shapes = [(len(line.cells), line.labelled) if line.is_packed else None for line in lines]
    runs: list[list[int]] = []
    for shape, group in groupby(range(len(lines)), shapes.__getitem__):
        run = list(group)
        touches = is_packed(lines, run[0] - 1) + is_packed(lines, run[-1] + 1)
        # A long list is full of short runs.
        is_chance = len(lines) > _LONG_FILE and touches == 2 and len(run) < 5
        if not shape or is_chance or all(lines[at].is_gap for at in run):
            continue
        if runs and shapes[runs[-1][-1]] == shape and not touches and _continues(lines, runs[-1], run):
            runs[-1] += run
        else:
            runs.append(run)
    return runs


def _continues(lines: list[Line], group: list[int], run: list[int]) -> bool:
    """Whether lines after a blank one are more of the same grid, rather than its list or another grid."""
    if run[0] - group[-1] != 2 or lines[run[0] - 1].text or is_packed(lines, group[0] - 1):
        return False
    before, after = _texts(lines, group[-_LONGEST_WORD:]), _texts(lines, run[:_LONGEST_WORD])
    if len(after[0]) < 5 or are_two_grids(len(group), len(run), len(after[0])):
        return False
    has_words = any(map(Evidence(before).holds, after)) or any(map(Evidence(after).holds, before))
    is_alike = case_of(before[-1]) == case_of(after[0])
    return is_alike and not has_words and not any(all(map(is_word, part)) for part in (before, after))


def _best_cut(lines: list[Line], run: list[int], heights: list[int]) -> tuple[list[int], bool]:
    """The rows that leave the most words to be found, and whether that is beyond doubt."""
    width, count = len(lines[run[0]].cells), len(run)
    touches = is_packed(lines, run[0] - 1), is_packed(lines, run[-1] + 1)
    # In a square run, one number that matches may be the width.
    if width > _LONGEST_WORD or count < 2 or heights.count(count) > (count == width):
        return run, True
    words = words_around(lines, run[0], run[-1] + 1)

    def merit(cut: tuple[list[int], list[int], bool]) -> float:
        rows, spare, is_beside_list = cut
        texts = _texts(lines, rows)
        grid, case = Evidence(texts), case_of("".join(texts))
        signs = [_sign_of_word(lines[at], grid, case) for at in spare]
        expected = is_beside_list * (1.5 * (len(rows) in heights) + 0.5 * (len(rows) == width))
        return sum(map(grid.holds, words)) + sum(signs) + expected if rows else 0

    cuts = [(run[: limits.GRID_SIDE + 1], run[:0], False)]
    is_plain = count <= width and not any(touches) and len({case_of(lines[at].text) for at in run}) == 1
    for height in () if is_plain else sorted({*range(2, min(count, 2 * width + 9)), *heights}, reverse=True):
        if 1 < height < min(count, limits.GRID_SIDE):
            cuts.append((run[:height], run[height : height + SAMPLE], touches[1] or count > 3 * width))
            cuts.append((run[-height:], run[-height - SAMPLE : -height], touches[0] or count > 3 * width))
    rows, spare, _ = max(cuts, key=merit)
    is_told = len(rows) in heights or not any(touches)
    if spare:
        return rows, is_told or any(map(Evidence(_texts(lines, rows)).holds, _texts(lines, spare)))
    return run, is_told or not 0 < count - width <= 2


def _sign_of_word(line: Line, grid: Evidence, case: str) -> float:
    """For (above 0) or against a line being a word or a title, and no row."""
    text = "".join(line.cells)
    if (grid.holds(text) and len(set(text)) > 1) or (
        case in ("upper", "lower") and case_of(text) not in (case, "")
    ):
        return 1
    return (0.5 if line.aside else 0) if len(text) > 3 and is_word(text) else -1


def with_broken_rows(lines: list[Line], block: Block) -> Block:
    """A neighbour that is no word, where the grid goes on or lacks a row, lost, gained or garbled a letter."""
    grid, model = Evidence(block.rows), block.rows[0]
    heights = [count for line in lines[max(block.start - SAMPLE, 0) : block.start] for count in line.counts]
    is_whole = len(block.rows) in (len(model), *heights)

    def could_be_row(at: int) -> bool:
        text = "".join(lines[at].cells) or lines[at].text.strip('",;')
        is_near = abs(len(text) - len(model)) <= max(2, 0.6 * len(model)) and case_of(text) == case_of(model)
        is_bare = not (
            set(text) & set(":,;\t") or " " in text[:3] or text.count(" ") > 1 or lines[at].numbers
        )
        is_like = (
            is_near
            and is_bare
            and not lines[at].columns
            and lines[at].labelled == lines[block.start].labelled
        )
        return is_like and not lines[at].is_gap and not grid.holds_words(text) and not is_word(text)

    def broken(outwards: range) -> list[int]:
        side = list(takewhile(could_be_row, outwards[: limits.GRID_SIDE]))
        misses = [abs(len(lines[at].cells or lines[at].text.strip('",;')) - len(model)) for at in side]
        if 0 in misses[1:3] and 2 * misses.count(0) >= len(side) - 1:
            return side
        is_lost = len(side) == 1 and not is_whole and (misses[0] <= 2 or len(model) > 11)
        return side if is_lost and not block.doubt else []

    extra = broken(range(block.start - 1, -1, -1)) + broken(range(block.stop, len(lines)))
    whole = packed_block(
        lines, sorted(extra + [at for at in range(block.start, block.stop) if lines[at].text])
    )
    if not extra or not whole.fault:
        return block
    fault = InputError(
        whole.fault.line, whole.fault.code, f"{whole.fault} (if this is no row, {GRID_LINES_ADVICE})"
    )
    return whole._replace(fault=fault, held=block.held)
