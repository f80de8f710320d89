"""Two clues to what a run of letters is: words can be found in the grid, and rows cannot be spoken."""

import functools
import re
from collections.abc import Callable

from pipeline import limits
from pipeline.wordsearch.grid import HOLE, Grid, unaccented, upper, word_of
from pipeline.wordsearch.scanner import Scanner

Occurs = Callable[[str], bool]
"""Whether a text's letters can be found in the grid."""

_VOWELS = "AEIOUYАЕИІОУЫЭЮЯЄΑΕΗΙΟΥΩ"
_UNSPEAKABLE = re.compile(f"[^{_VOWELS}.]{{4}}|[{_VOWELS}]{{4}}|^[^{_VOWELS}]+$")
_SAMPLE = 100
_CELLS_SCANNED = 250_000_000  # for evidence; what is still in doubt then is settled without it


def scanner_of(rows: list[str]) -> Scanner:
    """Of rows that may be ragged."""
    rows = [row[: limits.GRID_SIDE] for row in rows[: limits.GRID_SIDE]]
    width = max(map(len, rows))
    return Scanner(Grid(tuple(upper(row).ljust(width, HOLE) for row in rows)))


def evidence_of(rows: list[str]) -> Occurs:
    scanner = functools.cache(lambda: scanner_of(rows))
    questions = _CELLS_SCANNED // max(len(rows) * max(map(len, rows)), 1)
    known: dict[str, bool] = {}

    def occurs(text: str) -> bool:
        if text not in known and len(known) < questions:
            known[text] = word_of(text[: 2 * limits.GRID_SIDE]) in scanner()
        return known.get(text, False)

    return occurs


def is_unspeakable(row: str) -> bool:
    row = upper(row[:_SAMPLE])
    return bool(_UNSPEAKABLE.search(row if row.isascii() else "".join(map(unaccented, row))))


def is_gibberish(rows: list[str]) -> bool:
    """Whether rows look like random letters, and unlike a list of words."""
    sample = [upper(row[:_SAMPLE]) for row in rows[:_SAMPLE]]
    if len(sample) > 4 and sample == sorted(sample):
        return False
    return sum(map(is_unspeakable, sample)) > max(1, 0.3 * len(sample))
