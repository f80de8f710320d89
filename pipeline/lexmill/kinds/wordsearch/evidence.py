"""The two questions that settle every doubt: does the grid hold this text, and is the text a word anyway."""

import functools
from collections.abc import Sequence

from lexmill.support import limits
from lexmill.wordsearch.english import is_english
from lexmill.wordsearch.grid import HOLE, Grid, unaccented, upper, word_of
from lexmill.wordsearch.scanner import Scanner

SAMPLE = 30
_CELLS_SCANNED = 250_000_000  # what is still in doubt after so many is settled without evidence


class Evidence:
    """What can be found in some rows, which may be ragged."""

    def __init__(self, rows: Sequence[str]) -> None:
        self._rows = [row[: limits.GRID_SIDE] for row in rows[: limits.GRID_SIDE]]
        self._width = max(map(len, self._rows))
        self._questions = _CELLS_SCANNED // (len(self._rows) * self._width)
        self._known: dict[str, bool] = {}
        self.side = max(self._width, len(self._rows))

    @functools.cached_property
    def _scanner(self) -> Scanner:
        return Scanner(Grid(tuple(upper(row).ljust(self._width, HOLE) for row in self._rows)))

    def holds(self, text: str) -> bool:
        if text not in self._known and len(self._known) < self._questions:
            word = word_of(text[: 2 * limits.GRID_SIDE])
            spellings = [word] if word.isascii() else [word, "".join(map(unaccented, word))]
            self._known[text] = any(spelling in self._scanner for spelling in spellings)
        return self._known.get(text, False)

    def holds_words(self, text: str) -> bool:
        """As one phrase, or word by word. Any grid holds the short words of a sentence by chance."""
        words = text.split()[:SAMPLE]
        return self.holds(text) or 2 * sum(len(word) > 2 and self.holds(word) for word in words) > len(words)

    def holds_half(self, texts: Sequence[str]) -> bool:
        sample = [text for text in texts[:SAMPLE] if len(text) > 2] or texts[:SAMPLE]
        return 2 * sum(map(self.holds_words, sample)) >= max(len(sample), 1)


def reads_as_words(rows: Sequence[str]) -> bool:
    """Whether lines of one length are sorted, capitalised or in the dictionary, as no grid's rows are."""
    sample = list(rows[:SAMPLE])
    if (len(set(sample)) > 4 and sample == sorted(sample, key=str.lower)) or all(map(str.istitle, sample)):
        return True
    return 3 * sum(map(is_english, sample)) >= 2 * len(sample)
