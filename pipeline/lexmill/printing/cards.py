"""A card: what is said and drawn of one puzzle or one answer, wherever it comes to lie."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from lexmill.printing.page_marks import Frame, Mark
from lexmill.printing.printables import Printable


class Cells(NamedTuple):
    """The sides that a figure's cells may have. Only a figure too large for a page gets smaller ones."""

    least: float
    usual: float
    most: float


class Figure(NamedTuple):
    width: float  # in cells
    height: float
    cells: Cells
    letters: str  # those that the font needs
    draw: Callable[[Frame], Iterable[Mark]]


NO_FIGURE = Figure(0, 0, Cells(1, 1, 1), "", lambda frame: ())


class Card(NamedTuple):
    """From top to bottom."""

    heading: str
    aside: str = ""  # at the heading's right
    lines: tuple[str, ...] = ()
    figure: Figure = NO_FIGURE
    entries: tuple[str, ...] = ()  # in columns, under the figure or beside it
    notes: tuple[str, ...] = ()  # in small print
    number: int | None = None  # at the heading's left

    def texts(self) -> list[str]:
        return [self.heading, self.aside, *self.lines, self.figure.letters, *self.entries, *self.notes]


def difficulty_of(puzzle: Printable) -> str:
    return f"Difficulty {puzzle.difficulty}/5" if puzzle.difficulty else ""


def said(*texts: object) -> tuple[str, ...]:
    """Those that are texts, and not empty."""
    return tuple(text for text in texts if text and isinstance(text, str))
