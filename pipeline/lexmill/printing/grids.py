"""The grid of a word search as marks, and the labels that it shares with a board."""

from collections.abc import Iterator, Sequence

from lexmill.printing.page_marks import BLACK, GREY, RIGHT, Frame, Mark, Page, Stroke, Text
from lexmill.support.errors import LexmillError
from lexmill.support.text import column_name
from lexmill.wordsearch import bounds
from lexmill.wordsearch.grid import HOLE, Grid, Occurrence

LABEL_ROOM = 0.85  # in cells, to the left and above

_HIGHLIGHTS = ("#f2b705", "#3fa7d6", "#59cd90", "#ee6352", "#b084cc", "#f78c2a")
_LABEL_COLOUR = "#707070"


def is_drawable(rows: Sequence[str]) -> bool:
    return max(len(rows), len(rows[0])) <= bounds.PRINTED_SIDE


def check_side(rows: Sequence[str]) -> None:
    if not is_drawable(rows):
        raise LexmillError(f"a grid with a side over {bounds.PRINTED_SIDE} is too small to read on one page")


def grid_marks(rows: tuple[str, ...], shown: Sequence[Occurrence], frame: Frame) -> list[Mark]:
    grid = Grid(rows)
    return [*_outline(grid, frame), *_highlights(grid, shown, frame), *_letters(grid, shown, frame)]


def grid_page(rows: tuple[str, ...], shown: Sequence[Occurrence]) -> Page:
    """The grid alone, on a page of its own size."""
    frame = Frame(1, 1, 7)
    return Page(*frame.at(len(rows[0]) + 0.2, len(rows) + 0.2), grid_marks(rows, shown, frame))


def labels(width: int, height: int, frame: Frame) -> Iterator[Text]:
    size = min(frame.cell * 0.48, 2.8)
    for x in range(width):
        yield Text(*frame.at(x + 0.5, -0.25), size, column_name(x), colour=_LABEL_COLOUR)
    for y in range(height):
        left, middle = frame.at(-0.2, y + 0.5)
        yield Text(left, middle + size * 0.36, size, str(y + 1), RIGHT, _LABEL_COLOUR)


def _outline(grid: Grid, frame: Frame) -> Iterator[Stroke]:
    """Every edge between a letter and a hole or the margin."""
    letters = {(x, y) for y, row in enumerate(grid.rows) for x, cell in enumerate(row) if cell != HOLE}
    for y in range(grid.height + 1):
        for x in range(grid.width + 1):
            if ((x, y) in letters) != ((x, y - 1) in letters):
                yield Stroke(frame.at(x, y), frame.at(x + 1, y), 0.4)
            if ((x, y) in letters) != ((x - 1, y) in letters):
                yield Stroke(frame.at(x, y), frame.at(x, y + 1), 0.4)


def _highlights(grid: Grid, shown: Sequence[Occurrence], frame: Frame) -> Iterator[Stroke]:
    """One stroke for a straight word. One that bends or wraps has a dot on each letter."""
    for at, found in enumerate(shown):
        centres = [frame.at(x + 0.5, y + 0.5) for x, y in found.cells(grid)]
        is_straight = not found.path and not found.wraps(grid)
        for start, end in [(centres[0], centres[-1])] if is_straight else zip(centres, centres, strict=True):
            yield Stroke(start, end, frame.cell * 0.72, _HIGHLIGHTS[at % len(_HIGHLIGHTS)], 0.45)


def _letters(grid: Grid, shown: Sequence[Occurrence], frame: Frame) -> Iterator[Text]:
    used = {cell for found in shown for cell in found.cells(grid)}
    for y, row in enumerate(grid.rows):
        for x, letter in enumerate(row):
            if letter != HOLE:
                colour = GREY if shown and (x, y) not in used else BLACK
                yield Text(*frame.at(x + 0.5, y + 0.7), frame.cell * 0.56, letter, colour=colour)
