"""An index as flat arrays, which is how kernels read it.

Hashes and filters only ever add candidates: kernels check every word letter by letter. A filter's size
weighs its false alarms against its room in the processor's cache.
"""

from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.lexicon.filters import Filter, add_hashes, add_letters, empty_filter, may_hold
from lexmill.lexicon.hashing import (
    ORDER,
    Regions,
    extend_run,
    new_letter_hashes,
    place_among,
    place_in,
    regions_for,
)
from lexmill.lexicon.spelling import Codes, sort_letters

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]

ROOT = 0
IS_WORD = 1  # bit 0 of a set of letters: "no further letter is needed"
HEAD_LETTERS = 10  # so many letters, of six bits each, fit in one number


class Lexicon(NamedTuple):
    """A lexicon is a word list in the form that kernels read."""

    tree: Int64s  # per prefix: its next letters (with IS_WORD), and the row of its first child
    words: Codes  # one word a row, in alphabetical order, padded with zeros
    spellings: Int32s  # how many entries of the list spell the word
    letter_hashes: Int64s
    anagrams: Int64s  # a hash table: the signature's hash with the word's row in its low bits; its head
    anagram_regions: Regions
    signature_filter: Filter  # is this signature a word's?
    completion_filter: Filter  # which one letter more would make it a word's?
    completion_regions: Regions
    run_filter: Filter  # is this run of letters a word?
    neighbour_filter: Filter  # if it seems so: which letters stand before it in any word, and which after?


def build_lexicon(
    words: Codes, spellings: Int32s, tree: Int64s, letter_hashes: Int64s | None = None
) -> Lexicon:
    """Build the hash tables and filters for words that are in alphabetical order."""
    letter_hashes = new_letter_hashes() if letter_hashes is None else letter_hashes
    signatures = np.zeros(len(words), np.int64)
    for column in np.asfortranarray(words).T:
        signatures += letter_hashes.take(column)
    return Lexicon(
        np.array(tree, np.int64),
        words,
        np.array(spellings, np.int32),
        letter_hashes,
        *_build_anagram_table(words, signatures),
        add_hashes(empty_filter(len(words) // 8), signatures),
        *_build_completion_filter(sort_letters(words), signatures, letter_hashes),
        *_build_run_filters(words, letter_hashes),
    )


def _build_anagram_table(words: Codes, signatures: Int64s) -> tuple[Int64s, Regions]:
    """Lay out the words in order of hash, each at or soon after the place that its hash points to.

    A look-up is then one cache miss, and the word's first ten letters (its *head*) come with it. Spare places
    hold the highest number, which stops a scan.
    """
    regions, rows = regions_for(signatures, 2), np.arange(len(words))
    keys = signatures & ORDER | rows
    order = np.argsort(keys)
    places = np.maximum.accumulate(place_in(regions, keys[order]) - rows) + rows
    heads = np.zeros(len(words), np.int64)
    for offset, column in enumerate(words.T[:HEAD_LETTERS]):
        heads |= column.astype(np.int64) << 6 * offset
    table = np.full((max(places[-1], regions[-1]) + 2, 2), np.iinfo(np.int64).max)
    table[places] = np.column_stack([keys, heads])[order]
    return table, regions


def _build_completion_filter(
    letters: Codes, signatures: Int64s, letter_hashes: Int64s
) -> tuple[Filter, Regions]:
    """Build the filter that maps each "signature less one letter" to that letter."""
    distinct = np.ones(letters.shape, bool)
    distinct[:, 1:] = letters[:, 1:] != letters[:, :-1]
    left_out = letters[distinct]  # the padding is letter 0, which sets IS_WORD
    rests = np.repeat(signatures, distinct.sum(axis=1)) - letter_hashes.take(left_out)
    regions = regions_for(rests, 0.35)
    return add_letters(empty_filter(regions[-1]), place_in(regions, rests), rests, left_out), regions


def _build_run_filters(words: Codes, letter_hashes: Int64s) -> tuple[Filter, Filter]:
    """Build the filter of words, and for each run that passes it the filter of the letters beside it."""
    runs, neighbours = empty_filter(len(words) // 8), empty_filter(len(words) // 3)
    lengths = np.count_nonzero(words, axis=1)
    by_length = [words[lengths == length, :length].T.copy() for length in np.unique(lengths)]
    for columns in by_length:
        add_hashes(runs, reduce(extend_run, letter_hashes.take(columns)))
    for columns in by_length:
        for start in range(len(columns) - 1):
            _add_neighbours(runs, neighbours, columns, start, letter_hashes)
    return runs, neighbours


def _add_neighbours(
    runs: Filter, neighbours: Filter, columns: Codes, start: int, letter_hashes: Int64s
) -> None:
    """Add the letters before and after each run at this column; those after go under its inverted hash."""
    growing = list(accumulate(letter_hashes.take(columns[start:]), extend_run))
    for end, hashes in enumerate(growing[1:], start + 2):
        passing = np.flatnonzero(may_hold(runs, hashes) != 0)
        for keys, beside in ((hashes[passing], start - 1), (~hashes[passing], end)):
            if 0 <= beside < len(columns):
                add_letters(neighbours, place_among(len(neighbours), keys), keys, columns[beside, passing])
