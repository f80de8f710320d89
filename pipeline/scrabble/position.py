"""Positions as arrays, and checks that need no search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.jit.kernels import kernel
from pipeline.lexicon.arrays import Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import BLANK, EMPTY, LETTER, TileSet


class Positions(NamedTuple):
    boards: Codes  # by position, row and column
    racks: Codes  # by position; padded with zeros

    def only(self, rows: slice | NDArray[np.bool_ | np.int64]) -> "Positions":
        return Positions(self.boards[rows], self.racks[rows])


def surplus_tiles(positions: Positions, tiles: TileSet) -> Iterator[tuple[int, str]]:
    """Each position whose board and rack hold more of some tile than the set has, and what they are."""
    copies = np.zeros((len(positions.boards), BLANK + 1), np.int16)
    for held in (positions.boards.reshape(len(copies), -1), positions.racks):
        _count_tiles(held, copies)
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


def words_not_in_list(board: Codes, lexicon: Lexicon) -> Iterator[tuple[int, bytes]]:
    """The row of the first square of each word on a board that the list lacks, and the word."""
    known = lexicon.words.view(f"S{lexicon.words.shape[1]}").ravel()
    for vertical, lines in enumerate((board & LETTER, board.T & LETTER)):
        for index, line in enumerate(lines):
            offset = 0
            for word in line.tobytes().split(b"\0"):
                if len(word) > 1 and word not in known[np.searchsorted(known, word) :][:1].tolist():
                    yield offset if vertical else index, word
                offset += len(word) + 1
