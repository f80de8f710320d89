"""Find the words that a rack makes, alone or with one more letter."""

from typing import NamedTuple

from lexmill.api.inputs import File, resolve_settings
from lexmill.lexicon.wordlist import WordListFormat
from lexmill.scrabble.notation import encode_rack, written_tiles
from lexmill.scrabble.rack_words import (
    ShortWords,
    anagram_words,
    scored_words,
    short_words,
    words_by_combination,
)
from lexmill.scrabble.rules import Rules
from lexmill.settings.context import Context
from lexmill.support.text import normalise_text


class RackWord(NamedTuple):
    word: str
    tiles: str  # those of the rack that it uses; ? is a blank
    extra: str  # the letter that is added to them
    score: int


def rack_words(
    tiles: str,
    length: int = 0,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
) -> list[RackWord]:
    """List the words of some of the tiles plus one more letter, best first. `length` 0 is any length."""
    return list(map(RackWord, *scored_words(*_search_args(tiles, wordlist, wordlist_format, rules), length)))


def anagrams(
    tiles: str,
    length: int = 0,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
) -> list[str]:
    """List the words of some or all of the tiles, longest first. A blank's letter is in lower case."""
    return anagram_words(*_search_args(tiles, wordlist, wordlist_format, rules), length)


def rack_combinations(
    tiles: str,
    length: int = 0,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
) -> list[tuple[str, str]]:
    """Pair each combination of the tiles with every word that it makes with a letter that it lacks."""
    short, chosen, rack = _search_args(tiles, wordlist, wordlist_format, rules)
    found = words_by_combination(short, chosen, rack, length)
    return [(chosen.tiles.decode(used), word) for used, word in found]


def _search_args(
    tiles: str, wordlist: File | None, format: WordListFormat, rules: File | None
) -> tuple[ShortWords, Rules, bytes]:
    """Return the words to search, the rules, and the rack as tile codes."""
    setup = Context(resolve_settings(wordlist, format, rules)).setup("plain")
    rack = encode_rack(written_tiles(normalise_text(tiles)) or tiles, setup.rules)
    return short_words(setup.lexicon(), setup.rules), setup.rules, rack
