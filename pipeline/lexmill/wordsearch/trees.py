"""Prefix trees that many paths walk at once: one for a puzzle's list, one for a whole word list."""

import functools
import string
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.lexicon.arrays import IS_WORD, ROOT
from lexmill.lexicon.compiled import CompiledList, read_compiled
from lexmill.lexicon.indices import load_lexicon
from lexmill.lexicon.languages import Letters, language_of
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import BUNDLED, WordList, WrongAlphabetError, read_entries
from lexmill.support import limits
from lexmill.wordsearch.grid import WILDCARD, Entry

Numbers = NDArray[np.int64]


class Tree(NamedTuple):
    alphabet: str  # letter i has code i + 1; other letters have the next code, and holes the one after
    follow: Callable[[Numbers, Numbers], tuple[Numbers, Numbers]]
    """From prefixes and a letter for each: the indices of those that go on, and their new prefixes."""
    is_word: Callable[[Numbers], NDArray[np.bool_]]
    entries: dict[int, Entry]  # by prefix; empty for a word list


def tree_of_entries(entries: Sequence[Entry]) -> Tree:
    alphabet = "".join(sorted(set().union(*(entry.word for entry in entries)) - {WILDCARD}))
    codes = {letter: code for code, letter in enumerate(WILDCARD + alphabet)}
    hole = len(alphabet) + 2
    base = hole + 1
    children: dict[int, int] = {}  # by prefix * base + letter
    ends = {}
    for entry in entries:
        prefix = ROOT
        for letter in entry.word:
            prefix = children.setdefault(prefix * base + codes[letter], len(children) + 1)
        ends[prefix] = entry
    edges = np.fromiter(children, np.int64)
    order = np.argsort(edges)
    edges = edges[order]
    is_end = np.zeros(len(edges) + 1, np.bool_)
    is_end[list(ends)] = True
    has_wildcards = bool((edges % base == 0).any())

    def follow(prefixes: Numbers, letters: Numbers) -> tuple[Numbers, Numbers]:
        asked, wanted = np.arange(len(prefixes)), prefixes * base + letters
        if has_wildcards:
            on_letter = np.flatnonzero(letters != hole)
            asked, wanted = np.append(asked, on_letter), np.append(wanted, prefixes[on_letter] * base)
        at = np.searchsorted(edges, wanted).clip(max=len(edges) - 1)
        kept = edges[at] == wanted
        return asked[kept], order[at[kept]] + 1

    return Tree(alphabet, follow, is_end.take, ends)


@functools.lru_cache(maxsize=2)
def tree_of_wordlist(wordlist: WordList) -> Tree:
    """The prefix table of the list's index."""
    if compiled := read_compiled(wordlist):
        wordlist = replace(wordlist, letters=compiled.letters or _letters_implied(wordlist, compiled))
    tiles = TileSet.of_letters(_alphabet_of(wordlist))
    table = load_lexicon(wordlist, tiles).tree
    next_letters, first_child = np.ascontiguousarray(table.T)
    codes = np.arange(len(tiles.letters) + 3)
    bits = np.where(codes <= len(tiles.letters), 1 << codes.clip(max=limits.LETTERS), 0)

    def follow(prefixes: Numbers, letters: Numbers) -> tuple[Numbers, Numbers]:
        choices, bit = next_letters.take(prefixes), bits.take(letters)
        kept = np.flatnonzero((choices & bit) != 0)
        elder_siblings = np.bitwise_count(choices.take(kept) & (bit.take(kept) - 2))
        return kept, first_child.take(prefixes.take(kept)) + elder_siblings

    return Tree("".join(tiles.letters), follow, ((next_letters & IS_WORD) != 0).take, {})


def _letters_implied(wordlist: WordList, compiled: CompiledList) -> Letters:
    """A puzzle has no tile set to tell a graph's letters, so the list's name must."""
    letters = compiled.orders[language_of(wordlist.name) or "english"]
    if compiled.tile_count > len(letters):
        raise WrongAlphabetError(
            f"word list {wordlist.name}: it is compiled for {compiled.tile_count} letters that it does not "
            "name; start the file's name with its lexicon or language, as in OSPS49.kwg or polish.kwg"
        )
    return letters


def _alphabet_of(wordlist: WordList) -> Sequence[str]:
    """The list's own letters, so that one index serves every grid."""
    if wordlist.path == BUNDLED.absolute():
        return string.ascii_uppercase
    counts = Counter("".join(wordlist.letters or read_entries(wordlist)[0]).upper())
    commonest = sorted(filter(str.isalpha, counts), key=lambda letter: (-counts[letter], letter))
    return commonest[: limits.LETTERS] or string.ascii_uppercase
