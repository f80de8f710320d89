"""An index as flat arrays, which is how kernels read it.

A signature's hash is the sum of one random number per letter, so the hash of "these tiles plus those"
is one addition. The two filters answer "no" without fail and "yes" with a few false alarms; kernels
check every word letter by letter, so no result rests on a hash.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.lexicon.spelling import Codes, sort_letters
from pipeline.lexicon.tiles import BLANK

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]

ROOT = 0
IS_WORD = 1  # bit 0 of a set of letters: "no further letter is needed"


class Lexicon(NamedTuple):
    tree: Int64s  # per prefix: its next letters (with IS_WORD), and the row of its first child
    words: Codes  # one word a row, padded with zeros; anagrams are neighbours
    lengths: Codes
    spellings: Int32s  # how many entries of the list spell the word
    ranks: Int32s  # the word's place in alphabetical order
    rows: Int32s  # and back: the row of each rank
    hashes: Int64s  # the hash of the word's signature
    buckets: Int32s  # the first row of each hash bucket
    letter_hashes: Int64s
    signature_filter: Int64s  # is this hash a word's?
    completion_filter: Int64s  # which one letter more would make it a word's?


def build_lexicon(words: Codes, spellings: Int32s, tree: Int64s, hash_bits: int = 64) -> Lexicon:
    """From words in alphabetical order. Tests lower `hash_bits` to force collisions."""
    letter_hashes = np.random.PCG64(1938).random_raw(BLANK).view(np.int64) >> (64 - hash_bits)
    letter_hashes[0] = 0
    hashes = sum((letter_hashes[column] for column in words.T), np.zeros(len(words), np.int64))
    bucket_count = _power_of_two(len(words))
    bucket = (hashes >> 32) & (bucket_count - 1)
    ranks = np.lexsort((hashes, bucket)).astype(np.int32)
    rows = np.empty_like(ranks)
    rows[ranks] = np.arange(len(ranks))
    return Lexicon(
        tree=np.array(tree, np.int64),
        words=words[ranks],
        lengths=np.count_nonzero(words, axis=1).astype(np.uint8)[ranks],
        spellings=spellings[ranks],
        ranks=ranks,
        rows=rows,
        hashes=hashes[ranks],
        buckets=np.searchsorted(bucket[ranks], np.arange(bucket_count + 1)).astype(np.int32),
        letter_hashes=letter_hashes,
        signature_filter=_signature_filter(hashes),
        completion_filter=_completion_filter(sort_letters(words), hashes, letter_hashes),
    )


def _power_of_two(at_least: int) -> int:
    return 1 << max(at_least - 1, 8).bit_length()


def _signature_filter(hashes: Int64s) -> Int64s:
    """Three bits of one cell per signature. It is kept small enough to stay in the processor's cache."""
    cells = np.zeros(_power_of_two(len(hashes) // 10), np.int64)
    bits = 1 << (hashes & 63) | 1 << (hashes >> 6 & 63) | 1 << (hashes >> 12 & 63)
    np.bitwise_or.at(cells, (hashes >> 32) & (len(cells) - 1), bits)
    return cells


def _completion_filter(signatures: Codes, hashes: Int64s, letter_hashes: Int64s) -> Int64s:
    """Each "signature less one letter" sets that letter's bit, rotated, in four neighbouring cells.

    Turning the cells back and intersecting them answers for every letter at once.
    """
    cells = np.zeros(_power_of_two(3 * len(hashes)), np.int64)
    previous = np.full(len(hashes), -1)
    for column in signatures.T:  # the padding is letter 0, which sets IS_WORD
        new = column != previous
        letters = column[new].astype(np.int64)
        rest = hashes[new] - letter_hashes[letters]
        first = (rest >> 32) & (len(cells) - 1)
        for probe in range(4):
            np.bitwise_or.at(cells, first ^ probe, 1 << ((letters + (rest >> 6 * probe)) & 63))
        previous = column
    return cells
