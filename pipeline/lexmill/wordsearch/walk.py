"""The general search: paths grow a letter at a time, and a prefix tree says which may go on.

It serves word lists, long lists, wildcards, wrapping and bends. Each NumPy operation moves a whole batch
of paths, so nothing has to be compiled.
"""

import gc
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from lexmill.support.errors import InputError
from lexmill.wordsearch import bounds
from lexmill.wordsearch.grid import DIRECTIONS, HOLE, STEPS, Grid, Occurrence
from lexmill.wordsearch.options import SearchOptions
from lexmill.wordsearch.trees import Numbers, Tree

_BATCH = 1 << 14  # paths at a time: few enough to stay in the processor's cache


class _Paths(NamedTuple):
    """Paths of one length, a row each."""

    prefixes: Numbers
    cells: Numbers
    ways: Numbers  # the direction of each step, as an index of DIRECTIONS; one column if straight

    def only(self, rows: Numbers | slice) -> "_Paths":
        return _Paths(self.prefixes[rows], self.cells[rows], self.ways[rows])


def walk(grid: Grid, tree: Tree, options: SearchOptions, shortest: int = 1) -> list[Occurrence]:
    """Every path that spells a word, the longest first. A palindrome is found from both ends."""
    walker = _Walker(grid, tree, options, shortest)
    by_length: defaultdict[int, list[_Paths]] = defaultdict(list)
    count = 0
    for paths in walker.bending() if options.bends else walker.straight():
        if (count := count + len(paths.prefixes)) > bounds.OCCURRENCES:
            raise bounds.too_many_occurrences()
        by_length[paths.cells.shape[1]].append(paths)
    found: list[Occurrence] = []
    for length in sorted(by_length, reverse=True):
        paths = _Paths(*map(np.concatenate, zip(*by_length.pop(length), strict=True)))
        # The prefixes of a word list are numbered alphabetically.
        paths = paths.only(np.lexsort((paths.cells[:, 0], paths.prefixes)))
        with _collector_paused():
            found += walker.occurrences(paths)
    return found


