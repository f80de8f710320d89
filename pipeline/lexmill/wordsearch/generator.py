"""Generating: place the words, fill the other cells, and mend whatever the finder objects to.

A *stray* is an occurrence that should not be there: a forbidden or a blocked word, or a second copy of
a hidden one.
"""

import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, counted, quoted
from lexmill.wordsearch.brief import Brief, brief_of
from lexmill.wordsearch.finder import find
from lexmill.wordsearch.grid import DIRECTIONS, Entry, Grid, Occurrence, Puzzle, tidy, upper
from lexmill.wordsearch.options import GenerateOptions
from lexmill.wordsearch.placing import Draft
from lexmill.wordsearch.shapes import OPEN, built_in_shape, drawn_shape

Choice = TypeVar("Choice")

DIRECTION_CLASSES = (("SW", "NW"), ("SE", "NE"), ("E", "S"), ("W", "N"))

_CELLS_PER_LETTER = 1.8  # of an automatic size
_SMALLEST_SIDE = 8
_SIZES_TRIED = 8
_FRESH_STARTS = 4
_MOVES = 5000  # of words that were already placed, before a size is given up
_CHECKS = 400  # by the finder, likewise
_BLAME_PER_CELL = 20  # letters of strays, likewise
_LETTERS_COMPARED = 4  # for a filler cell that has to change
_LARGE_GRID = 10_000  # cells; beyond it, moves and checks are slow and so get fewer


class Generated(NamedTuple):
    puzzle: Puzzle
    secret: tuple[Entry, ...]
    answers: tuple[Occurrence, ...]  # where each entry was placed, the secret ones last
    message: str
    seed: int


def generate(texts: Sequence[str], options: GenerateOptions, warn: Warn) -> Generated:
    """A puzzle that holds every word, or an InputError that says which does not fit and why."""
    brief = brief_of(texts, options, warn)
    random = Random(str(options.seed))  # as a number, -1 would be the same seed as 1
    for shape in _shapes(brief, options, warn):
        try:
            grid, answers = _filled(brief, shape, random)
        except InputError as error:
            failure = error
            continue
        rows = tuple(map(_lower, grid.rows)) if options.lowercase else grid.rows
        puzzle = Puzzle(rows, brief.listed, tidy(options.title) or None)
        return Generated(puzzle, brief.secret, answers, tidy(options.message), options.seed)
    raise failure


def _filled(brief: Brief, shape: Grid, random: Random) -> tuple[Grid, tuple[Occurrence, ...]]:
    """Words that fit once will fit again, so a draft that blocked words spoil is begun afresh."""
    attempt = _Attempt(brief, shape, random)
    for _ in range(_FRESH_STARTS):
        try:
            return attempt.run()
        except InputError:
            if not attempt.has_fitted:
                raise
        attempt = _Attempt(brief, shape, random, has_fitted=True)
    return attempt.run()


def _lower(row: str) -> str:
    return "".join(c.lower() if upper(c.lower()) == c else c for c in row)


def _shapes(brief: Brief, options: GenerateOptions, warn: Warn) -> Iterator[Grid]:
    """The one shape asked for, or ever larger ones."""
    if options.shape_file:
        if options.size or options.shape != "rectangle":
            warn(None, "shape", "the shape file sets both shape and size")
        yield drawn_shape(options.shape_file.text)
    elif size := options.dimensions():
        yield built_in_shape(options.shape, *size)
    else:
        lengths = [len(word) for _, word in brief.entries]
        share = "".join(built_in_shape(options.shape, 20, 20).rows).count(OPEN) / 20**2
        cells = (sum(lengths) * _CELLS_PER_LETTER + len(brief.message)) / share
        side = max(math.ceil(math.sqrt(cells)), *lengths, round(_SMALLEST_SIDE / share))
        for _ in range(_SIZES_TRIED):
            side = min(side, limits.GRID_SIDE)
            yield built_in_shape(options.shape, side, side)
            if side == limits.GRID_SIDE:
                break
            side += 1 + side // 8


