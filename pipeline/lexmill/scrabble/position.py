"""Positions as arrays, and the checks that need no search: surplus tiles, phonies and detached tiles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.kernels import kernel, step
from lexmill.lexicon.arrays import ROOT, Int64s, Lexicon, extend_prefix, is_word
from lexmill.lexicon.tiles import BLANK, EMPTY, LETTER, Codes, TileSet
from lexmill.support.text import column_name

_INVALID_ACROSS, _INVALID_DOWN, _DETACHED = 1, 2, 4  # bits, on the first square of a word


class Positions(NamedTuple):
    boards: Codes  # by position, row and column
    racks: Codes  # by position; padded with zeros

    def only(self, rows: slice | NDArray[np.bool_ | np.int64]) -> "Positions":
        return Positions(self.boards[rows], self.racks[rows])


class BoardWord(NamedTuple):
    board: int
    x: int
    y: int
    word: str

    @property
    def square(self) -> str:
        return f"{column_name(self.x)}{self.y + 1}"


class BoardFaults(NamedTuple):
    invalid: list[BoardWord]
    detached: list[BoardWord]  # one for a board at most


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
        held, surplus = copies[position], np.flatnonzero(copies[position] > in_set)
        found = (f"{held[t]} of {tiles.decode(bytes([t]))} (the set has {in_set[t]})" for t in surplus)
        yield int(position), f"the board and rack hold {', '.join(found)}"


@kernel
def _count_tiles(held: Codes, copies: NDArray[np.int16]) -> None:
    for position in range(len(held)):
        for place in range(held.shape[1]):
            copies[position, min(held[position, place], BLANK)] += 1
        copies[position, EMPTY] = 0


def inspect_boards(boards: Codes, lexicon: Lexicon, tiles: TileSet) -> BoardFaults:
    """Find the words on each board that the list lacks, and the first word that lies apart from the rest."""
    _, height, width = boards.shape
    marks = np.zeros_like(boards)
    loose, queue = np.zeros((height, width), np.uint8), np.zeros(height * width, np.int64)
    _mark_faults(boards, lexicon.tree, loose, queue, marks)
    marked = list(zip(*np.unravel_index(np.flatnonzero(marks), marks.shape), strict=True))

    def words(mark: int) -> Iterator[BoardWord]:
        for board, y, x in (place for place in marked if marks[place] & mark):
            lines = (boards[board, y, x:], boards[board, y:, x])
            across, down = ((line & LETTER).tobytes().partition(b"\0")[0] for line in lines)
            word = {_INVALID_ACROSS: across, _INVALID_DOWN: down}.get(mark) or max(across, down, key=len)
            yield BoardWord(int(board), int(x), int(y), tiles.decode(word, brackets=False))

    return BoardFaults([*words(_INVALID_ACROSS), *words(_INVALID_DOWN)], list(words(_DETACHED)))


@kernel
def _mark_faults(boards: Codes, tree: Int64s, loose: Codes, queue: Int64s, marks: Codes) -> None:
    """Set a bit in `marks` on the first square of each phony, and on a board's first detached tile."""
    count, height, width = boards.shape
    for index in range(count):
        board, first, tiles = boards[index], -1, 0
        for y in range(height):
            for x in range(width):
                loose[y, x] = board[y, x]
                if board[y, x]:
                    first, tiles = y * width + x if first < 0 else first, tiles + 1
                    for vertical in range(2):
                        marks[index, y, x] |= _starts_phony(board, x, y, vertical, tree) << vertical
        start = height // 2 * width + width // 2 if board[height // 2, width // 2] else first
        if tiles and _remove_connected(loose, start, queue) < tiles:
            first = 0
            while not loose[first // width, first % width]:
                first += 1
            marks[index, first // width, first % width] |= _DETACHED


@step
def _starts_phony(board: Codes, x: int, y: int, vertical: int, tree: Int64s) -> bool:
    """Say whether a word starts on this square, in this direction, that the list lacks."""
    dx, dy, prefix, length = 1 - vertical, vertical, ROOT + 0, 0
    if x >= dx and y >= dy and board[y - dy, x - dx]:
        return False
    while y < board.shape[0] and x < board.shape[1] and board[y, x]:
        prefix, length = extend_prefix(tree, prefix, board[y, x] & LETTER), length + 1
        x, y = x + dx, y + dy
    return length > 1 and not is_word(tree, prefix)


@step
def _remove_connected(loose: Codes, start: int, queue: Int64s) -> int:
    """Remove the tile on a square and all that are connected to it, and return how many there were."""
    height, width = loose.shape
    queue[0], loose[start // width, start % width], done, found = start, 0, 0, 1
    while done < found:
        y, x = divmod(queue[done], width)
        done += 1
        for row, column in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            if 0 <= row < height and 0 <= column < width and loose[row, column]:
                queue[found], loose[row, column], found = row * width + column, 0, found + 1
    return found