@contextmanager
def _collector_paused() -> Iterator[None]:
    """It would search a million new tuples for cycles again and again, for longer than the walk takes."""
    was_on = gc.isenabled()
    if was_on:  # else another thread could switch it on just before, and it would stay off for good
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Walker:
    """A grid as flat arrays. Cells are numbered in reading order, and one more stands for "outside"."""

    def __init__(self, grid: Grid, tree: Tree, options: SearchOptions, shortest: int) -> None:
        self.grid, self.tree, self.wrap, self.shortest = grid, tree, options.wrap, shortest
        self.ways = [DIRECTIONS.index(direction) for direction in options.allowed_directions()]
        self.points = np.frombuffer(("".join(grid.rows) + HOLE).encode("utf-32-le"), np.uint32)
        codes = np.full(int(self.points.max()) + 1, len(tree.alphabet) + 1)
        for code, letter in enumerate(tree.alphabet, 1):
            codes[ord(letter) : ord(letter) + 1] = code
        codes[ord(HOLE)] += 1
        self.letters = codes[self.points]
        self.steps_taken, self.step_bound = 0, bounds.STEPS + bounds.STEPS_PER_CELL * len(self.points)

    def straight(self) -> Iterator[_Paths]:
        starts, prefixes = self._follow(np.zeros_like(self.letters), self.letters)
        for way in self.ways:
            neighbours = self._neighbours(way)
            for first in range(0, len(starts), _BATCH):
                batch = slice(first, first + _BATCH)
                yield from self._run(starts[batch], prefixes[batch], way, neighbours)

    def _run(self, starts: Numbers, prefixes: Numbers, way: int, neighbours: Numbers) -> Iterator[_Paths]:
        """Only the two ends of a straight path are kept; the rest is traced again for the few words."""
        ends = starts
        for length in range(1, self._lap(way) + 1):
            if len(words := self._words(prefixes, length)):
                cells = [starts[words]]
                for _ in range(length - 1):
                    cells.append(neighbours[cells[-1]])
                yield _Paths(prefixes[words], np.column_stack(cells), np.full((len(words), 1), way))
            ends = neighbours.take(ends)
            kept, prefixes = self._follow(prefixes, self.letters.take(ends))
            if not len(kept):
                return
            starts, ends = starts.take(kept), ends.take(kept)

    def bending(self) -> Iterator[_Paths]:
        """Depth first, so that memory stays small."""
        neighbours = np.column_stack([self._neighbours(way) for way in self.ways])
        starts, prefixes = self._follow(np.zeros_like(self.letters), self.letters)
        waiting = [_Paths(prefixes, starts[:, None], np.empty((len(starts), 0), np.int8))]
        while waiting:
            paths = waiting.pop()
            count, length = paths.cells.shape
            if count > (most := max(_BATCH // length, 1)):
                waiting += [paths.only(slice(most, None)), paths.only(slice(most))]
            elif count:
                yield paths.only(self._words(paths.prefixes, length))
                waiting.append(self._grow(paths, neighbours))

    def _grow(self, paths: _Paths, neighbours: Numbers) -> _Paths:
        ends = neighbours[paths.cells[:, -1]].ravel()
        kept, prefixes = self._follow(paths.prefixes.repeat(len(self.ways)), self.letters[ends])
        rows, turns = np.divmod(kept, len(self.ways))
        cells = np.column_stack([paths.cells[rows], ends[kept]])
        ways = np.column_stack([paths.ways[rows], np.array(self.ways, np.int8)[turns]])
        self.steps_taken += cells.size // 8  # long paths cost more to copy
        unvisited = (cells[:, :-1] != cells[:, -1:]).all(axis=1)
        return _Paths(prefixes, cells, ways).only(np.flatnonzero(unvisited))

    def occurrences(self, paths: _Paths) -> Iterator[Occurrence]:
        count, length = paths.cells.shape
        spelt = np.ascontiguousarray(self.points[paths.cells]).view(f"<U{length}").ravel()
        is_new = np.append(True, spelt[1:] != spelt[:-1])[:count]  # repeats of a word share one string
        words = spelt[is_new].astype(object)[is_new.cumsum() - 1].tolist()
        listed = self.tree.entries
        entries = [listed[prefix].text for prefix in paths.prefixes.tolist()] if listed else repeat(None)
        ys, xs = np.divmod(paths.cells[:, 0], self.grid.width)
        ways = paths.ways if paths.ways.shape[1] else np.full((count, 1), self.ways[0])
        steps = np.array(DIRECTIONS, object)[ways]
        bent: list[str | None] = [None] * count
        for row in np.flatnonzero((ways != ways[:, :1]).any(axis=1)):
            bent[row] = " ".join(steps[row])
        fields = zip(words, entries, xs.tolist(), ys.tolist(), steps[:, 0].tolist(), bent, strict=False)
        return map(partial(tuple.__new__, Occurrence), fields)  # twice as fast as the constructor

    def _follow(self, prefixes: Numbers, letters: Numbers) -> tuple[Numbers, Numbers]:
        self.steps_taken += len(prefixes)
        if self.steps_taken > self.step_bound:
            raise InputError(
                None,
                "too-much-work",
                f"the search was given up after {self.step_bound:,} steps; "
                "use fewer wildcards or --directions, or leave out --bends",
            )
        return self.tree.follow(prefixes, letters)

    def _words(self, prefixes: Numbers, length: int) -> Numbers:
        return np.flatnonzero(self.tree.is_word(prefixes)) if length >= self.shortest else prefixes[:0]

    def _neighbours(self, way: int) -> Numbers:
        """For each cell, the next one in a direction."""
        (dx, dy), width, height = STEPS[DIRECTIONS[way]], self.grid.width, self.grid.height
        outside = width * height
        cells = np.arange(outside).reshape(height, width)
        framed = np.pad(cells, 1, "wrap") if self.wrap else np.pad(cells, 1, constant_values=outside)
        return np.append(framed[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width], outside)

    def _lap(self, way: int) -> int:
        """How many cells a straight path that wraps can visit before it meets itself."""
        dx, dy = STEPS[DIRECTIONS[way]]
        return math.lcm(self.grid.width if dx else 1, self.grid.height if dy else 1)
