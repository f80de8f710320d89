"""The marks that SVG and PDF both draw, each over those before it. Lengths are in millimetres."""

import unicodedata
from typing import Literal, NamedTuple

Paper = Literal["a4", "letter"]
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
BLACK, WHITE, GREY, DARK_GREY = "#000000", "#ffffff", "#8a8a8a", "#555555"
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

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
    opacity: float = 1


class Box(NamedTuple):
    """A filled rectangle."""

    x: float
    y: float
    width: float
    height: float
    colour: str


Mark = Text | Stroke | Box


class Page(NamedTuple):
    width: float
    height: float
    marks: list[Mark]


class Frame(NamedTuple):
    """Where a grid or a board lies on the page."""

    left: float
    top: float
    cell: float

    def at(self, x: float, y: float) -> Point:
        return self.left + x * self.cell, self.top + y * self.cell

    def moved(self, x: float, y: float) -> "Frame":
        return Frame(*self.at(x, y), self.cell)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> Box:
        return Box(*self.at(x, y), width * self.cell, height * self.cell, colour)


def is_right_to_left(text: str) -> bool:
    """A line runs the way of its first letter."""
    kinds = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(kinds, "L") != "L"
