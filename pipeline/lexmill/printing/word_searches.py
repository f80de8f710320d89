"""Draw a word search: the cards of the puzzle and of its answer, and the grid itself."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexmill.printing.cards import Card, CellSizes, Figure, difficulty_label, non_empty
from lexmill.printing.graphics import (
    BLACK,
    LABEL_ROOM,
    Frame,
    Graphic,
    Outline,
    Page,
    Point,
    Stroke,
    Text,
)
from lexmill.printing.printables import MOST_ENTRIES, SearchPuzzle
from lexmill.printing.typeface import Typeface, open_typeface
from lexmill.support import limits
from lexmill.support.errors import LexmillError, counted
from lexmill.support.text import column_name
from lexmill.wordsearch.grid import HOLE, Cell, Grid, Occurrence, cells_of, rows_of, tidy

_PUZZLE_CELLS, _ANSWER_CELLS = CellSizes(3.8, 5.8, 12), CellSizes(3.2, 3.2, 4.6)
_PLACES_LISTED, _PLACES_MARKED = 4, 50  # for one entry
_LONGEST_SHOWN = 15  # words in the answer to a puzzle that has no list

_HIGHLIGHTS = ("#f2b705", "#3fa7d6", "#59cd90", "#ee6352", "#b084cc", "#f78c2a")
_UNUSED_COLOUR = "#737373"
_LOOP_RADIUS, _WIDEST_LETTER = 0.43, 0.78  # in cells
_DIRECTIONS = {"E": "right", "S": "down", "W": "left", "N": "up"}
_DIRECTIONS |= {"SE": "down-right", "NE": "up-right", "SW": "down-left", "NW": "up-left"}

Rows = Sequence[Sequence[str]]


def search_card(puzzle: SearchPuzzle, face: Typeface, has_labels: bool) -> Card:
    if not is_drawable(puzzle.grid):
        raise LexmillError(f"a grid with a side over {limits.PRINTED_SIDE} is too large to print on one page")
    if len(puzzle.entries) + len(puzzle.secret) > MOST_ENTRIES:
        raise LexmillError(f"a list of over {MOST_ENTRIES:,} entries is too long to print")
    figure, entries = _figure(puzzle, (), _PUZZLE_CELLS, face, has_labels), tuple(map(tidy, puzzle.entries))
    notes = non_empty(puzzle.lexicon and f"Word list: {puzzle.lexicon}")
    task = " ".join(_instructions(puzzle))
    return Card(_title(puzzle), difficulty_label(puzzle), (task,), figure, entries, notes)


def search_answer(puzzle: SearchPuzzle, face: Typeface, has_labels: bool) -> Card:
    """Return the card of the marked grid. Without labels, it names only unlisted and absent words."""
    lines, shown = _longest_words(puzzle, has_labels) if puzzle.lexicon else _listed_words(puzzle, has_labels)
    found = len({place.word for place in puzzle.places})
    summary = non_empty(
        puzzle.message and f"Message: {tidy(puzzle.message)}",
        puzzle.lexicon and found > len(lines) and f"The longest {len(lines)} of {found:,} words.",
    )
    figure = _figure(puzzle, shown, _ANSWER_CELLS, face, has_labels)
    return Card(_title(puzzle), "", summary, figure, tuple(lines))


def _title(puzzle: SearchPuzzle) -> str:
    return tidy(puzzle.title or "") or "Word search"


def _instructions(puzzle: SearchPuzzle) -> Iterator[str]:
    if not puzzle.lexicon:
        yield f"Find {counted(len(puzzle.entries), 'word')}."
    elif words := {place.word for place in puzzle.places}:
        shortest = counted(min(map(len, words)), "letter")
        yield f"Find words of {shortest} or more. The grid has {len(words):,}."
    else:
        yield "Find as many words as you can."
    if any(place.path for place in puzzle.places):
        yield "Words may bend."
    elif used := {place.direction for place in puzzle.places}:
        *others, last = (name for direction, name in _DIRECTIONS.items() if direction in used)
        names = f"{', '.join(others)} and {last}" if others else last
        yield f"Words run {'in all eight directions' if len(used) == len(_DIRECTIONS) else names}."
    grid = Grid(puzzle.grid)
    if any(place.wraps(grid) for place in puzzle.places):
        yield "Words may leave one edge and enter at the other."
    if puzzle.secret:
        yield f"Also hidden: {counted(len(puzzle.secret), 'secret word')}."
    if puzzle.message:
        yield "The first unused letters spell a message."


def _listed_words(puzzle: SearchPuzzle, has_labels: bool) -> tuple[list[str], list[Occurrence]]:
    """Return the answer's line for each place of each entry, and the occurrences to mark."""
    places = defaultdict(list)
    for place in puzzle.places:
        places[place.entry].append(place)
    lines, shown = [], []
    for entry in (*puzzle.entries, *puzzle.secret):
        found, remark = places[entry], " (secret)" * (entry in puzzle.secret)
        shown += found[:_PLACES_MARKED]
        if has_labels:
            lines += [_answer_line(place) + remark for place in found[:_PLACES_LISTED]]
            lines += non_empty(found[_PLACES_LISTED:] and f"and {len(found) - _PLACES_LISTED:,} more")
        elif found and remark:
            lines.append(tidy(entry) + remark)
        if not found:
            lines.append(f"{tidy(entry)}: absent")
    return lines, shown


