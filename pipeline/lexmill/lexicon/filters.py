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
    """Whole groups of four cells, with one to spare."""
    return np.zeros(cells // 4 * 4 + 4, np.int64)


def add_hashes(cells: Filter, hashes: Hashes) -> Filter:
    """Each sets three bits of one cell."""
    bits = 1 << (hashes & 63) | 1 << (hashes >> 6 & 63) | 1 << (hashes >> 12 & 63)
    np.bitwise_or.at(cells, place_among(len(cells), hashes), bits)
    return cells


@inline
def may_hold(cells: Filter, hashes: Hashes) -> Any:
    """1 or 0, for each."""
    cell = cells[place_among(len(cells), hashes)]
    return cell >> (hashes & 63) & cell >> (hashes >> 6 & 63) & cell >> (hashes >> 12 & 63) & 1


def add_letters(cells: Filter, places: Any, hashes: Hashes, letters: NDArray[np.uint8]) -> Filter:
    """Each hash sets its letter's bit, rotated, in the group of cells at its place."""
    for probe in range(4):
        np.bitwise_or.at(cells, places ^ probe, 1 << ((letters + (hashes >> 6 * probe)) & 63))
    return cells


@inline
def letters_of(cells: Filter, place: int, key: int) -> int:
    """Turning the cells back and intersecting them answers for every letter at once."""
    return (
        rotate_right(cells[place], key)
        & rotate_right(cells[place ^ 1], key >> 6)
        & rotate_right(cells[place ^ 2], key >> 12)
        & rotate_right(cells[place ^ 3], key >> 18)
    )
