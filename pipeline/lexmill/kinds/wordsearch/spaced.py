"""Grids whose cells are set apart by spaces, tabs, commas or semicolons."""

import math
import string
from itertools import groupby, pairwise

from lexmill.kinds.wordsearch.blocks import GRID_LINES_ADVICE, Block, are_two_grids, block_of
from lexmill.kinds.wordsearch.looks import Line
from lexmill.support import limits
from lexmill.support.errors import InputError
from lexmill.wordsearch.grid import HOLE, upper


def spaced_blocks(lines: list[Line]) -> list[Block]:
    """Each stretch of spaced rows. Blank lines and rules inside a grid do not end it."""
    marks = {HOLE}.union(*(line.cells for line in lines if line.columns and not line.is_gap))
    # A row may be all holes, but "- - - -" above a grid that has no such holes is a rule.
    rows = [at for at, line in enumerate(lines) if line.columns and marks.issuperset(line.cells)]
    groups: list[list[int]] = []
    for _, pairs in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        run = [at for _, at in pairs]
        if all(lines[at].is_gap for at in run):
            continue
        if groups and _continues(lines, groups[-1], run):
            groups[-1] += run
        else:
            groups.append(run)
    return [spaced_block(lines, _with_garbled(lines, group)) for group in groups]


def _continues(lines: list[Line], group: list[int], run: list[int]) -> bool:
    """Whether rows after a gap are more of the same grid, rather than a banner or another grid."""
    width = len(lines[run[0]].cells)
    if are_two_grids(len(group), len(run), width):
        return False
    if not all(line.is_gap or _is_garbled(line, width) for line in lines[group[-1] + 1 : run[0]]):
        return False
    change = abs(len(lines[group[-1]].cells) - width)
    return change == 0 or (change == 1) + (len(run) == 1) + (len(group) > 1) >= 2


def _is_garbled(line: Line, width: int) -> bool:
    """A line with many single letters, next to a grid, is a row that went wrong."""
    singles = sum(len(token) == 1 and token.isalpha() for token in line.text.replace(",", " ").split())
    return not line.columns and ":" not in line.text and singles >= max(2, width / 3)


def _with_garbled(lines: list[Line], group: list[int]) -> list[int]:
    near = range(max(group[0] - 1, 0), min(group[-1] + 2, len(lines))) if len(group) > 1 else ()
    width = len(lines[group[0]].cells)
    return sorted(group + [at for at in near if not lines[at].columns and _is_garbled(lines[at], width)])


def spaced_block(lines: list[Line], group: list[int]) -> Block:
    above = next((line for line in lines[max(group[0] - 3, 0) : group[0]][::-1] if not line.is_gap), None)
    rows = _without_labels([lines[at] for at in group], above)
    table = [(row.number, row.cells if row.columns else row.text.replace(",", " ").split()) for row in rows]
    doubt = ""
    if all(row.columns for row in rows) and (places := _places(rows)):
        width = min(max(row[-1] for row in places), limits.GRID_SIDE) + 1
        cells = [
            dict(zip(columns, row.cells, strict=True)) for row, columns in zip(rows, places, strict=True)
        ]
        table = [
            (row.number, [at.get(x, HOLE) for x in range(width)]) for row, at in zip(rows, cells, strict=True)
        ]
        if len(holed := [row.number for row in rows if len(row.cells) < width]) == 1:
            doubt = f"took the gap on line {holed[0]} for a hole; a . there says so"
    gaps = [later.number - earlier.number > 1 for earlier, later in pairwise(rows)]
    if len(gaps) > 2 and sum(gaps) == 1 and (gaps[0] or gaps[-1]):  # a spaced-out title, or a word
        doubt = f"took line {rows[0 if gaps[0] else -1].number} for a row, but {GRID_LINES_ADVICE}"
    block = block_of(group[0], group[-1] + 1, table)._replace(doubt=doubt, is_spaced=True)
    if 0 < len(labelled := [row.number for row in rows if row.labelled]) < len(rows):
        return block._replace(
            fault=InputError(labelled[0], "grid-cell", "cell 1 is a number; expected a letter")
        )
    return block


def _without_labels(rows: list[Line], above: Line | None) -> list[Line]:
    """Letters label the columns if numbers label the rows, and the other way round."""
    if len(rows) > 2 and not rows[0].labelled and all(row.labelled for row in rows[1:]):
        return rows[1:]
    side = upper("".join(row.cells[0] if row.cells else "?" for row in rows))
    is_numbered = (
        above and len(above.numbers) > 2 and {len(row.cells) for row in rows} == {len(above.numbers) + 1}
    )
    if is_numbered and len(side) > 2 and string.ascii_uppercase.startswith(side):
        return [row._replace(cells=row.cells[1:], columns=row.columns[1:]) for row in rows]
    return rows


def _places(rows: list[Line]) -> list[list[int]] | None:
    """The column of each cell, if blanks stand for holes. None if the cells just follow one another."""
    if len(rows) > limits.GRID_SIDE or all(row.columns == rows[0].columns for row in rows):
        return None
    left = min(row.columns[0] for row in rows)
    pitch = math.gcd(*{column - left for row in rows for column in row.columns}) or 1
    is_delimited = all(row.fields or len(row.cells) == 1 for row in rows)
    if pitch == 1 and not is_delimited:
        return None
    places = [[(column - left) // pitch for column in row.columns] for row in rows]
    gapped, lengths = sum(row[-1] >= len(row) for row in places), set(map(len, places))
    if len(lengths) == 1:  # equal rows are a rectangle, even if one or two are indented by mistake
        return places if len(set(map(tuple, places))) > 2 and gapped > len(places) / 2 else None
    is_padded = is_delimited and len({row.fields for row in rows}) == 1 and len(lengths) > 2
    return places if gapped or is_padded else None
