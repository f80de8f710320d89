"""Drawing a word search: the cards of the puzzle and of its answer, and the grid itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexmill.printing.cards import Card, CellSizes, Figure, difficulty_label, non_empty
from lexmill.printing.graphics import BLACK, GREY, LABEL_ROOM, Frame, Graphic, Page, Stroke, Text
from lexmill.printing.printables import MOST_ENTRIES, SearchPuzzle
from lexmill.support import limits
from lexmill.support.errors import LexmillError, counted
from lexmill.support.text import column_name
from lexmill.wordsearch.grid import HOLE, Grid, Occurrence, tidy

_PUZZLE_CELLS, _ANSWER_CELLS = CellSizes(3.8, 5.8, 12), CellSizes(3.2, 3.2, 4.6)
_PLACES_LISTED, _PLACES_HIGHLIGHTED = 4, 50  # for one entry
_LONGEST_SHOWN = 15  # words in the answer to a puzzle that has no list

_HIGHLIGHTS = ("#f2b705", "#3fa7d6", "#59cd90", "#ee6352", "#b084cc", "#f78c2a")


def search_card(puzzle: SearchPuzzle) -> Card:
    check_side(puzzle.grid)
    if len(puzzle.entries) + len(puzzle.secret) > MOST_ENTRIES:
        raise LexmillError(f"a list of over {MOST_ENTRIES:,} entries is too long to print")
    figure, entries = _figure(puzzle, (), _PUZZLE_CELLS), tuple(map(tidy, puzzle.entries))
    notes = non_empty(puzzle.lexicon and f"Word list: {puzzle.lexicon}")
    task = " ".join(_instructions(puzzle))
    return Card(_title(puzzle), difficulty_label(puzzle), (task,), figure, entries, notes)


def search_answer(puzzle: SearchPuzzle) -> Card:
    lines, shown = _longest_words(puzzle) if puzzle.lexicon else _listed_words(puzzle)
    found = len({place.word for place in puzzle.places})
    summary = non_empty(
        puzzle.message and f"Message: {tidy(puzzle.message)}",
        puzzle.lexicon and found > len(lines) and f"The longest {len(lines)} of {found:,} words.",
    )
    return Card(_title(puzzle), "", summary, _figure(puzzle, shown, _ANSWER_CELLS), tuple(lines))


def hints(secret_words: int, has_message: bool) -> Iterator[str]:
    """Yield the sentences that tell a solver of the secret words and the message."""
    if secret_words:
        yield f"Also hidden: {counted(secret_words, 'secret word')}."
    if has_message:
        yield "The first unused letters spell a message."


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
    if any(place.wraps(Grid(puzzle.grid)) for place in puzzle.places):
        yield "Words may leave one edge and enter at the other."
    yield from hints(len(puzzle.secret), bool(puzzle.message))


def _listed_words(puzzle: SearchPuzzle) -> tuple[list[str], list[Occurrence]]:
    """Return the answer's line for each place of each entry, and the occurrences to highlight."""
    places = defaultdict(list)
    for place in puzzle.places:
        places[place.entry].append(place)
    lines, shown = [], []
    for entry in (*puzzle.entries, *puzzle.secret):
        found, remark = places[entry], " (secret)" * (entry in puzzle.secret)
        lines += [_answer_line(place) + remark for place in found[:_PLACES_LISTED]]
        shown += found[:_PLACES_HIGHLIGHTED]
        if len(found) > _PLACES_LISTED:
            lines.append(f"and {len(found) - _PLACES_LISTED:,} more")
        if not found:
            lines.append(f"{tidy(entry)}: absent")
    return lines, shown


def _longest_words(puzzle: SearchPuzzle) -> tuple[list[str], list[Occurrence]]:
    """Return lines and occurrences for only the longest words, since all of them would cover the grid."""
    firsts = {place.word: place for place in reversed(puzzle.places)}
    shown = sorted(firsts.values(), key=lambda place: (-len(place.word), place.word))[:_LONGEST_SHOWN]
    return list(map(_answer_line, shown)), shown


