"""Filters: small tables that answer "no" without fail, and "yes" with a few false alarms.

Each way to add stands beside the look-up that mirrors it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.bits import rotate_right
from lexmill.jit.kernels import inline
from lexmill.lexicon.hashing import Hashes, place_among

Filter = NDArray[np.int64]


def empty_filter(cells: int) -> Filter:
    """Return a filter of about so many cells, in whole groups of four with one group to spare."""
    return np.zeros(cells // 4 * 4 + 4, np.int64)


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
