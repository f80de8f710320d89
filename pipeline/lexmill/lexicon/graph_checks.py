"""Refusing a compiled word list that would be read as nonsense.

A KWG, like an old DAWG, only numbers its letters, so any alphabet that is long enough spells something with
it. The file's name, and how often each number occurs, tell which alphabet it was made for.
"""

import lzma
import zlib
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.compiled import read_compiled, reader_of
from lexmill.lexicon.languages import KWG_ORDERS, QUACKLE_ORDERS, Letters, in_order, is_english, language_of
from lexmill.lexicon.saved import load_arrays, save_arrays
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import WordList, WrongAlphabetError
from lexmill.support.cache import entry
from lexmill.support.disk import decompressed
from lexmill.support.errors import LexmillError, counted
from lexmill.support.hashes import short_hash
from lexmill.support.text import HEAD_BYTES

_COMMON_LETTERS = "AEINORST"  # about half of the words' letters, or more, in every language that we know
_CLEAR_LEAD = 0.04  # in the share of those letters, of one alphabet over another
_WORDS_WITH_USUAL_LETTERS = 200
_WORDS_WITH_EVERY_LETTER = 1000
_MOST_SORTED_BY_CHANCE = 20  # words, such as ACT and BEST


class _Summary(NamedTuple):
    """What the checks need to know of a graph. It is cached, since walking a graph takes a second."""

    words: int
    is_sorted: bool  # the letters of every word
    is_quackle: bool
    uses: Int64s  # of each tile, up to the last that is used; empty if the file names its letters


def check_graph(wordlist: WordList, tiles: TileSet) -> None:
    """Raise if the list is a graph of alphagrams, or one that was made for another alphabet."""
    if not _starts_like_a_graph(wordlist):
        return
    summary = _summary_of(wordlist)
    is_kad = ".kad" in map(str.lower, wordlist.path.suffixes)
    if summary.is_sorted and (is_kad or summary.words > _MOST_SORTED_BY_CHANCE):
        raise LexmillError(
            f"word list {wordlist.path}: it holds each word's letters in alphabetical order, as a WordSmog "
            ".kad file does, and not the words; use the lexicon's .kwg file"
        )
    if len(summary.uses) and (cause := _why_misread(wordlist, tiles, summary)):
        raise WrongAlphabetError(
            f"word list {wordlist.name}: {cause}; set the rules of its language, or start the file's name "
            "with its true lexicon or language, as in OSPS49.kwg or polish.kwg"
        )


def _why_misread(wordlist: WordList, tiles: TileSet, summary: _Summary) -> str:
    orders = QUACKLE_ORDERS if summary.is_quackle else KWG_ORDERS
    letters, used = in_order(wordlist.letters or tiles.letters, orders.values()), len(summary.uses)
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


def _common_share(summary: _Summary, letters: Letters) -> float:
    is_common = [letter in set(_COMMON_LETTERS) for letter in letters[: len(summary.uses)]]
    return float(summary.uses[is_common].sum() / summary.uses.sum())


def _starts_like_a_graph(wordlist: WordList) -> bool:
    """False for a file that cannot be read: its index may still serve, and else indexing says why not."""
    try:
        with wordlist.path.open("rb") as file:
            return reader_of(decompressed(file).read(HEAD_BYTES)) is not None
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        return False


def _summary_of(wordlist: WordList) -> _Summary:
    path = entry("graphs", short_hash(_Summary._fields, wordlist.sha256), wordlist.path) / "summary.npz"
    if arrays := load_arrays(path):
        return _Summary(*arrays)
    summary = _Summary(0, False, False, np.zeros(0, np.int64))
    if compiled := read_compiled(wordlist):
        words = compiled.words
        is_sorted = bool(((words[:, 1:] >= words[:, :-1]) | (words[:, 1:] == 0)).all())
        uses = summary.uses if compiled.letters else np.bincount(words[words != 0])[1:]
        summary = _Summary(len(words), is_sorted, compiled.orders is QUACKLE_ORDERS, uses)
    path.parent.mkdir(parents=True, exist_ok=True)
    save_arrays(path, summary)
    return summary
