"""Solving: every occurrence of a puzzle's words, or of a word list's."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexmill.lexicon.wordlist import WordList
from lexmill.support.errors import Warn, quoted
from lexmill.wordsearch import trees, walk
from lexmill.wordsearch.grid import DIRECTIONS, HOLE, STEPS, WILDCARD, Entry, Grid, Occurrence, unaccented
from lexmill.wordsearch.options import SearchOptions
from lexmill.wordsearch.scanner import Scanner

USUAL = SearchOptions()

# Scanning reads the grid once per word. Walking reads it once in all, but starts slowly.
_SCAN_WORDS = 200
_SCAN_READS = 10_000_000


class Solution(NamedTuple):
    grid: Grid
    occurrences: list[Occurrence]  # by entry (or longest word first), then in reading order
    absent: list[Entry]

    def used(self) -> bytearray:
        """For each cell in reading order, whether a word passes through it."""
        width, height = self.grid.width, self.grid.height
        used = bytearray(width * height)
        for found in self.occurrences:
            word, _, x, y, direction, path = found
            (dx, dy), steps = STEPS[direction], len(word) - 1
            if not path and steps and 0 <= x + dx * steps < width and 0 <= y + dy * steps < height:
                first, stride = y * width + x, dy * width + dx
                first = min(first, first + steps * stride)
                used[first : first + steps * abs(stride) + 1 : abs(stride)] = b"\1" * len(word)
            else:
                for x, y in found.cells(self.grid):
                    used[y * width + x] = 1
        return used

    def leftover(self) -> str:
        """The letters that no word uses, in reading order."""
        cells = zip("".join(self.grid.rows), self.used(), strict=True)
        return "".join([letter for letter, used in cells if not used]).replace(HOLE, "")


def find(grid: Grid, entries: Sequence[Entry], options: SearchOptions = USUAL) -> list[Occurrence]:
    """Every occurrence of entries whose words all differ."""
    is_long = len(entries) > max(_SCAN_WORDS, _SCAN_READS // (grid.width * grid.height))
    if is_long or options.wrap or options.bends or WILDCARD in "".join([word for _, word in entries]):
        found = walk.walk(grid, trees.tree_of_entries(entries), options) if entries else []
    else:
        found = Scanner(grid).find(entries, options.allowed_directions())
    return _in_list_order(_once_each(grid, found, options), entries)


def solve(grid: Grid, entries: Sequence[Entry], options: SearchOptions, warn: Warn) -> Solution:
    found = find(grid, entries, options)
    if plain := _find_unaccented(grid, _absent(entries, found), options):
        example = f"{quoted(plain[0].entry or '')} as {plain[0].word}"
        warn(None, "accents", f"the grid lacks some accented letters of the list; found {example}")
        found = _in_list_order(found + plain, entries)
    return Solution(grid, found, _absent(entries, found))


def solve_with_wordlist(grid: Grid, wordlist: WordList, options: SearchOptions, warn: Warn) -> Solution:
    """Every word of the list from `options.min_length` letters up."""
    tree = trees.tree_of_wordlist(wordlist)
    if foreign := "".join(sorted(set("".join(grid.rows)) - set(tree.alphabet + HOLE))):
        warn(None, "alphabet", f"the word list {wordlist.name} lacks {quoted(foreign)}; see --wordlist")
    found = walk.walk(grid, tree, options, options.min_length)
    return Solution(grid, _once_each(grid, found, options), [])


def _once_each(grid: Grid, found: list[Occurrence], options: SearchOptions) -> list[Occurrence]:
    """Drop second readings of the same cells: a palindrome's, or either way round a narrow grid."""
    narrow = options.wrap and min(grid.width, grid.height) <= 2
    words = {word for word in {one.word for one in found} if narrow or word == word[::-1]}
    if not words:
        return found
    readings: dict[object, Occurrence] = {}
    doubtful = [one for one in found if one.word in words]
    for one in sorted(doubtful, key=lambda one: DIRECTIONS.index(one.direction)):
        cells = one.cells(grid)
        readings.setdefault((one.word, one.entry, *min(cells, cells[::-1])), one)
    first = set(readings.values())
    return [one for one in found if one.word not in words or one in first]


def _in_list_order(found: list[Occurrence], entries: Sequence[Entry]) -> list[Occurrence]:
    places: dict[str | None, int] = {text: place for place, (text, _) in enumerate(entries)}
    return sorted(found, key=lambda one: (places[one.entry], one.y, one.x, one.direction, one.path or ""))


def _absent(entries: Sequence[Entry], found: list[Occurrence]) -> list[Entry]:
    present = {one.entry for one in found}
    return [entry for entry in entries if entry.text not in present]


def _find_unaccented(grid: Grid, absent: list[Entry], options: SearchOptions) -> list[Occurrence]:
    """Many puzzles keep accents in the list and leave them out of the grid."""
    accented = [entry for entry in absent if not entry.word.isascii()]
    if not accented:
        return []
    letters = set("".join(grid.rows) + WILDCARD)
    texts: dict[str, list[str]] = defaultdict(list)  # CÔTÉ and CÔTE may both become COTE
    for text, word in accented:
        plain = "".join(letter if letter in letters else unaccented(letter) for letter in word)
        if plain and plain != word:
            texts[plain].append(text)
    found = find(grid, [Entry(plain, plain) for plain in texts], options)
    return [one._replace(entry=text) for one in found for text in texts[one.entry or ""]]