class _Attempt:
    """One try at one shape."""

    def __init__(self, brief: Brief, shape: Grid, random: Random, has_fitted: bool = False) -> None:
        self.has_fitted = has_fitted  # in this try or an earlier one, but for blocked words
        self.brief, self.shape, self.random = brief, shape, random
        self.size = f"{shape.width}x{shape.height}"
        self.draft = Draft(shape, random)
        self.texts = {word: text for text, word in brief.entries}
        self.open_cells = [cell for cell, mark in enumerate(self.draft.blank) if mark == OPEN]
        self.effort = min(1, _LARGE_GRID / len(self.draft.blank))
        self.moves_left = int(_MOVES * self.effort) + len(self.texts)
        self.blame: Counter[str] = Counter()  # how often each letter was part of a stray
        self._check_room()
        self.directions = dict.fromkeys(self.texts, brief.directions) | self._classes()

    def run(self) -> tuple[Grid, tuple[Occurrence, ...]]:
        self._place(sorted(self.texts, key=len, reverse=True))
        filler = self._filler(len(self.draft.blank))
        made, self.has_fitted = self._mended(filler, ()), True
        # Blocked words come last, so that they change only a puzzle that would have had one.
        return self._mended(filler, self.brief.blocked) if self.brief.blocked else made

    def _mended(self, filler: list[str], blocked: tuple[Entry, ...]) -> tuple[Grid, tuple[Occurrence, ...]]:
        for _ in range(max(int(_CHECKS * self.effort), 20)):
            message = self._message()
            fixed = message | self.draft.letters
            grid = self._grid(filler, fixed)
            answers, strays = self._sort_out(find(grid, self.brief.entries + self.brief.forbidden))
            strays += [one for one in find(grid, blocked) if not self._is_users_own(one, message)]
            if not strays and len(answers) == len(self.texts):
                return grid, answers
            if self.blame.total() > _BLAME_PER_CELL * len(self.open_cells) + _MOVES:
                break
            self._mend(strays, filler, fixed)
        word, advice = strays[0].word, "try another --size, --filler or --message"
        what = f"{'a second' if word in self.texts else 'the forbidden'} {quoted(word)}"
        if Entry(word, word) in blocked:
            what, advice = "a blocked word", f"{advice}, or --no-blocklist"
        raise self._failure(f"{what} could not be kept out of {self.size}; {advice}")

    def _is_users_own(self, found: Occurrence, message: dict[int, str]) -> bool:
        """Whether it lies inside one hidden word, or is a stretch of the message."""
        cells, text = self.draft.cells_of(found), self.brief.message
        is_said = found.word in text or found.word in text[::-1]
        return bool(self.draft.words_covering(cells)) or (is_said and all(cell in message for cell in cells))

    def _check_room(self) -> None:
        longest = max(self.texts, key=len)
        if not any(self.draft.has_room(len(longest), direction) for direction in self.brief.directions):
            raise self._failure(
                f"{quoted(self.texts[longest])} has {len(longest)} letters, "
                f"and no line that it may take in {self.size} is that long"
            )
        if len(self.brief.message) + len(longest) > len(self.open_cells):
            raise self._no_room_for_message()

    def _classes(self) -> dict[str, tuple[str, ...]]:
        """A word for each class of directions, where the puzzle owes them."""
        if self.brief.directions != DIRECTIONS or len(self.brief.listed) < len(DIRECTION_CLASSES):
            return {}
        words = sorted((word for _, word in self.brief.listed), key=lambda _: self.random.random())
        chosen = _share_out(words)
        if self._misfit(chosen):
            chosen = _share_out(sorted(words, key=len))
        if word := self._misfit(chosen):
            raise self._failure(
                f"{quoted(self.texts[word])} has no room to run {' or '.join(chosen[word])} in {self.size}; "
                "a puzzle has words in every class of directions unless --directions restricts them"
            )
        return chosen

    def _misfit(self, directions: dict[str, tuple[str, ...]]) -> str | None:
        for word, choices in directions.items():
            if not any(self.draft.has_room(len(word), direction) for direction in choices):
                return word
        return None

    def _place(self, words: Sequence[str]) -> None:
        waiting = deque(words)
        while waiting:
            word = waiting.popleft()
            waiting += self.draft.place(word, self.directions[word])
            self.moves_left -= 1
            if waiting and self.moves_left < 0:
                names = ", ".join(quoted(self.texts[word]) for word in list(waiting)[:5])
                more = f" and {len(waiting) - 5:,} more" if len(waiting) > 5 else ""
                raise self._failure(
                    f"no room was found for {names}{more} among the other words in {self.size}; "
                    "try a larger --size"
                )

    def _move(self, words: Sequence[str]) -> None:
        for word in words:
            self.draft.lift(word)
        self._place(words)

    def _message(self) -> dict[int, str]:
        """The message, in the first cells that no word uses."""
        while len(self.open_cells) - len(self.draft.letters) < len(self.brief.message):
            if self.moves_left <= len(self.texts):
                raise self._no_room_for_message()
            self._move([self._pick(list(self.texts))])
        unused = (cell for cell in self.open_cells if cell not in self.draft.letters)
        return {cell: letter for letter, cell in zip(self.brief.message, unused, strict=False)}

    def _filler(self, count: int) -> list[str]:
        letters, random = self.brief.filler, self.random.random
        return [letters[int(random() * len(letters))] for _ in range(count)]

    def _grid(self, filler: list[str], fixed: dict[int, str]) -> Grid:
        cells = list(self.draft.blank)
        for cell in self.open_cells:
            cells[cell] = fixed.get(cell) or filler[cell]
        text, width = "".join(cells), self.shape.width
        return Grid(tuple(text[start : start + width] for start in range(0, len(text), width + 1)))

    def _sort_out(self, found: list[Occurrence]) -> tuple[tuple[Occurrence, ...], list[Occurrence]]:
        """The answers and the strays. A copy inside another hidden word is neither."""
        answers, strays = [], []
        for one in found:
            cells = self.draft.cells_of(one)
            hosts = self.draft.words_covering(cells)
            if one.word not in self.texts or not hosts:
                strays.append(one)
            elif hosts == [one.word]:
                answers.append(self._as_placed(one))
            elif one.word in hosts:
                strays.append(one)  # it has no place of its own
        return tuple(answers), strays

    def _as_placed(self, found: Occurrence) -> Occurrence:
        """A palindrome may have been placed from its other end, in the one direction allowed."""
        if found.direction in self.brief.directions:
            return found
        direction, cells = self.draft.spots[found.word]
        y, x = divmod(cells[0], self.draft.pitch)
        return found._replace(x=x, y=y, direction=direction)

    def _mend(self, strays: list[Occurrence], filler: list[str], fixed: dict[int, str]) -> None:
        """Change a filler letter of each stray, or else move a word that spells part of it."""
        culprits = []
        self.blame.update("".join(stray.word for stray in strays))
        for stray in strays:
            cells = self.draft.cells_of(stray)
            if loose := [cell for cell in cells if cell not in fixed]:
                letters = [self._pick(self.brief.filler) for _ in range(_LETTERS_COMPARED)]
                filler[self._pick(loose)] = min(letters, key=self.blame.__getitem__)
            else:
                words = [word for cell in cells for word in self.draft.words_at[cell]]
                culprits.append(self._pick(words or list(self.texts)))
        self._move(list(dict.fromkeys(culprits)))

    def _pick(self, choices: Sequence[Choice]) -> Choice:
        return choices[int(self.random.random() * len(choices))]

    def _no_room_for_message(self) -> InputError:
        letters = counted(len(self.brief.message), "letter")
        return self._failure(f"the words leave no room in {self.size} for the {letters} of the message")

    def _failure(self, message: str) -> InputError:
        return InputError(None, "no-room", message)


def _share_out(words: list[str]) -> dict[str, tuple[str, ...]]:
    """The first words take the diagonals, which need the most room."""
    # The finder reports a palindrome as running E, SE, S or SW, so the reverse takes another word.
    one_way = [word for word in words if word != word[::-1]] or words
    reverse = ([word for word in one_way if word not in words[:2]] or one_way)[0]
    others = [word for word in words if word != reverse]
    shares = dict(zip([*others[:3], reverse], DIRECTION_CLASSES, strict=True))
    # For the same reason, a palindrome counts for its class only in the class's first direction.
    return {word: share[:1] if word == word[::-1] else share for word, share in shares.items()}
