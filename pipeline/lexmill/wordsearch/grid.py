"""The vocabulary of a word search.

A *grid* is a rectangle of *cells*, each a letter or a *hole*. An *entry* is an item of the puzzle's list
as people read it ("New Hampshire"); its *word* is its letters in upper case (NEWHAMPSHIRE). An
*occurrence* is one place where a word can be read.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from lexmill.support.errors import quoted

HOLE = "."
WILDCARD = "?"

STEPS = {
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
    "N": (0, -1),
    "NE": (1, -1),
}
DIRECTIONS = tuple(STEPS)  # a palindrome is reported in the first of its two directions

_NON_LETTERS = re.compile("[^A-Za-z]+")

Cell = tuple[int, int]


class Grid(NamedTuple):
    rows: tuple[str, ...]  # upper case, and all of one length

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)


class Entry(NamedTuple):
    text: str
    word: str


class Puzzle(NamedTuple):
    rows: tuple[str, ...]  # in the letter case that they were written in
    entries: tuple[Entry, ...]
    title: str | None = None

    @property
    def grid(self) -> Grid:
        return Grid(tuple(map(upper, self.rows)))


class Occurrence(NamedTuple):
    word: str
    entry: str | None  # the text of its entry; None if the word is from a word list
    x: int
    y: int
    direction: str
    path: str | None = None  # of a word that bends: the direction of each step

    def cells(self, grid: Grid) -> list[Cell]:
        """Return the cell of each letter, in the order of the word."""
        width, height = grid.width, grid.height
        cells = [(x := self.x, y := self.y)]
        for direction in self._directions():
            dx, dy = STEPS[direction]
            cells.append((x := (x + dx) % width, y := (y + dy) % height))
        return cells

    def wraps(self, grid: Grid) -> bool:
        """Return whether the word leaves one edge of the grid and enters at the opposite one."""
        steps = zip(self.cells(grid), map(STEPS.__getitem__, self._directions()), strict=False)
        return not all(0 <= x + dx < grid.width and 0 <= y + dy < grid.height for (x, y), (dx, dy) in steps)

    def end(self, grid: Grid) -> Cell:
        if self.path:
            return self.cells(grid)[-1]
        (dx, dy), steps = STEPS[self.direction], len(self.word) - 1
        return (self.x + dx * steps) % grid.width, (self.y + dy * steps) % grid.height

    def _directions(self) -> list[str]:
        return self.path.split() if self.path else [self.direction] * (len(self.word) - 1)


def upper(text: str) -> str:
    """Return the text in upper case without changing its length, since ß must stay in one cell."""
    whole = text.upper()
    if len(whole) == len(text):
        return whole
    return "".join(c.upper() if len(c.upper()) == 1 else c for c in text.replace("ß", "ẞ"))


def is_letter(character: str) -> bool:
    """Count vowel signs as letters, which some scripts need, but not apostrophes or emoji selectors."""
    if character.isalpha():
        return character not in "ʼʻ"
    return unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"


def tidy(text: str) -> str:
    """Return the text as one line of printable characters, with composed accents."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def word_of(text: str, keep: str = "") -> str:
    """Return the text's letters in upper case, dropping all else but the characters in `keep`."""
    if text.isalpha() and text.isascii():
        return text.upper()
    if text.isascii() and not keep:
        return _NON_LETTERS.sub("", text).upper()
    return upper("".join(c for c in text if is_letter(c) or c in keep))


def unaccented(letter: str) -> str:
    spelt_out = {"ẞ": "SS", "Œ": "OE", "Æ": "AE", "Ø": "O", "Ł": "L"}
    return spelt_out.get(letter) or "".join(filter(str.isalpha, unicodedata.normalize("NFD", letter)))


def parse_directions(names: Iterable[str]) -> tuple[str, ...]:
    """Parse compass points in any case and order, and return them in the order of DIRECTIONS."""
    chosen = [name.upper() for text in names for name in re.findall(r"[^\s,]+", text)]
    for name in chosen:
        if name not in STEPS:
            raise ValueError(f"{quoted(name)} is no direction; expected some of {', '.join(DIRECTIONS)}")
    if not chosen:
        raise ValueError(f"no direction is given; expected some of {', '.join(DIRECTIONS)}")
    return tuple(name for name in DIRECTIONS if name in chosen)