def _answer_line(place: Occurrence) -> str:
    """Write a word's place as on an answer sheet, such as CAT B1 E."""
    return f"{place.word} {column_name(place.x)}{place.y + 1} {place.path or place.direction}"


def _figure(puzzle: SearchPuzzle, shown: Sequence[Occurrence], cells: CellSizes) -> Figure:
    width, height = len(puzzle.grid[0]), len(puzzle.grid)

    def draw(frame: Frame) -> list[Graphic]:
        inner = frame.moved(LABEL_ROOM, LABEL_ROOM)
        # Letters are grouped by colour, since a PDF is quicker to write with fewer changes of style.
        graphics = sorted(draw_grid(puzzle.grid, shown, inner), key=lambda m: m.colour * isinstance(m, Text))
        return [*inner.labels(width, height), *graphics]

    return Figure(width + LABEL_ROOM, height + LABEL_ROOM, cells, "".join(puzzle.grid), draw)


def is_drawable(rows: Sequence[str]) -> bool:
    return max(len(rows), len(rows[0])) <= limits.PRINTED_SIDE


def check_side(rows: Sequence[str]) -> None:
    if not is_drawable(rows):
        raise LexmillError(f"a grid with a side over {limits.PRINTED_SIDE} is too small to read on one page")


def draw_grid(rows: tuple[str, ...], shown: Sequence[Occurrence], frame: Frame) -> list[Graphic]:
    """Draw a grid, with the occurrences in `shown` highlighted."""
    grid = Grid(rows)
    highlights = _draw_highlights(grid, shown, frame)
    return [*_draw_outline(grid, frame), *highlights, *_draw_letters(grid, shown, frame)]


def grid_page(rows: tuple[str, ...], shown: Sequence[Occurrence]) -> Page:
    """Return a page that has only the grid, and is just as large."""
    frame = Frame(1, 1, 7)
    return Page(*frame.at(len(rows[0]) + 0.2, len(rows) + 0.2), draw_grid(rows, shown, frame))


def _draw_outline(grid: Grid, frame: Frame) -> Iterator[Stroke]:
    """Draw every edge between a letter and a hole or the margin."""
    letters = {(x, y) for y, row in enumerate(grid.rows) for x, cell in enumerate(row) if cell != HOLE}
    for y in range(grid.height + 1):
        for x in range(grid.width + 1):
            if ((x, y) in letters) != ((x, y - 1) in letters):
                yield Stroke(frame.at(x, y), frame.at(x + 1, y), 0.4)
            if ((x, y) in letters) != ((x - 1, y) in letters):
                yield Stroke(frame.at(x, y), frame.at(x, y + 1), 0.4)


def _draw_highlights(grid: Grid, shown: Sequence[Occurrence], frame: Frame) -> Iterator[Stroke]:
    """Draw one stroke through each straight word, and a dot on each letter of one that bends or wraps."""
    for at, found in enumerate(shown):
        centres = [frame.at(x + 0.5, y + 0.5) for x, y in found.cells(grid)]
        is_straight = not found.path and not found.wraps(grid)
        for start, end in [(centres[0], centres[-1])] if is_straight else zip(centres, centres, strict=True):
            yield Stroke(start, end, frame.cell * 0.72, _HIGHLIGHTS[at % len(_HIGHLIGHTS)], 0.45)


def _draw_letters(grid: Grid, shown: Sequence[Occurrence], frame: Frame) -> Iterator[Text]:
    """Draw the letters. If any words are shown, the letters outside them are grey."""
    used = {cell for found in shown for cell in found.cells(grid)}
    for y, row in enumerate(grid.rows):
        for x, letter in enumerate(row):
            if letter != HOLE:
                colour = GREY if shown and (x, y) not in used else BLACK
                yield Text(*frame.at(x + 0.5, y + 0.7), frame.cell * 0.56, letter, colour=colour)
