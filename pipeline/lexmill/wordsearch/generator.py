"""Generate a word search: choose the shapes to try, and make attempts to fill each in turn."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from lexmill.support import limits
from lexmill.support.errors import InputError, Warn
from lexmill.wordsearch.attempt import Attempt, MisfitError
from lexmill.wordsearch.grid import (
    Entry,
    Grid,
    Occurrence,
    Puzzle,
    tidy,
    upper,
)
from lexmill.wordsearch.options import GenerateOptions
from lexmill.wordsearch.shapes import built_in_shape, drawn_shape, open_cells, shapes_near
from lexmill.wordsearch.spec import Spec, make_spec, respell

_CELLS_PER_LETTER = 1.8  # when the generator chooses the size
_CELLS_PER_CROSSED_LETTER = 0.87  # what words take when they cross as much as they easily can
_ROOMIER = (1.0, 1.1, 1.25, 1.5, 2.0, 3.0)  # cells per letter
_SMALLEST_SIDE = 8
_SIZES_TRIED = 8
_FRESH_STARTS = 4


class Generated(NamedTuple):
    puzzle: Puzzle
    secret: tuple[Entry, ...]
    answers: tuple[Occurrence, ...]  # where each entry was placed, the secret ones last
    message: str
    seed: int


def generate(texts: Sequence[str], options: GenerateOptions, warn: Warn) -> Generated:
    """Return a puzzle that holds every word, or raise an InputError that says which does not fit and why."""
    spec = make_spec(texts, options, warn)
    random = Random(str(options.seed))  # as a number, -1 would be the same seed as 1
    failures: list[InputError] = []
    for shape in _shapes_to_try(spec, options, warn):
        try:
            grid, answers = _fill_shape(spec, shape, random)
        except InputError as error:
            failures.append(error)
            continue
        rows = spec.codes.decode_rows(grid.rows)
        listed, secret = (respell(some, spec.codes.decode) for some in (spec.listed, spec.secret))
        answers = tuple(one._replace(word=spec.codes.decode(one.word)) for one in answers)
        rows = _lower(rows, spec.is_turkish) if options.lowercase else rows
        puzzle = Puzzle(rows, listed, tidy(options.title) or None)
        return Generated(puzzle, secret, answers, tidy(options.message), options.seed)
    misfits = (failure for failure in failures if isinstance(failure, MisfitError))
    raise min(misfits, key=lambda misfit: misfit.distance, default=failures[-1])


def _shapes_to_try(spec: Spec, options: GenerateOptions, warn: Warn) -> Iterator[Grid]:
    """Yield the one shape that the options fix, or else ever larger ones to try."""
    if options.shape_file:
        if options.size or options.shape != "rectangle":
            warn(None, "shape", "the shape file sets both shape and size")
        yield drawn_shape(options.shape_file.text)
    elif size := options.dimensions():
        yield built_in_shape(options.shape, *size)
    elif spec.is_message_exact:
        yield from _shapes_for_exact_message(spec, options.shape)
    else:
        lengths = [len(word) for _, word in spec.entries]
        share = open_cells(built_in_shape(options.shape, 20, 20)) / 20**2
        cells = (sum(lengths) * _CELLS_PER_LETTER + len(spec.message)) / share
        side = max(math.ceil(math.sqrt(cells)), *lengths, round(_SMALLEST_SIDE / share))
        for _ in range(_SIZES_TRIED):
            side = min(side, limits.GRID_SIDE)
            yield built_in_shape(options.shape, side, side)
            if side == limits.GRID_SIDE:
                break
            side += 1 + side // 8


def _shapes_for_exact_message(spec: Spec, name: str) -> list[Grid]:
    """Return shapes that the words and the message may fill, then roomier ones to learn what fits."""
    lengths = [len(word) for _, word in spec.entries]
    shapes = shapes_near(name, sum(lengths) * _CELLS_PER_CROSSED_LETTER + len(spec.message), max(lengths))
    tight = [shape for shape in shapes if open_cells(shape) <= sum(lengths) + len(spec.message)]
    roomy = (shapes_near(name, sum(lengths) * share + len(spec.message), max(lengths)) for share in _ROOMIER)
    shapes = tight[:_SIZES_TRIED] + [shape for some in roomy for shape in some[:1]]
    return shapes or [built_in_shape(name, 3, 3)]


def _fill_shape(spec: Spec, shape: Grid, random: Random) -> tuple[Grid, tuple[Occurrence, ...]]:
    """Fill one shape. Words that fit once will fit again, so start afresh if only blocked words spoil it."""
    attempt = Attempt(spec, shape, random)
    for _ in range(_FRESH_STARTS):
        try:
            return attempt.run()
        except InputError:
            if not attempt.has_fitted:
                raise
        attempt = Attempt(spec, shape, random, has_fitted=True)
    return attempt.run()


def _lower(rows: Sequence[str], turkish: bool) -> tuple[str, ...]:
    """Return the rows in lower case, except for letters that would not turn back into the same capital."""
    if turkish and any("I" in row for row in rows):
        rows = [row.replace("I", "ı").replace("İ", "i") for row in rows]
    return tuple("".join(c.lower() if upper(c.lower()) == c else c for c in row) for row in rows)
