"""Refusing a compiled word list that would be read as nonsense.

A KWG, like an old DAWG, only numbers its letters, so any alphabet that is long enough spells something with
it. The file's name, and how often each number occurs, tell which alphabet it was made for.
"""

import lzma
import zlib
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.compiled import find_graph_reader, read_compiled
from lexmill.lexicon.languages import (
    KWG_ORDERS,
    QUACKLE_ORDERS,
    Letters,
    in_engine_order,
    is_english,
    language_of,
)
from lexmill.lexicon.saved import load_arrays, save_arrays
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import WordList, WrongAlphabetError
from lexmill.support.cache import cache_entry
from lexmill.support.disk import decompressed
from lexmill.support.errors import LexmillError, counted
from lexmill.support.hashes import short_hash
from lexmill.support.text import HEAD_BYTES

_COMMON_LETTERS = "AEINORST"  # about half of the words' letters, or more, in every language that we know
_CLEAR_LEAD = 0.04  # in the share of those letters, of one alphabet over another
_WORDS_WITH_USUAL_LETTERS = 200
_WORDS_WITH_EVERY_LETTER = 1000
_MOST_SORTED_BY_CHANCE = 20  # words, such as ACT and BEST


class _GraphSummary(NamedTuple):
    """This is what the checks need to know of a graph. It is cached, since walking one takes a second."""

    words: int
    is_sorted: bool  # the letters of every word are in alphabetical order
    is_quackle: bool
    uses: Int64s  # of each tile, up to the last that is used; empty if the file names its letters


def check_graph(wordlist: WordList, tiles: TileSet) -> None:
    """Raise an error if the list is a graph of alphagrams, or one that was made for another alphabet.

    A KWG, like an old DAWG, only numbers its letters, so any alphabet that is long enough spells something
    with it. The file's name, and how often each number occurs, tell which alphabet it was made for.
    """
    if not _starts_like_a_graph(wordlist):
        return
    summary = _summarise_graph(wordlist)
    is_kad = ".kad" in map(str.lower, wordlist.path.suffixes)
    if summary.is_sorted and (is_kad or summary.words > _MOST_SORTED_BY_CHANCE):
        raise LexmillError(
            f"word list {wordlist.path}: it holds each word's letters in alphabetical order, as a WordSmog "
            ".kad file does, and not the words; use the lexicon's .kwg file"
        )
    if len(summary.uses) and (cause := _alphabet_mismatch(wordlist, tiles, summary)):
        raise WrongAlphabetError(
            f"word list {wordlist.name}: {cause}; set the rules of its language, or start the file's name "
            "with its true lexicon or language, as in OSPS49.kwg or polish.kwg"
        )


def _alphabet_mismatch(wordlist: WordList, tiles: TileSet, summary: _GraphSummary) -> str:
    """Return why a graph that only numbers its letters does not fit the tile set, or "" if it does."""
    orders = QUACKLE_ORDERS if summary.is_quackle else KWG_ORDERS
    letters, used = in_engine_order(wordlist.letters or tiles.letters, orders.values()), len(summary.uses)
    sizes = f"it is compiled for {counted(used, 'letter')}, and the tile set has {len(letters)}"
    if used > len(letters):
        return sizes
    if named := _language_named(wordlist.path.name) or _language_named(wordlist.name):
        is_alike = orders[named][:used] == letters[:used]
        return "" if is_alike else f"its name says that it is {named.title()}, and the tiles are not"
    if letters in orders.values() and summary.words >= _WORDS_WITH_USUAL_LETTERS:
        shares = {name: _common_share(summary, order) for name, order in orders.items() if len(order) >= used}
        best = max(shares, key=lambda name: (shares[name], -len(orders[name])))
        if shares[best] > _common_share(summary, letters) + _CLEAR_LEAD:
            return f"its letters do not fit the tile set, and look like those of {best.title()}"
    # A short list may lack the last letters, and any list those that have no tile.
    counts = dict(zip(tiles.letters, tiles.counts, strict=True))
    lacks_tiles = any(counts.get(letter) for letter in letters[used:])
    return sizes if lacks_tiles and summary.words >= _WORDS_WITH_EVERY_LETTER else ""


def _language_named(name: str) -> str:
    return "english" if is_english(name) else language_of(name)


def _common_share(summary: _GraphSummary, letters: Letters) -> float:
    """Return the share of the graph's letters that would be common ones, if this were its alphabet."""
    is_common = [letter in set(_COMMON_LETTERS) for letter in letters[: len(summary.uses)]]
    return float(summary.uses[is_common].sum() / summary.uses.sum())


def _starts_like_a_graph(wordlist: WordList) -> bool:
    """Test the start of a list. One that cannot be read is no graph: its cached index may still serve."""
    try:
        with wordlist.path.open("rb") as file:
            return find_graph_reader(decompressed(file).read(HEAD_BYTES)) is not None
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        return False


def _summarise_graph(wordlist: WordList) -> _GraphSummary:
    path = (
        cache_entry("graphs", short_hash(_GraphSummary._fields, wordlist.sha256), wordlist.path)
        / "summary.npz"
    )
    if arrays := load_arrays(path):
        return _GraphSummary(*arrays)
    summary = _GraphSummary(0, False, False, np.zeros(0, np.int64))
    if compiled := read_compiled(wordlist):
        words = compiled.words
        is_sorted = bool(((words[:, 1:] >= words[:, :-1]) | (words[:, 1:] == 0)).all())
        uses = summary.uses if compiled.letters else np.bincount(words[words != 0])[1:]
        summary = _GraphSummary(len(words), is_sorted, compiled.orders is QUACKLE_ORDERS, uses)
    path.parent.mkdir(parents=True, exist_ok=True)
    save_arrays(path, summary)
    return summary
