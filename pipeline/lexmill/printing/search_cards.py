"""The cards of a word search."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexmill.printing.cards import Card, Cells, Figure, difficulty_of, said
from lexmill.printing.grids import LABEL_ROOM, check_side, grid_marks, labels
from lexmill.printing.page_marks import Frame, Mark, Text
from lexmill.printing.printables import MOST_ENTRIES, SearchPuzzle
from lexmill.support.errors import LexmillError, counted
from lexmill.support.text import column_name
from lexmill.wordsearch.grid import Grid, Occurrence, tidy

_PUZZLE_CELLS, _ANSWER_CELLS = Cells(3.8, 5.8, 12), Cells(3.2, 3.2, 4.6)
_PLACES_SHOWN, _PLACES_MARKED = 4, 50  # of one entry
_LONGEST_SHOWN = 15  # of the words in a puzzle that has no list


def search_card(puzzle: SearchPuzzle) -> Card:
    check_side(puzzle.grid)
    if len(puzzle.entries) + len(puzzle.secret) > MOST_ENTRIES:
        raise LexmillError(f"a list of over {MOST_ENTRIES:,} entries is too long to print")
    figure, entries = _figure(puzzle, (), _PUZZLE_CELLS), tuple(map(tidy, puzzle.entries))
    notes = said(puzzle.lexicon and f"Word list: {puzzle.lexicon}")
    return Card(_title(puzzle), difficulty_of(puzzle), (" ".join(_task(puzzle)),), figure, entries, notes)


def search_answer(puzzle: SearchPuzzle) -> Card:
    lines, shown = _longest_words(puzzle) if puzzle.lexicon else _listed_words(puzzle)
    found = len({place.word for place in puzzle.places})
    summary = said(
        puzzle.message and f"Message: {tidy(puzzle.message)}",
        puzzle.lexicon and found > len(lines) and f"The longest {len(lines)} of {found:,} words.",
    )
    return Card(_title(puzzle), "", summary, _figure(puzzle, shown, _ANSWER_CELLS), tuple(lines))


def hints(secret_words: int, has_message: bool) -> Iterator[str]:
    """Of what a grid holds beside its list."""
    if secret_words:
        yield f"Also hidden: {counted(secret_words, 'secret word')}."
    if has_message:
        yield "The first unused letters spell a message."


def _title(puzzle: SearchPuzzle) -> str:
    return tidy(puzzle.title or "") or "Word search"


def _task(puzzle: SearchPuzzle) -> Iterator[str]:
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
    """The lines of the answer, and the places to mark."""
    places = defaultdict(list)
    for place in puzzle.places:
        places[place.entry].append(place)
    lines, shown = [], []
    for entry in (*puzzle.entries, *puzzle.secret):
        found, remark = places[entry], " (secret)" * (entry in puzzle.secret)
        lines += [_written(place) + remark for place in found[:_PLACES_SHOWN]]
        shown += found[:_PLACES_MARKED]
        if len(found) > _PLACES_SHOWN:
            lines.append(f"and {len(found) - _PLACES_SHOWN:,} more")
        if not found:
            lines.append(f"{tidy(entry)}: absent")
    return lines, shown


def _longest_words(puzzle: SearchPuzzle) -> tuple[list[str], list[Occurrence]]:
    """Marking every word of a word list would cover the grid."""
    firsts = {place.word: place for place in reversed(puzzle.places)}
    shown = sorted(firsts.values(), key=lambda place: (-len(place.word), place.word))[:_LONGEST_SHOWN]
    return list(map(_written, shown)), shown


def _written(place: Occurrence) -> str:
    """As on an answer sheet."""
    return f"{place.word} {column_name(place.x)}{place.y + 1} {place.path or place.direction}"


def _figure(puzzle: SearchPuzzle, shown: Sequence[Occurrence], cells: Cells) -> Figure:
    width, height = len(puzzle.grid[0]), len(puzzle.grid)

    def draw(frame: Frame) -> list[Mark]:
        inner = frame.moved(LABEL_ROOM, LABEL_ROOM)
        # The letters of one colour go together, which is quicker to write.
        marks = sorted(grid_marks(puzzle.grid, shown, inner), key=lambda m: m.colour * isinstance(m, Text))
        return [*labels(width, height, inner), *marks]

    return Figure(width + LABEL_ROOM, height + LABEL_ROOM, cells, "".join(puzzle.grid), draw)
