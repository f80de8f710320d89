"""Grids whose cells are set apart by spaces, tabs, commas or semicolons."""

import math
import re
import string
from itertools import pairwise

from pipeline import limits
from pipeline.errors import InputError
from pipeline.kinds.puzzles.looks import Block, Cells, Form, Line
from pipeline.kinds.puzzles.rows import (
    GRID_LINES_ADVICE,
    bad_cell,
    is_solution,
    ragged,
    too_large,
    with_holes,
)
from pipeline.wordsearch.grid import HOLE, upper

Row = tuple[Line, Cells]


def spaced_blocks(lines: list[Line]) -> list[Block]:
    """Each stretch of spaced rows. Blank lines and rules inside a grid do not end it."""
    groups: list[list[Row]] = []
    joinable = False
    for previous, run in _runs(lines):
        if not run:
            joinable = joinable and previous.form in (Form.BLANK, Form.RULE)
        elif joinable and _continues(groups[-1], run):
            groups[-1] += run
        else:
            groups.append(run)
            joinable = True
    above = {line.number: previous for previous, line in pairwise(_without_rules(lines))}
    return [block_of(group, above.get(group[0][0].number)) for group in groups]


def block_of(rows: list[Row], above: Line | None = None) -> Block:
    lines = [line for line, _ in rows]
    table = [cells for _, cells in rows]
    if len(rows) > 2 and not table[0].labelled and all(cells.labelled for cells in table[1:]):
        rows, table = rows[1:], table[1:]  # letters that label the columns
    elif above and _has_letter_labels(table, above):
        table = [cells._replace(marks=cells.marks[1:], columns=cells.columns[1:]) for cells in table]
    numbers = [line.number for line, _ in rows]
    plain = ["".join(cells.marks) for cells in table]
    if not all(cells.labelled for cells in table):
        for number, cells in zip(numbers, table, strict=True):
            if cells.labelled:
                return Block(
                    lines, plain, InputError(number, "grid-cell", "cell 1 is a number; expected a letter")
                )
    for number, cells in zip(numbers, table, strict=True):
        if fault := bad_cell(number, cells.marks):
            return Block(lines, plain, fault)
    places = _places(table)
    if places is None:
        return Block(lines, list(map(with_holes, plain)), ragged(numbers, plain), _stray_row(numbers))
    return _shaped(lines, numbers, plain, places)


def _stray_row(numbers: list[int]) -> tuple[tuple[int, str], ...]:
    """A first or last row that stands apart may be a spaced-out title, or a word."""
    gaps = [later - earlier > 1 for earlier, later in pairwise(numbers)]
    if len(gaps) > 2 and sum(gaps) == 1 and (gaps[0] or gaps[-1]):
        return (
            (numbers[0 if gaps[0] else -1], f"took this line for a row of the grid, but {GRID_LINES_ADVICE}"),
        )
    return ()


def _runs(lines: list[Line]) -> list[tuple[Line, list[Row]]]:
    """Unbroken runs of rows; and each other line, with no rows."""
    marks = {HOLE}.union(*(line.cells.marks for line in lines if line.cells and line.form is Form.SPACED))
    runs: list[tuple[Line, list[Row]]] = []
    for line in lines:
        # A row may be all holes, but "- - - -" above a grid that has no such holes is a rule.
        if not line.cells or (line.form is Form.RULE and not marks.issuperset(line.cells.marks)):
            runs.append((line, []))
        elif runs and runs[-1][1]:
            runs[-1][1].append((line, line.cells))
        else:
            runs.append((line, [(line, line.cells)]))
    return [(line, run if any(row.form is Form.SPACED for row, _ in run) else []) for line, run in runs]


def _continues(group: list[Row], run: list[Row]) -> bool:
    """Whether rows after a gap are more of the same grid, rather than a banner or a solution."""
    if len(group) == len(run) and is_solution(_plain(run), _plain(group)):
        return False
    gap = abs(len(group[-1][1].marks) - len(run[0][1].marks))
    return gap == 0 or (len(run) == 1 and (gap == 1 or len(group) > 1)) or (gap == 1 and len(group) > 1)


def _plain(rows: list[Row]) -> list[str]:
    return ["".join(cells.marks) for _, cells in rows]


def _without_rules(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.form not in (Form.BLANK, Form.RULE)]


def _has_letter_labels(table: list[Cells], above: Line) -> bool:
    """A, B, C... down the side, under a line that numbers the other columns."""
    side = upper("".join(cells.marks[0] for cells in table))
    numbered = len(re.findall(r"\d+", above.text)) if above.form is Form.NUMBERS else 0
    widths = {len(cells.marks) for cells in table}
    return (
        len(side) > 2
        and string.ascii_uppercase.startswith(side)
        and numbered > 2
        and widths == {numbered + 1}
    )


def _places(table: list[Cells]) -> list[list[int]] | None:
    """The column of each cell, if blanks stand for holes. None if the rows just follow one another."""
    if all(cells.columns == table[0].columns for cells in table):
        return None
    left = min(cells.columns[0] for cells in table)
    offsets = [[column - left for column in cells.columns] for cells in table]
    pitch = math.gcd(*{offset for row in offsets for offset in row}) or 1
    delimited = all(cells.fields or len(cells.marks) == 1 for cells in table)
    if pitch == 1 and not delimited:
        return None
    places = [[offset // pitch for offset in row] for row in offsets]
    gapped = sum(row[-1] >= len(row) for row in places)
    if len({len(row) for row in places}) == 1:
        # Equal rows are a rectangle, even if one or two are indented by mistake.
        return places if len({tuple(row) for row in places}) > 2 and gapped > len(places) / 2 else None
    padded = delimited and len({cells.fields for cells in table}) == 1
    return places if gapped or (padded and len({len(row) for row in places}) > 2) else None


def _shaped(lines: list[Line], numbers: list[int], plain: list[str], places: list[list[int]]) -> Block:
    width = max(row[-1] for row in places) + 1
    if max(width, len(places)) > limits.GRID_SIDE:
        return Block(lines, plain, too_large(numbers[0]))
    rows = []
    for letters, columns in zip(plain, places, strict=True):
        row = [HOLE] * width
        for letter, column in zip(with_holes(letters), columns, strict=True):
            row[column] = letter
        rows.append("".join(row))
    holed = [number for number, columns in zip(numbers, places, strict=True) if len(columns) < width]
    if len(holed) == 1:
        return Block(
            lines, rows, doubts=((holed[0], "took the gap in this row for a hole; a . there says so"),)
        )
    return Block(lines, rows)