def _longest_words(puzzle: SearchPuzzle, has_labels: bool) -> tuple[list[str], list[Occurrence]]:
    """Return lines and occurrences for only the longest words, since all of them would cover the grid."""
    firsts = {place.word: place for place in reversed(puzzle.places)}
    shown = sorted(firsts.values(), key=lambda place: (-len(place.word), place.word))[:_LONGEST_SHOWN]
    return [_answer_line(place) if has_labels else place.word for place in shown], shown


def _answer_line(place: Occurrence) -> str:
    """Write a word's place as on an answer sheet, such as CAT B1 E."""
    return f"{place.word} {column_name(place.x)}{place.y + 1} {place.path or place.direction}"


def _figure(
    puzzle: SearchPuzzle, shown: Sequence[Occurrence], cells: CellSizes, face: Typeface, has_labels: bool
) -> Figure:
    rows, room = _cells_of(puzzle.grid), LABEL_ROOM * has_labels
    width, height = len(rows[0]), len(rows)

    def draw(frame: Frame) -> list[Graphic]:
        inner = frame.moved(room, room)
        # Letters are grouped by colour, since a PDF is quicker to write with fewer changes of style.
        graphics = sorted(draw_grid(rows, shown, inner, face), key=lambda m: m.colour * isinstance(m, Text))
        return [*(inner.labels(width, height) if has_labels else ()), *graphics]

    return Figure(width + room, height + room, cells, "".join(map("".join, rows)), draw)


def _cells_of(rows: Rows) -> Rows:
    return [cells_of(row) if isinstance(row, str) else row for row in rows]


def is_drawable(rows: Rows) -> bool:
    return max(len(rows), len(_cells_of(rows[:1])[0])) <= limits.PRINTED_SIDE


def draw_grid(
    rows: Rows, shown: Sequence[Occurrence], frame: Frame, face: Typeface | None = None, colour: bool = False
) -> list[Graphic]:
    """Draw a grid, with a loop around each occurrence in `shown` or, with `colour`, a band behind it."""
    rows, marks, used = _cells_of(rows), list[Graphic](), set()
    grid = Grid(tuple(rows_of(rows)))
    for at, place in enumerate(shown):
        cells, wraps = place.cells(grid), place.wraps(grid)
        used.update(cells)
        centres = [frame.at(x + 0.5, y + 0.5) for x, y in cells]
        # A word that bends or wraps has each of its letters marked apart.
        spans = zip(centres, centres, strict=True) if place.path or wraps else [(centres[0], centres[-1])]
        for start, end in spans:
            band = Stroke(start, end, frame.cell * 0.72, _HIGHLIGHTS[at % len(_HIGHLIGHTS)], 0.45)
            marks.append(band if colour else _loop(start, end, frame.cell))
    return [
        *_draw_border(rows, frame),
        *marks,
        *_draw_letters(rows, used, frame, face or open_typeface(None)),
    ]


def grid_page(rows: Rows, shown: Sequence[Occurrence]) -> Page:
    """Return a page for the screen that has only the grid, and is just as large."""
    frame, rows = Frame(1, 1, 7), _cells_of(rows)
    return Page(*frame.at(len(rows[0]) + 0.2, len(rows) + 0.2), draw_grid(rows, shown, frame, colour=True))


def _draw_border(rows: Rows, frame: Frame) -> Iterator[Stroke]:
    """Draw every edge between a letter and a hole or the margin."""
    letters = {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != HOLE}
    for y in range(len(rows) + 1):
        for x in range(len(rows[0]) + 1):
            if ((x, y) in letters) != ((x, y - 1) in letters):
                yield Stroke(frame.at(x, y), frame.at(x + 1, y), 0.4)
            if ((x, y) in letters) != ((x - 1, y) in letters):
                yield Stroke(frame.at(x, y), frame.at(x, y + 1), 0.4)


def _loop(start: Point, end: Point, cell: float) -> Outline:
    """Draw a half circle around each end of a word, and so two straight lines between them."""
    along, radius = math.atan2(end[1] - start[1], end[0] - start[0]), cell * _LOOP_RADIUS
    points = [
        (x + radius * math.cos(angle), y + radius * math.sin(angle))
        for (x, y), outwards in ((end, along), (start, along + math.pi))
        for angle in (outwards + math.pi * step / 10 for step in range(-5, 6))
    ]
    return Outline(points, cell * 0.05)


def _draw_letters(rows: Rows, used: set[Cell], frame: Frame, face: Typeface) -> Iterator[Text]:
    """Draw the letters, smaller where several share a cell. If any are `used`, the rest are grey."""
    usual = frame.letter_size(0.56)
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell != HOLE:
                size = min(usual, _WIDEST_LETTER / max(face.width(cell), 1)) if cell[1:] else usual
                colour = _UNUSED_COLOUR if used and (x, y) not in used else BLACK
                yield Text(*frame.at(x + 0.5, y + 0.5 + size * 0.36), frame.cell * size, cell, colour=colour)
