"""Hashes of letters, and where in a table a hash belongs.

A signature's hash is the sum of one number per letter, so the hash of "these tiles plus those" is one
addition. The low bits of each number are random, and the high bits count the letters.

Tables have a region for each length. The search mostly asks about short words, and this keeps those
together in the processor's cache.

The same inline functions build the tables, in NumPy, and read them, in kernels.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.kernels import inline
from lexmill.lexicon.tiles import BLANK

Hashes = Any  # one, or an array of them
Regions = NDArray[np.int64]  # where each length's region starts

WORD_BITS = 22  # the lowest bits do not choose the place, so a table can keep a word's row in them
_RANDOM_BITS = 52
_PLACE_BITS = _RANDOM_BITS - WORD_BITS
_LENGTH_SHIFT = 57  # above all that the random bits can carry
_LENGTHS = 64
ORDER = (_LENGTHS - 1) << _LENGTH_SHIFT | (1 << _RANDOM_BITS) - (1 << WORD_BITS)  # the bits that place a word
SCATTER = 0x2545F4914F6CDD1D  # an odd number whose multiples look random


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
