"""One attempt at a word search: place the words, fill the other cells, and repair what the finder objects to.

A *stray* is an occurrence that should not be there: a forbidden or a blocked word, or a second copy of
a hidden one.
"""

from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from lexmill.support.errors import InputError, counted, quoted
from lexmill.wordsearch.finder import find
from lexmill.wordsearch.grid import (
    DIRECTIONS,
    Entry,
    Grid,
    Occurrence,
)
from lexmill.wordsearch.placement import PartialGrid, pick
from lexmill.wordsearch.shapes import OPEN
from lexmill.wordsearch.spec import Spec

DIRECTION_CLASSES = (("SW", "NW"), ("SE", "NE"), ("E", "S"), ("W", "N"))
_LETTERS_COMPARED = 4  # for a filler cell that has to change
# An attempt is given up after so many moves of words, searches for strays, or letters of strays per cell.
_MOVES, _CHECKS, _STRAY_LETTERS_PER_CELL = 5000, 400, 20
_LARGE_GRID = 10_000  # cells; beyond it, moves and searches are slow and so get fewer


class MisfitError(InputError):
    """The words fit, but do not leave a cell for each letter of an exact message."""

    distance = 0  # in letters, to the nearest message that would fit


class Attempt:
    """One attempt to fill one shape. `run` returns the grid and its answers, or raises an InputError."""

    def __init__(self, spec: Spec, shape: Grid, random: Random, has_fitted: bool = False) -> None:
        self.has_fitted = has_fitted  # whether any attempt has succeeded in all but the blocked words
        self.spec, self.shape, self.random = spec, shape, random
        self.size = f"{shape.width}x{shape.height}"
        self.partial = PartialGrid(shape, random)
        self.texts = {word: text for text, word in spec.entries}
        self.open_cells = [cell for cell, mark in enumerate(self.partial.blank) if mark == OPEN]
        self.effort = min(1, _LARGE_GRID / len(self.partial.blank))
        self.moves_left = int(_MOVES * self.effort) + len(self.texts)
        self.stray_letters: Counter[str] = Counter()  # how often each letter was in a stray word
        self._check_room()
        self.directions = dict.fromkeys(self.texts, spec.directions) | self._required_directions()

    def run(self) -> tuple[Grid, tuple[Occurrence, ...]]:
        self._place(sorted(self.texts, key=len, reverse=True))
        letters, random = self.spec.filler, self.random.random  # `pick` is inlined, for millions of cells
        filler = [letters[int(random() * len(letters))] for _ in self.partial.blank]
        made, self.has_fitted = self._repair(filler, ()), True
        # Blocked words come last, so that they change only a puzzle that would have had one.
        return self._repair(filler, self.spec.blocked) if self.spec.blocked else made

    def _repair(self, filler: list[str], blocked: tuple[Entry, ...]) -> tuple[Grid, tuple[Occurrence, ...]]:
        """Search the grid and repair its strays until it has none, then return it with its answers."""
        for _ in range(max(int(_CHECKS * self.effort), 20)):
            message = self._place_message()
            fixed = message | self.partial.letters
            grid = self._build_grid(filler, fixed)
            answers, strays = self._classify(find(grid, self.spec.entries + self.spec.forbidden))
            strays += [one for one in find(grid, blocked) if not self._is_intended(one, message)]
            if not strays and len(answers) == len(self.texts):
                return grid, answers
            if self.stray_letters.total() > _STRAY_LETTERS_PER_CELL * len(self.open_cells) + _MOVES:
                break
            self._break_strays(strays, filler, fixed)
        word, advice = self.spec.codes.decode(strays[0].word), "try another --size, --filler or --message"
        what = f"{'a second' if strays[0].word in self.texts else 'the forbidden'} {quoted(word)}"
        if Entry(word, strays[0].word) in blocked:
            what, advice = "a blocked word", f"{advice}, or --no-blocklist"
        raise _no_room(f"{what} could not be kept out of {self.size}; {advice}")

    def _is_intended(self, found: Occurrence, message: dict[int, str]) -> bool:
        """Return whether a blocked word lies inside one hidden word, or is a stretch of the message."""
        cells, text = self.partial.cells_of(found), self.spec.message
        is_message = (found.word in text or found.word in text[::-1]) and message.keys() >= set(cells)
        return bool(self.partial.words_covering(cells)) or is_message

    def _check_room(self) -> None:
        """Raise an InputError if the longest word, or the message beside it, cannot fit in the shape."""
        longest = max(self.texts, key=len)
        if not self.partial.fits(longest, self.spec.directions):
            cause = f"{quoted(self.texts[longest])} has {len(longest)} letters"
            raise _no_room(f"{cause}, and no line that it may take in {self.size} is that long")
        if len(self.spec.message) + len(longest) > len(self.open_cells) and not self.spec.is_message_exact:
            raise self._no_room_for_message()

    def _required_directions(self) -> dict[str, tuple[str, ...]]:
        """Assign a word to each class of directions, if all are allowed and there are enough words."""
        if self.spec.directions != DIRECTIONS or len(self.spec.listed) < len(DIRECTION_CLASSES):
            return {}
        words = sorted((word for _, word in self.spec.listed), key=lambda _: self.random.random())
        chosen = _assign_classes(words)
        if self._word_without_room(chosen):
            chosen = _assign_classes(sorted(words, key=len))
        if word := self._word_without_room(chosen):
            raise _no_room(
                f"{quoted(self.texts[word])} has no room to run {' or '.join(chosen[word])} in {self.size}; "
                "a puzzle has words in every class of directions unless --directions restricts them"
            )
        return chosen

    def _word_without_room(self, directions: dict[str, tuple[str, ...]]) -> str | None:
        """Return the first word that has no room in any of its directions, or None if all have."""
        return next((word for word, ways in directions.items() if not self.partial.fits(word, ways)), None)

    def _place(self, words: Sequence[str], crosses: bool | None = None) -> None:
        """Place the words, and any that they displace, until all are on the grid or the moves run out."""
        waiting = deque(words)
        while waiting:
            word = waiting.popleft()
            waiting += self.partial.place(word, self.directions[word], crosses)
            self.moves_left -= 1
            if waiting and self.moves_left < 0:
                names = ", ".join(quoted(self.texts[word]) for word in list(waiting)[:5])
                more = f" and {len(waiting) - 5:,} more" if len(waiting) > 5 else ""
                cause = f"no room was found for {names}{more} among the other words in {self.size}"
                raise _no_room(f"{cause}; try a larger --size")

    def _move(self, words: Sequence[str], crosses: bool | None = None) -> None:
        for word in words:
            self.partial.remove(word)
        self._place(words, crosses)

    def _place_message(self) -> dict[int, str]:
        """Return the message's letters by cell, in the first unused cells. Move words to make room."""
        if self.spec.is_message_exact:
            self._fit_exact_message()
        while self._unused() < len(self.spec.message):
            if self.moves_left <= len(self.texts):
                raise self._no_room_for_message()
            self._move([pick(self.random, list(self.texts))])
        unused = (cell for cell in self.open_cells if cell not in self.partial.letters)
        return {cell: letter for letter, cell in zip(self.spec.message, unused, strict=False)}

    def _unused(self) -> int:
        return len(self.open_cells) - len(self.partial.letters)

    def _fit_exact_message(self) -> None:
        """Move words until they leave a cell for each letter of the message. Each crossing frees one more."""
        wanted, words, nearest = len(self.spec.message), list(self.texts), self._unused()
        with suppress(InputError):  # the moves have run out, with a word off the grid
            while self._unused() != wanted and self.moves_left > len(words):
                some = dict.fromkeys(pick(self.random, words) for _ in range(pick(self.random, (1, 1, 2, 4))))
                self._move(list(some), crosses=self._unused() < wanted)
                nearest = min(nearest, self._unused(), key=lambda unused: abs(unused - wanted))
        if self._unused() != wanted or len(self.partial.placements) < len(words):
            cause = (
                f"the message has {counted(wanted, 'letter')}, but the words leave {nearest:,} in {self.size}"
            )
            advice = f"a message of {counted(nearest, 'letter')} would fit that size"
            misfit = MisfitError(None, "no-room", f"{cause}; {advice}")
            misfit.distance = abs(nearest - wanted)
            raise misfit

    def _build_grid(self, filler: list[str], fixed: dict[int, str]) -> Grid:
        """Build the grid from the `fixed` letters of the words and the message, and filler elsewhere."""
        cells = list(self.partial.blank)
        for cell in self.open_cells:
            cells[cell] = fixed.get(cell) or filler[cell]
        text, width = "".join(cells), self.shape.width
        return Grid(tuple(text[start : start + width] for start in range(0, len(text), width + 1)))

    def _classify(self, found: list[Occurrence]) -> tuple[tuple[Occurrence, ...], list[Occurrence]]:
        """Divide occurrences into answers and strays. A copy inside another hidden word is neither."""
        answers, strays = [], []
        for one in found:
            cells = self.partial.cells_of(one)
            hosts = self.partial.words_covering(cells)
            if one.word not in self.texts or not hosts:
                strays.append(one)
            elif hosts == [one.word]:
                answers.append(self._as_placed(one))
            elif one.word in hosts:
                strays.append(one)  # it has no place of its own
        return tuple(answers), strays

    def _as_placed(self, found: Occurrence) -> Occurrence:
        """Turn a palindrome round, if the finder reports it in a direction that is not allowed."""
        if found.direction in self.spec.directions:
            return found
        direction, cells = self.partial.placements[found.word]
        y, x = divmod(cells[0], self.partial.pitch)
        return found._replace(x=x, y=y, direction=direction)

    def _break_strays(self, strays: list[Occurrence], filler: list[str], fixed: dict[int, str]) -> None:
        """Change a filler letter of each stray, or else move a word that spells part of it."""
        to_move = []
        self.stray_letters.update("".join(stray.word for stray in strays))
        for stray in strays:
            cells = self.partial.cells_of(stray)
            if loose := [cell for cell in cells if cell not in fixed]:
                letters = [pick(self.random, self.spec.filler) for _ in range(_LETTERS_COMPARED)]
                filler[pick(self.random, loose)] = min(letters, key=self.stray_letters.__getitem__)
            else:
                words = [word for cell in cells for word in self.partial.words_at[cell]]
                to_move.append(pick(self.random, words or list(self.texts)))
        self._move(list(dict.fromkeys(to_move)))

    def _no_room_for_message(self) -> InputError:
        letters = counted(len(self.spec.message), "letter")
        return _no_room(f"the words leave no room in {self.size} for the {letters} of the message")


def _assign_classes(words: list[str]) -> dict[str, tuple[str, ...]]:
    """Give one word to each class of directions. The first words get the diagonals, which need most room."""
    # The finder reports a palindrome as running E, SE, S or SW, so the reverse takes another word.
    one_way = [word for word in words if word != word[::-1]] or words
    reverse = ([word for word in one_way if word not in words[:2]] or one_way)[0]
    others = [word for word in words if word != reverse]
    shares = dict(zip([*others[:3], reverse], DIRECTION_CLASSES, strict=True))
    # For the same reason, a palindrome counts for its class only in the class's first direction.
    return {word: share[:1] if word == word[::-1] else share for word, share in shares.items()}


def _no_room(message: str) -> InputError:
    return InputError(None, "no-room", message)
