"""The usual search, a short list of straight words, done by `str.find`.

With a line end after each row, a direction is a fixed stride through the text of the grid, and the line
ends stop words at the edges. The slices of all strides, then the same backwards, make one string.
"""

from collections.abc import Iterable

from lexmill.wordsearch import bounds
from lexmill.wordsearch.grid import DIRECTIONS, Entry, Grid, Occurrence


class Scanner:
    """Every line of a grid, in all eight directions."""

    def __init__(self, grid: Grid) -> None:
        self._pitch = pitch = grid.width + 1
        flat = "\n".join(grid.rows)
        self._span = span = len(flat) + 2 * (pitch + 1)  # the length of one direction's text
        self._slices: list[tuple[int, int]] = []
        texts = []
        for stride in (1, pitch + 1, pitch, pitch - 1):
            length = span // stride
            padded = flat.ljust(length * stride, "\n")
            texts.append("".join([padded[start::stride] for start in range(stride)]).ljust(span, "\n"))
            self._slices.append((stride, length))
        self._text = "".join(texts + [text[::-1] for text in texts])

    def __contains__(self, word: str) -> bool:
        return bool(word) and word in self._text

    def count(self, letters: str) -> int:
        return self._text.count(letters)

    def find(self, entries: Iterable[Entry], directions: tuple[str, ...]) -> list[Occurrence]:
        """By entry, then by direction. A palindrome is found from both ends."""
        found: list[Occurrence] = []
        find, span, pitch, slices = self._text.find, self._span, self._pitch, self._slices
        for text, word in entries:
            at = find(word)
            while at >= 0:
                way, offset = divmod(at, span)
                if DIRECTIONS[way] in directions:
                    stride, length = slices[way % 4]
                    start, steps = divmod(offset if way < 4 else span - 1 - offset, length)
                    y, x = divmod(start + steps * stride, pitch)
                    found.append(Occurrence(word, text, x, y, DIRECTIONS[way]))
                    if len(found) > bounds.OCCURRENCES:
                        raise bounds.too_many_occurrences()
                at = find(word, at + 1)
        return found
