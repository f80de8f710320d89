"""The text, lines and boxes that SVG and PDF both draw, each over those before it. Lengths are in mm."""

import functools
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lexmill.support.text import column_name

BLACK, WHITE, GREY, DARK_GREY = "#000000", "#ffffff", "#8a8a8a", "#555555"
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LABEL_ROOM = 0.85  # cells to the left of a grid and above it, for its labels
LARGEST_LETTER = 0.72  # in cells
_LABEL_COLOUR = "#707070"

Point = tuple[float, float]


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    size: float
    text: str
    anchor: float = CENTRE  # the share of its width that lies left of x
    colour: str = BLACK


class Stroke(NamedTuple):
    """A straight line with round ends, and so a disc if it ends where it starts."""

    start: Point
    end: Point
    width: float
    colour: str = BLACK
    opacity: float = 1  # only SVG uses it


class Box(NamedTuple):
    """A filled rectangle."""

    x: float
    y: float
    width: float
    height: float
    colour: str


class Outline(NamedTuple):
    """A closed line through some points, with nothing filled in."""

    points: list[Point]
    width: float
    colour: str = BLACK


Graphic = Text | Stroke | Box | Outline


class Page(NamedTuple):
    width: float
    height: float
    graphics: list[Graphic]


class Frame(NamedTuple):
    """Converts the cells of a grid or a board to places on the page."""

    left: float
    top: float
    cell: float
    smallest: float = 0  # the size that letters should have at least

    def at(self, x: float, y: float) -> Point:
        return self.left + x * self.cell, self.top + y * self.cell

    def moved(self, x: float, y: float) -> "Frame":
        return Frame(*self.at(x, y), self.cell, self.smallest)

    def letter_size(self, usual: float) -> float:
        """Return the size of a letter, in cells. It is above the usual one if it would be too small."""
        return max(usual, min(self.smallest / self.cell, LARGEST_LETTER))

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> Box:
        return Box(*self.at(x, y), width * self.cell, height * self.cell, colour)

    def labels(self, width: int, height: int) -> Iterator[Text]:
        """Draw the column letters above a grid or a board, and the row numbers to its left."""
        size = min(self.cell * 0.48, max(2.8, self.smallest))
        for x in range(width):
            yield Text(*self.at(x + 0.5, -0.25), size, column_name(x), colour=_LABEL_COLOUR)
        for y in range(height):
            left, middle = self.at(-0.2, y + 0.5)
            yield Text(left, middle + size * 0.36, size, str(y + 1), RIGHT, _LABEL_COLOUR)


def in_grey(graphic: Graphic) -> Graphic:
    grey = _grey_of(graphic.colour)
    return graphic if grey == graphic.colour else graphic._replace(colour=grey)


@functools.cache
def _grey_of(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#" + f"{round(0.3 * red + 0.59 * green + 0.11 * blue):02x}" * 3


def is_right_to_left(text: str) -> bool:
    """Return whether the first letter of the text is in a right-to-left script, which sets its direction."""
    kinds = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(kinds, "L") != "L"
