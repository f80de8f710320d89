"""The words that a rack makes, alone or with one more letter."""

from typing import NamedTuple

from lexmill.api.inputs import File, choices_of
from lexmill.lexicon.wordlist import WordListFormat
from lexmill.scrabble.rack_words import (
    ShortWords,
    anagram_words,
    scored_words,
    short_words,
    words_by_combination,
)
from lexmill.scrabble.racks import encode_rack, written_tiles
from lexmill.scrabble.rules import Rules
from lexmill.settings.context import Context
from lexmill.support.text import tidied


class RackWord(NamedTuple):
    word: str
    tiles: str  # those of the rack that it uses; ? is a blank
    extra: str  # the one more letter
    score: int


def rack_words(
    tiles: str,
    length: int = 0,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
) -> list[RackWord]:
    """Each word once, the best first; with `length`, only words so long."""
    return list(map(RackWord, *scored_words(*_open(tiles, wordlist, wordlist_format, rules), length)))


def anagrams(
    tiles: str,
    length: int = 0,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
) -> list[str]:
    """The words of some or all of the tiles, the longest first. A blank's letter is in lower case."""
    return anagram_words(*_open(tiles, wordlist, wordlist_format, rules), length)


def rack_combinations(
    tiles: str,
    length: int = 0,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
) -> list[tuple[str, str]]:
    """Each combination of the tiles, with each word that it makes with a letter that is not in it."""
    short, chosen, rack = _open(tiles, wordlist, wordlist_format, rules)
    return [
        (chosen.tiles.decode(used), word) for used, word in words_by_combination(short, chosen, rack, length)
    ]


def _open(
    tiles: str, wordlist: File | None, format: WordListFormat, rules: File | None
) -> tuple[ShortWords, Rules, bytes]:
    setup = Context(choices_of(wordlist, format, rules)).setup("plain")
    rack = encode_rack(written_tiles(tidied(tiles)) or tiles, setup.rules)
    return short_words(setup.lexicon(), setup.rules), setup.rules, rack
