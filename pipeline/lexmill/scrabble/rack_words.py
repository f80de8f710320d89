"""Words from a rack, alone or with one more letter."""

import random
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int32s, Int64s, Lexicon
from lexmill.lexicon.tiles import BLANK, Codes, sort_letters, to_text
from lexmill.scrabble.rules import Rules


class ShortWords(NamedTuple):
    """These are the words that a rack and one more letter are long enough for, in alphabetical order."""

    words: Codes
    spellings: Int32s
    signatures: Codes
    copies: Codes  # for each letter of a signature: which copy of that letter it is, from 1
    letter_sets: Int64s


class RackWords(NamedTuple):
    word: list[str]
    tiles: list[str]
    extra: list[str]
    score: list[int]


def short_words(lexicon: Lexicon, rules: Rules) -> ShortWords:
    lengths = np.count_nonzero(lexicon.words, axis=1)
    short = (lengths > 1) & (lengths <= rules.rack_size + 1)
    words = lexicon.words[short, : rules.rack_size + 1]
    signatures = sort_letters(words)
    copies = (signatures != 0).astype(np.uint8)
    for column in range(1, words.shape[1]):
        copies[:, column] *= 1 + copies[:, column - 1] * (signatures[:, column] == signatures[:, column - 1])
    letter_sets = np.bitwise_or.reduce(1 << words.astype(np.int64), axis=1) & ~1
    return ShortWords(words, lexicon.spellings[short], signatures, copies, letter_sets)


def draw_rack(rules: Rules, seed: int | None) -> bytes:
    bag = list(rules.tiles.all_tiles())
    rng = random.Random(seed)
    rng.shuffle(bag)
    return bytes(rng.sample(bag, min(rules.rack_size, len(bag))))


def scored_words(short: ShortWords, rules: Rules, rack: bytes, length: int = 0) -> RackWords:
    """List the words of a rack and one extra letter, best first, each spelt in its best-scoring way.

    The extra letter is the most valuable one that the rack lacks, else the word's most valuable.
    """
    short = _playable(short, rack, length)
    lacking = _lacking(short, rack)
    values = np.array([0, *rules.tiles.values])[short.signatures]
    preference = np.where(short.signatures == 0, -1, values + lacking * (1 + max(rules.tiles.values)))
    is_extra = np.arange(values.shape[1]) == preference.argmax(axis=1)[:, None]
    is_blank = lacking & ~is_extra
    tiles = sort_letters(np.where(is_blank, BLANK, short.signatures * ~is_extra).astype(np.uint8))
    is_bingo = np.count_nonzero(tiles, axis=1) == rules.rack_size
    scores = (values * ~is_blank).sum(axis=1) + rules.bonus * is_bingo
    order = np.argsort(-scores, kind="stable")
    return RackWords(
        word=to_text(short.words[order], rules.tiles, brackets=False),
        tiles=to_text(tiles[order], rules.tiles),
        extra=to_text(short.signatures[is_extra][order, None], rules.tiles, brackets=False),
        score=scores[order].tolist(),
    )


def anagram_words(short: ShortWords, rules: Rules, rack: bytes, length: int = 0) -> list[str]:
    """List the words that the rack alone spells, longest first. A blank's letter is in lower case."""
    short = _playable(short, rack, length)
    words = short.words[_lacking(short, rack).sum(axis=1) <= rack.count(BLANK)]
    words = words[np.argsort(-np.count_nonzero(words, axis=1), kind="stable")]
    copies = np.tril(words[:, :, None] == words[:, None, :]).sum(axis=2)
    is_blank = (words != 0) & (copies > np.bincount(list(rack), minlength=BLANK)[words])
    return to_text(words | is_blank * np.uint8(BLANK), rules.tiles, brackets=False)


def words_by_combination(
    short: ShortWords, rules: Rules, rack: bytes, length: int = 0
) -> Iterator[tuple[bytes, str]]:
    """Yield each combination of tiles with the words that use them all and one letter not among them.

    A word comes once for each spelling that the list has.
    """
    short = _playable(short, rack, length)
    lengths = np.count_nonzero(short.words, axis=1)
    for size in range(1, len(rack) + 1):
        sized = _select(short, lengths == size + 1)
        for tiles in map(bytes, combinations(rack, size)):
            uses_all = _lacking(sized, tiles).sum(axis=1) == tiles.count(BLANK) + 1
            found = _select(sized, uses_all & (sized.letter_sets & ~_letter_set(tiles) != 0))
            for word in to_text(found.words.repeat(found.spellings, axis=0), rules.tiles, brackets=False):
                yield bytes(sorted(tiles)), word


def _playable(short: ShortWords, rack: bytes, length: int) -> ShortWords:
    """Keep the words that the rack spells with one extra letter, and that have `length` unless it is 0."""
    free_letters = rack.count(BLANK) + 1
    short = _select(short, np.bitwise_count(short.letter_sets & ~_letter_set(rack)) <= free_letters)
    wanted = _lacking(short, rack).sum(axis=1) <= free_letters
    return _select(short, wanted & (np.count_nonzero(short.words, axis=1) == length) if length else wanted)


def _lacking(short: ShortWords, tiles: bytes) -> np.typing.NDArray[np.bool_]:
    """Mark the letters of each signature that the tiles cannot supply without a blank."""
    return np.asarray(short.copies > np.bincount(list(tiles), minlength=BLANK)[short.signatures])


def _letter_set(tiles: bytes) -> int:
    return sum(1 << tile for tile in set(tiles) - {BLANK})


def _select(short: ShortWords, wanted: np.typing.NDArray[np.bool_]) -> ShortWords:
    rows = np.flatnonzero(wanted)
    return ShortWords._make(column[rows] for column in short)
