"""An index as flat arrays: building its hash tables and filters, and the look-ups that kernels make in them.

A *signature* is letters in no order. Its hash is the sum of one number per letter, so the hash of "these
tiles plus those" is one addition. The low bits of each number are random, and the high bits count letters.
Tables have a region for each length, which keeps short words together in the processor's cache.

A *filter* is a small table that answers "no" without fail, and "yes" with a few false alarms. So it only
ever adds candidates, which kernels check letter by letter. Its size weighs false alarms against the cache.
"""

from functools import reduce
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.bits import count_bits, prefetch, rotate_right
from lexmill.jit.kernels import inline
from lexmill.jit.records import aligned_zeros
from lexmill.lexicon.tiles import BLANK, Codes, sort_letters

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Hashes = Any  # one, or an array of them
Regions = Int64s  # where each length's region starts
Filter = Int64s

ROOT, NOWHERE = 0, -1  # rows of the prefix tree
IS_WORD = 1  # bit 0 of a set of letters: "no further letter is needed"
HEAD_LETTERS = 10  # so many letters, of six bits each, fit in one number
WORD_BITS = 22  # the lowest bits do not choose the place, so a table can keep a word's row in them
_RANDOM_BITS = 52
_PLACE_BITS = _RANDOM_BITS - WORD_BITS
_LENGTH_SHIFT = 57  # above all that the random bits can carry
_LENGTHS = 64
ORDER = (_LENGTHS - 1) << _LENGTH_SHIFT | (1 << _RANDOM_BITS) - (1 << WORD_BITS)  # the bits that place a word
SCATTER = 0x2545F4914F6CDD1D  # an odd number whose multiples look random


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
        *_anagram_table(words, signatures),
        add_hashes(empty_filter(len(words) // 8), signatures),
        *_completion_filter(sort_letters(words), signatures, letter_hashes),
        *_run_filters(words, letter_hashes),
    )


def _anagram_table(words: Codes, signatures: Int64s) -> tuple[Int64s, Regions]:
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


def _completion_filter(letters: Codes, signatures: Int64s, letter_hashes: Int64s) -> tuple[Filter, Regions]:
    """Build the filter that maps each "signature less one letter" to that letter."""
    distinct = np.ones(letters.shape, bool)
    distinct[:, 1:] = letters[:, 1:] != letters[:, :-1]
    left_out = letters[distinct]  # the padding is letter 0, which sets IS_WORD
    rests = np.repeat(signatures, distinct.sum(axis=1)) - letter_hashes.take(left_out)
    regions = regions_for(rests, 0.35)
    return add_letters(empty_filter(regions[-1]), place_in(regions, rests), rests, left_out), regions


def _run_filters(words: Codes, letter_hashes: Int64s) -> tuple[Filter, Filter]:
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


@inline
def next_letters(tree: Int64s, prefix: int) -> int:
    """Return the letters that can follow a prefix, with IS_WORD if it is a word itself."""
    return tree[prefix, 0]


@inline
def extend_prefix(tree: Int64s, prefix: int, letter: int) -> int:
    """Return the tree's row for the prefix with a letter added, or NOWHERE. `letter` is 1 or more."""
    if prefix == NOWHERE or not tree[prefix, 0] >> letter & 1:
        return NOWHERE
    return tree[prefix, 1] + count_bits(tree[prefix, 0] & ((1 << letter) - 2))


@inline
def is_word(tree: Int64s, prefix: int) -> bool:
    return prefix != NOWHERE and tree[prefix, 0] & 1 != 0


@inline
def may_be_word(lexicon: Lexicon, signature: int) -> int:
    """Return 0 if no word has the letters of this signature, and 1 if one probably has."""
    return may_hold(lexicon.signature_filter, signature)


@inline
def completions(lexicon: Lexicon, signature: int) -> int:
    """Return the letters that complete a signature to a word, and IS_WORD if it is one. A few are false."""
    place = place_in(lexicon.completion_regions, signature)
    return stored_letters(lexicon.completion_filter, place, signature)


@inline
def neighbours(lexicon: Lexicon, run: int) -> tuple[int, int]:
    """Return the letters that may stand before a run of two or more in any word, and those after it."""
    # The filter knows only runs that are words. Any letter may stand beside another run.
    cells, unknown = lexicon.neighbour_filter, may_hold(lexicon.run_filter, run) - 1
    before = stored_letters(cells, place_among(len(cells), run), run)
    after = stored_letters(cells, place_among(len(cells), ~run), ~run)
    return before | unknown, after | unknown


@inline
def first_anagram(lexicon: Lexicon, signature: int) -> int:
    """Return the row of `lexicon.anagrams` at which to start scanning for the words with this signature."""
    return place_in(lexicon.anagram_regions, signature)


@inline
def prefetch_anagrams(lexicon: Lexicon, signature: int) -> None:
    """Start to fetch a signature's anagrams from memory, so that many look-ups wait at once."""
    address = lexicon.anagrams.ctypes.data + 16 * first_anagram(lexicon, signature)
    prefetch(address)
    prefetch(address + 48)  # a scan often runs on into the next cache line


@inline
def prefetch_completions(lexicon: Lexicon, signature: int) -> None:
    prefetch(lexicon.completion_filter.ctypes.data + 8 * place_in(lexicon.completion_regions, signature))


def new_letter_hashes(random_bits: int = _RANDOM_BITS) -> NDArray[np.int64]:
    """Return the hash of each letter. Tests lower `random_bits` to force collisions."""
    random = (np.random.PCG64(1938).random_raw(BLANK) >> (64 - random_bits)).view(np.int64)
    hashes = random << (_RANDOM_BITS - random_bits) | 1 << _LENGTH_SHIFT
    hashes[0] = 0
    return hashes


@inline
def length_of(signatures: Hashes) -> Any:
    """Return the number of letters in each signature."""
    return signatures >> _LENGTH_SHIFT


def regions_for(signatures: NDArray[np.int64], places_each: float) -> Regions:
    """Share out a table among the word lengths, and return where each length's region starts."""
    counts = np.bincount(length_of(signatures), minlength=_LENGTHS)
    return np.cumsum([0, *np.ceil(counts * places_each)], dtype=np.int64)


@inline
def place_among(places: Any, hashes: Hashes) -> Any:
    """Map each hash to a place from 0 to `places - 1`, keeping the order of the hashes."""
    return (hashes >> WORD_BITS & (1 << _PLACE_BITS) - 1) * places >> _PLACE_BITS


@inline
def place_in(regions: Regions, signatures: Hashes) -> Any:
    """Map each signature to a place within the region for its length."""
    length = length_of(signatures)
    return regions[length] + place_among(regions[length + 1] - regions[length], signatures)


@inline
def extend_run(runs: Hashes, letter_hashes: Hashes) -> Hashes:
    """Add a letter to the hash of a run, which unlike a signature depends on order. No letters hash to 0."""
    return runs * SCATTER + letter_hashes


def empty_filter(cells: int) -> Filter:
    """Return a filter of about so many cells, in whole groups of four with one group to spare."""
    return np.zeros(cells // 4 * 4 + 4, np.int64)


def align_filter(cells: Filter) -> Filter:
    """Copy a filter so that no group of four cells lies across two cache lines."""
    copy = aligned_zeros(len(cells), cells.dtype)
    copy[:] = cells
    return copy


def add_hashes(cells: Filter, hashes: Hashes) -> Filter:
    """Add hashes to a Bloom filter. Each sets three bits of one cell."""
    bits = 1 << (hashes & 63) | 1 << (hashes >> 6 & 63) | 1 << (hashes >> 12 & 63)
    np.bitwise_or.at(cells, place_among(len(cells), hashes), bits)
    return cells


@inline
def may_hold(cells: Filter, hashes: Hashes) -> Any:
    """Return 0 for each hash that `add_hashes` never added, and 1 for each that it probably did."""
    cell = cells[place_among(len(cells), hashes)]
    return cell >> (hashes & 63) & cell >> (hashes >> 6 & 63) & cell >> (hashes >> 12 & 63) & 1


def add_letters(cells: Filter, places: Any, hashes: Hashes, letters: NDArray[np.uint8]) -> Filter:
    """Store a letter under each hash: its bit is set, rotated, in the four cells at the hash's place."""
    for probe in range(4):
        np.bitwise_or.at(cells, places ^ probe, 1 << ((letters + (hashes >> 6 * probe)) & 63))
    return cells


@inline
def stored_letters(cells: Filter, place: int, key: int) -> int:
    """Return the letters that `add_letters` may have stored under a hash, by rotating its cells back."""
    return (
        rotate_right(cells[place], key)
        & rotate_right(cells[place ^ 1], key >> 6)
        & rotate_right(cells[place ^ 2], key >> 12)
        & rotate_right(cells[place ^ 3], key >> 18)
    )
