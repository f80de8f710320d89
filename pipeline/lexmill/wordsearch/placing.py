"""Putting words on a grid, and taking them off again.

A set of cells is one big integer, a bit a cell, with an unused bit after each row to stop words at the
edge. A direction is then a shift, and a few shifts find every start at which a word fits.
"""

from collections import defaultdict
from random import Random
from typing import NamedTuple

from lexmill.wordsearch.grid import HOLE, STEPS, Grid, Occurrence
from lexmill.wordsearch.shapes import OPEN

_CROSSING_SHARE = 0.6  # if every word crossed another, they would huddle in one corner
_SPOTS_COMPARED = 12  # before other words are pushed out


class Spot(NamedTuple):
    direction: str
    cells: range


class Draft:
    """A grid in the making."""

    def __init__(self, shape: Grid, random: Random) -> None:
        self.random = random
        self.pitch = shape.width + 1
        self.blank = HOLE.join(shape.rows)
        self.spots: dict[str, Spot] = {}
        self.letters: dict[int, str] = {}
        self.words_at: defaultdict[int, list[str]] = defaultdict(list)
        self._open = self._free = int(self.blank[::-1].replace(HOLE, "0").replace(OPEN, "1"), 2)
        self._holding: defaultdict[str, int] = defaultdict(int)
        self._strides = {direction: dy * self.pitch + dx for direction, (dx, dy) in STEPS.items()}
        self._has_crossing = False

    def has_room(self, length: int, direction: str) -> bool:
        """Whether a word of this length would fit if it were the only one."""
        return bool(self._room(length, direction))

    def place(self, word: str, directions: tuple[str, ...]) -> list[str]:
        """Place a word that has room in one of the directions. Returns the words that it pushed out."""
        untried = list(directions)
        while untried:
            direction = untried.pop(self._below(len(untried)))
            starts, crossing = self._fits(word, self._strides[direction])
            if crossing and (not self._has_crossing or self.random.random() < _CROSSING_SHARE):
                starts, self._has_crossing = crossing, True
            if starts:
                self._put(word, self._spot(self._any_of(starts), len(word), direction))
                return []
        return self._force(word, directions)

    def lift(self, word: str) -> None:
        for cell in self.spots.pop(word).cells:
            self.words_at[cell].remove(word)
            if not self.words_at[cell]:
                self._holding[self.letters.pop(cell)] ^= 1 << cell
                self._free |= 1 << cell

    def cells_of(self, found: Occurrence) -> range:
        first, stride = found.y * self.pitch + found.x, self._strides[found.direction]
        return range(first, first + stride * len(found.word), stride)

    def words_covering(self, cells: range) -> list[str]:
        """The placed words that hold all of these cells, which lie in a line."""
        return [word for word in self.words_at[cells[0]] if word in self.words_at[cells[-1]]]

    def _put(self, word: str, spot: Spot) -> None:
        self.spots[word] = spot
        for cell, letter in zip(spot.cells, word, strict=True):
            self.words_at[cell].append(word)
            if cell not in self.letters:
                self.letters[cell] = letter
                self._holding[letter] |= 1 << cell
                self._free ^= 1 << cell

    def _force(self, word: str, directions: tuple[str, ...]) -> list[str]:
        """Take the spot, of a few, that has the fewest letters of other words in the way."""
        rooms = [(direction, room) for direction in directions if (room := self._room(len(word), direction))]
        picks = (rooms[self._below(len(rooms))] for _ in range(_SPOTS_COMPARED))
        spots = [self._spot(self._any_of(room), len(word), direction) for direction, room in picks]
        spot = min(spots, key=lambda spot: sum(map(len, self._in_the_way(word, spot))))
        pushed_out = self._in_the_way(word, spot)
        for other in pushed_out:
            self.lift(other)
        self._put(word, spot)
        return pushed_out

    def _in_the_way(self, word: str, spot: Spot) -> list[str]:
        cells = zip(spot.cells, word, strict=True)
        clashes = [cell for cell, letter in cells if self.letters.get(cell, letter) != letter]
        return list(dict.fromkeys(other for cell in clashes for other in self.words_at[cell]))

    def _fits(self, word: str, stride: int) -> tuple[int, int]:
        """Where the word can lie, by its lowest cell; and where it would also share a letter."""
        free, starts, crossing, shift = self._free, -1, 0, 0
        for letter in word if stride > 0 else word[::-1]:
            same = self._holding[letter]
            starts &= (free | same) >> shift
            crossing |= same >> shift
            shift += abs(stride)
        return starts, starts & crossing

    def _room(self, length: int, direction: str) -> int:
        starts = self._open
        for _ in range(length - 1):
            if not (starts := starts & (starts >> abs(self._strides[direction]))):
                break
        return starts

    def _spot(self, lowest: int, length: int, direction: str) -> Spot:
        stride = self._strides[direction]
        cells = range(lowest, lowest + length * abs(stride), abs(stride))
        return Spot(direction, cells if stride > 0 else cells[::-1])

    def _any_of(self, cells: int) -> int:
        """One cell of a set, each as likely as the next, found by halving."""
        rank, cell = self._below(cells.bit_count()), 0
        while cells > 1:
            half = cells.bit_length() // 2
            high = cells >> half
            if rank < (count := high.bit_count()):
                cells, cell = high, cell + half
            else:
                cells, rank = cells ^ (high << half), rank - count
        return cell

    def _below(self, count: int) -> int:
        # `random()` is the one method whose sequence Python promises never to change.
        return int(self.random.random() * count)
