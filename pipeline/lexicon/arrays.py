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


HEAD_LETTERS = 10  # so many letters, of six bits each, fit in one number
WORD_BITS = 22  # of a word's row in `words`
ANAGRAM_HASH = (1 << 62) - (1 << WORD_BITS)  # the bits of a hash that the anagram table keeps


class Lexicon(NamedTuple):
    tree: Int64s  # per prefix: its next letters (with IS_WORD), and the row of its first child
    words: Codes  # one word a row, in alphabetical order, padded with zeros
    spellings: Int32s  # how many entries of the list spell the word
    letter_hashes: Int64s
    anagrams: Int64s  # a hash table: the signature's hash with the word's row in its low bits; its head
    signature_filter: Int64s  # is this hash a word's?
    completion_filter: Int64s  # which one letter more would make it a word's?


def build_lexicon(words: Codes, spellings: Int32s, tree: Int64s, hash_bits: int = 64) -> Lexicon:
    """From words in alphabetical order. Tests lower `hash_bits` to force collisions."""
    letter_hashes = np.random.PCG64(1938).random_raw(BLANK).view(np.int64) << (64 - hash_bits)
    letter_hashes[0] = 0
    hashes = np.zeros(len(words), np.int64)
    for column in np.asfortranarray(words).T:
        hashes += letter_hashes.take(column)
    return Lexicon(
        tree=np.array(tree, np.int64),
        words=words,
        spellings=np.array(spellings, np.int32),
        letter_hashes=letter_hashes,
        anagrams=_anagram_table(words, hashes),
        signature_filter=_signature_filter(hashes),
        completion_filter=_completion_filter(sort_letters(words), hashes, letter_hashes),
    )


def _anagram_table(words: Codes, hashes: Int64s) -> Int64s:
    """Words in order of hash, each at or soon after the place that its hash points to.

    A look-up is then one cache miss, and the word's first letters come with it. Spare places hold
    the highest number, which stops a scan.
    """
    keys = hashes & ANAGRAM_HASH | np.arange(len(words))
    order = np.argsort(keys)
    homes = (keys[order] >> 32) * (2 * len(words)) >> 30
    places = np.maximum.accumulate(homes - np.arange(len(words))) + np.arange(len(words))
    heads = np.zeros(len(words), np.int64)
    for offset, column in enumerate(words.T[:HEAD_LETTERS]):
        heads |= column.astype(np.int64) << 6 * offset
    table = np.full((max(places[-1], 2 * len(words)) + 2, 2), np.iinfo(np.int64).max)
    table[places] = np.column_stack([keys, heads])[order]
    return table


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
    distinct = np.ones(signatures.shape, bool)
    distinct[:, 1:] = signatures[:, 1:] != signatures[:, :-1]
    letters = signatures[distinct]  # the padding is letter 0, which sets IS_WORD
    rests = np.repeat(hashes, distinct.sum(axis=1)) - letter_hashes.take(letters)
    firsts = (rests >> 32) & (len(cells) - 1)
    for probe in range(4):
        np.bitwise_or.at(cells, firsts ^ probe, 1 << ((letters + (rests >> 6 * probe)) & 63))
    return cells
