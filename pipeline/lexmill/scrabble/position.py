"""Positions as arrays, and checks that need no search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.kernels import kernel
from lexmill.lexicon.spelling import Codes
from lexmill.lexicon.tiles import BLANK, EMPTY, TileSet


class Positions(NamedTuple):
    boards: Codes  # by position, row and column
    racks: Codes  # by position; padded with zeros

    def only(self, rows: slice | NDArray[np.bool_ | np.int64]) -> "Positions":
        return Positions(self.boards[rows], self.racks[rows])


def surplus_tiles(positions: Positions, tiles: TileSet, of_rack: bool = False) -> Iterator[tuple[int, str]]:
    """Yield each position whose board and rack hold more of some tile than the set has, with a message.

    With `of_rack`, a surplus counts only if the rack has that tile.
    """
    copies = np.zeros((len(positions.boards), BLANK + 1), np.int16)
    _count_tiles(positions.racks, copies)
    matters = copies > 0 if of_rack else True
    _count_tiles(positions.boards.reshape(len(copies), -1), copies)
    copies *= matters
    in_set = np.zeros(BLANK + 1, np.int16)
    in_set[1 : len(tiles.counts) + 1], in_set[BLANK] = tiles.counts, tiles.blanks
    for position in np.unique(np.flatnonzero(copies > in_set) // len(in_set)):
        surplus = np.flatnonzero(copies[position] > in_set)
        found = (
            f"{copies[position, t]} of {tiles.decode(bytes([t]))} (the set has {in_set[t]})" for t in surplus
        )
        yield int(position), f"the board and rack hold {', '.join(found)}"


@kernel
def _count_tiles(held: Codes, copies: NDArray[np.int16]) -> None:
    for position in range(len(held)):
        for place in range(held.shape[1]):
            copies[position, min(held[position, place], BLANK)] += 1
        copies[position, EMPTY] = 0
