"""Sizes of paper, and the gutter that a bound book needs. Lengths are in mm."""

import re

from lexmill.support.errors import InputError, quoted

Paper = str  # a name such as a4, or a size such as 6x9in

PAPERS = {
    "a3": (297.0, 420.0),
    "a4": (210.0, 297.0),
    "a5": (148.0, 210.0),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
}
_LEAST_SIDE, _MOST_SIDE, _MOST_GUTTER = 100, 1200, 30

_UNITS = {"mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4, "inches": 25.4, '"': 25.4}
_NUMBER, _UNIT = r" *(\d{1,4}(?:[.,]\d{1,4})?|\.\d{1,4}) *", f"({'|'.join(_UNITS)})"

# By the most pages. With a book's margin, each is about 6 mm more than Amazon KDP asks for on the inner side.
_GUTTERS = {150: 4.0, 300: 7.0, 500: 10.0, 700: 13.0}
_THICKEST_GUTTER = 16.0


def is_named(paper: Paper) -> bool:
    return paper.lower() in PAPERS


def paper_size(paper: Paper) -> tuple[float, float]:
    """Return the width and the height of a paper that is given by its name, or as in 6x9in."""
    if is_named(paper):
        return PAPERS[paper.lower()]
    if found := re.fullmatch(f"{_NUMBER}{_UNIT}? *[x×]{_NUMBER}{_UNIT} *", paper.lower()):
        size = _in_mm(found[1], found[2] or found[4]), _in_mm(found[3], found[4])
        if all(_LEAST_SIDE <= side <= _MOST_SIDE for side in size):
            return size
    expected = (
        f"{', '.join(PAPERS)}, or sides of {_LEAST_SIDE} to {_MOST_SIDE:,} mm, as in 6x9in or 148x210mm"
    )
    raise InputError(None, "settings", f"{quoted(paper)} is no paper size; expected {expected}")


def gutter_width(gutter: str | None, pages: int) -> float:
    """Return the width of a gutter such as 0.25in. If none is given, choose one for so many pages."""
    if gutter is None:
        return next((width for most, width in _GUTTERS.items() if pages <= most), _THICKEST_GUTTER)
    found = re.fullmatch(f"{_NUMBER}{_UNIT} *", "0mm" if gutter == "0" else gutter.lower())
    if found and (width := _in_mm(found[1], found[2])) <= _MOST_GUTTER:
        return width
    expected = f"up to {_MOST_GUTTER} mm, as in 6mm or 0.25in"
    raise InputError(None, "settings", f"{quoted(gutter)} is no gutter; expected {expected}")


def _in_mm(number: str, unit: str) -> float:
    return float(number.replace(",", ".")) * _UNITS[unit]
