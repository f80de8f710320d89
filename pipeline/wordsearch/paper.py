"""A puzzle laid out on paper, as marks that SVG and PDF both draw. Lengths are in millimetres."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.errors import LexmillError, counted
from pipeline.wordsearch import bounds
from pipeline.wordsearch.generator import Generated
from pipeline.wordsearch.grid import HOLE, STEPS, Grid, Occurrence, Puzzle
from pipeline.wordsearch.options import Paper

_PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_MARGIN = 16
_GRID_TOP = 32
_LARGEST_CELL = 13
_LIST_SIZE = 4.0
_LIST_PITCH = 6.2
_BLACK, _GREY = "#000000", "#8a8a8a"
_HIGHLIGHTS = ("#f2b705", "#3fa7d6", "#59cd90", "#ee6352", "#b084cc", "#f78c2a")


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    size: float
    text: str
    centred: bool = True
    colour: str = _BLACK


class Stroke(NamedTuple):
    """A straight line with round ends."""

    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    colour: str = _BLACK
    opacity: float = 1


class Page(NamedTuple):
    width: float
    height: float
    strokes: list[Stroke]
    texts: list[Text]


class _Frame(NamedTuple):
    """Where the grid lies on the page."""

    left: float
    top: float
    cell: float

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self.left + x * self.cell, self.top + y * self.cell


def lay_out(made: Generated, paper: Paper, *, answers: bool, endless: bool = False) -> list[Page]:
    """The puzzle, or its answers. A long list runs on to more pages, or else makes an endless one longer."""
    grid, (width, height) = made.puzzle.grid, _PAPERS[paper]
    if max(grid.width, grid.height) > bounds.PRINTED_SIDE:
        raise LexmillError(f"a grid with a side over {bounds.PRINTED_SIDE} is too small to read on one page")
    room = width - 2 * _MARGIN
    # Both pages leave room for the longer list, so that their grids coincide.
    list_height = _LIST_PITCH * (_columns(_list(made, answers=True), room)[1] + 3)
    grid_height = height - _GRID_TOP - _MARGIN - list_height
    if grid_height < height * 0.45:  # the list runs on in any case
        grid_height = height * 0.7
    cell = min(room / grid.width, grid_height / grid.height, _LARGEST_CELL)
    frame = _Frame((width - cell * grid.width) / 2, _GRID_TOP, cell)
    title = (made.puzzle.title or "Word search") + (": answers" if answers else "")
    shown = made.answers if answers else ()
    strokes = [*_outline(grid, frame), *_highlights(grid, shown, frame)]
    texts = [_line(title, width, 22, 8), *_letters(made.puzzle, shown, frame)]
    top = frame.at(0, grid.height)[1] + 10
    if note := _note(made, answers):
        texts.append(_line(note, width, top, _LIST_SIZE))
        top += _LIST_PITCH * 1.5
    return _with_list(Page(width, height, strokes, texts), _list(made, answers), top, endless)


def lay_out_grid(puzzle: Puzzle, shown: Sequence[Occurrence]) -> Page:
    """The grid alone, on a page of its own size."""
    grid, frame = puzzle.grid, _Frame(1, 1, 7)
    strokes = [*_outline(grid, frame), *_highlights(grid, shown, frame)]
    return Page(*frame.at(grid.width + 0.2, grid.height + 0.2), strokes, list(_letters(puzzle, shown, frame)))


def _line(text: str, page_width: float, y: float, size: float) -> Text:
    """Centred, and made smaller if it is long."""
    return Text(page_width / 2, y, min(size, (page_width - 2 * _MARGIN) / _width(text)), text)


def _width(text: str) -> float:
    """In font sizes. A generous guess, as the font is not known here."""
    return sum(1 if c in "MWmw" or c >= "\u2e80" else 0.76 if c.isupper() else 0.6 for c in text)


def _outline(grid: Grid, frame: _Frame) -> Iterator[Stroke]:
    """Every edge between a letter and a hole or the margin."""

    def is_open(x: int, y: int) -> bool:
        return 0 <= x < grid.width and 0 <= y < grid.height and grid.rows[y][x] != HOLE

    for y in range(grid.height + 1):
        for x in range(grid.width + 1):
            if is_open(x, y) != is_open(x, y - 1):
                yield Stroke(frame.at(x, y), frame.at(x + 1, y), 0.4)
            if is_open(x, y) != is_open(x - 1, y):
                yield Stroke(frame.at(x, y), frame.at(x, y + 1), 0.4)


def _highlights(grid: Grid, shown: Sequence[Occurrence], frame: _Frame) -> Iterator[Stroke]:
    """One stroke for a straight word. One that bends or wraps has a dot on each letter."""
    for at, found in enumerate(shown):
        (dx, dy), steps = STEPS[found.direction], len(found.word) - 1
        centres = [frame.at(x + 0.5, y + 0.5) for x, y in found.cells(grid)]
        is_straight = not found.path and found.end(grid) == (found.x + dx * steps, found.y + dy * steps)
        for start, end in [(centres[0], centres[-1])] if is_straight else zip(centres, centres, strict=True):
            yield Stroke(start, end, frame.cell * 0.72, _HIGHLIGHTS[at % len(_HIGHLIGHTS)], 0.45)


def _letters(puzzle: Puzzle, shown: Sequence[Occurrence], frame: _Frame) -> Iterator[Text]:
    grid = puzzle.grid
    used = {cell for found in shown for cell in found.cells(grid)}
    for y, row in enumerate(puzzle.rows):
        for x, letter in enumerate(row):
            if letter != HOLE:
                colour = _GREY if shown and (x, y) not in used else _BLACK
                yield Text(*frame.at(x + 0.5, y + 0.7), frame.cell * 0.56, letter, colour=colour)


def _note(made: Generated, answers: bool) -> str:
    if answers:
        return f"Message: {made.message}" if made.message else ""
    notes = [f"Also hidden: {counted(len(made.secret), 'secret word')}."] if made.secret else []
    return " ".join(notes + (["The first unused letters spell a message."] if made.message else []))


def _list(made: Generated, answers: bool) -> list[str]:
    listed = [text for text, _ in made.puzzle.entries]
    return listed + ([f"{text} (secret)" for text, _ in made.secret] if answers else [])


def _columns(texts: Sequence[str], room: float) -> tuple[int, int]:
    """How many columns the list takes, and how many rows."""
    widest = max(map(_width, texts)) * _LIST_SIZE + 3
    rows = math.ceil(len(texts) / min(max(int(room // widest), 1), 5))
    return math.ceil(len(texts) / rows), rows


def _with_list(page: Page, texts: list[str], top: float, endless: bool) -> list[Page]:
    room = page.width - 2 * _MARGIN
    columns, rows = _columns(texts, room)
    widest = max(map(_width, texts))
    size = min(_LIST_SIZE, room / widest)
    pitch = room / columns
    left = _MARGIN + max(pitch - widest * size * 0.9, 0) / 2
    if endless:
        page = page._replace(height=max(page.height, top + rows * _LIST_PITCH + _MARGIN))
    pages = [page]
    while True:
        rows = min(math.ceil(len(texts) / columns), int((page.height - _MARGIN - top) / _LIST_PITCH) + 1)
        for at, text in enumerate(texts[: rows * columns]):
            column, row = divmod(at, rows)
            pages[-1].texts.append(Text(left + column * pitch, top + row * _LIST_PITCH, size, text, False))
        if not (texts := texts[rows * columns :]):
            return pages
        pages.append(page._replace(strokes=[], texts=[]))
        top = _MARGIN + _LIST_PITCH
