"""Marking answers to word searches: words with their places, or the hidden message."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from pipeline.errors import quoted
from pipeline.kinds.answers.marks import Mark, puzzles_of, with_marks
from pipeline.kinds.kind import NextSnapshot
from pipeline.store.schemas import ITEM
from pipeline.text import plain_punctuation
from pipeline.wordsearch.grid import DIRECTIONS, STEPS, Cell, tidy, word_of

_WAYS = {"ACROSS": "E", "RIGHT": "E", "DOWN": "S", "LEFT": "W", "UP": "N"} | dict(
    zip(DIRECTIONS, DIRECTIONS, strict=True)
)
_CELL = r"\b[A-Z]{1,3}\d{1,4}\b|\( ?\d{1,4} ?[,;] ?\d{1,4} ?\)"
# It ends a claim, whose word is all that stands before it.
_PLACE = re.compile(
    rf"(?:\b(?:at|from) )?({_CELL})(?: ?(?:to|-)? ?({_CELL}))?(?:,? ({'|'.join(_WAYS)})\b(?! ?(?:{_CELL})))?",
    re.I,
)
_EXPECTED = "it is not the hidden message, nor words with their places, such as OTTER B3 SE; PIKE A1 A4"


class _Claim(NamedTuple):
    word: str
    start: Cell
    end: Cell | None
    direction: str | None


class _Word(NamedTuple):
    """An occurrence, as `puzzle_words` has it."""

    entry: str  # what it counts as
    points: int
    start: Cell
    end: Cell
    direction: str


class _Key(NamedTuple):
    words: dict[str, list[_Word]]
    messages: set[str]
    best_score: int


def mark_grids(questions: pl.DataFrame, snapshot: NextSnapshot) -> Iterator[pl.DataFrame]:
    grids = puzzles_of(questions, snapshot, "puzzles").select(*ITEM, "leftover", "message").collect()
    found = puzzles_of(grids, snapshot, "puzzle_words").drop_nulls("x")
    columns = ("word", "entry", "secret", "x", "y", "end_x", "end_y", "direction")
    places = found.select(*ITEM, *columns).collect().rows_by_key(ITEM)
    keys = {
        (source, item): _key(places.get((source, item), []), said) for source, item, *said in grids.rows()
    }
    asked = questions.join(grids, ITEM, "semi")
    yield with_marks(asked, (_mark(answer, keys[source, item]) for source, item, answer in asked.iter_rows()))


def _key(places: list[tuple[Any, ...]], messages: list[str | None]) -> _Key:
    """A word is worth its letters; a secret one nothing, since nobody was asked for it."""
    words: dict[str, list[_Word]] = defaultdict(list)
    for word, entry, is_secret, x, y, end_x, end_y, direction in places:
        for spelling in {word, word_of(entry or word)}:
            words[spelling].append(
                _Word(entry or word, 0 if is_secret else len(word), (x, y), (end_x, end_y), direction)
            )
    points = {each.entry: each.points for own in words.values() for each in own}
    return _Key(dict(words), {word_of(text) for text in messages if text}, sum(points.values()))


def _mark(answer: str, key: _Key) -> Mark:
    letters, claims = _read(answer)
    if letters in key.messages:
        return Mark("best", key.best_score, key.best_score)
    right: dict[str, int] = {}
    faults = []
    for claim in claims:
        fitting = [each for each in key.words.get(claim.word, []) if _fits(claim, each)]
        right |= {each.entry: each.points for each in fitting[:1]}
        if not fitting:
            fault = "is not there" if claim.word in key.words else "is no word of the puzzle"
            faults.append(f"{quoted(claim.word)} {fault}")
    score, reason = sum(right.values()), "; ".join(faults[:5]) or None
    if not right:
        return Mark("invalid", 0, key.best_score, reason or _EXPECTED)
    return Mark("best" if score == key.best_score else "valid", score, key.best_score, reason)


def _fits(claim: _Claim, word: _Word) -> bool:
    """A palindrome may be read from either end."""
    readings = [(word.start, word.end, STEPS[word.direction])]
    if claim.word == claim.word[::-1]:
        readings.append((word.end, word.start, (-readings[0][2][0], -readings[0][2][1])))
    return any(
        claim.start == start and claim.end in (None, end) and STEPS.get(claim.direction or "", step) == step
        for start, end, step in readings
    )


@functools.lru_cache(maxsize=1 << 12)
def _read(answer: str) -> tuple[str, list[_Claim]]:
    """Its letters, and its claims. Only the first for a word counts, or one could try every cell."""
    text = tidy(plain_punctuation(answer.replace("\n", ";")))
    claims: dict[str, _Claim] = {}
    start = 0
    for place in _PLACE.finditer(text):
        word, start = word_of(text[start : place.start()].rpartition(";")[2]), place.end()
        end, way = place[2] and _cell(place[2]), _WAYS.get((place[3] or "").upper())
        claims.setdefault(word, _Claim(word, _cell(place[1]), end or None, way))
    return word_of(text), list(claims.values())


@functools.lru_cache(maxsize=1 << 12)
def _cell(written: str) -> Cell:
    """B3 is column 2 of row 3, and so is (1,2)."""
    numbers = list(map(int, re.findall(r"\d+", written)))
    if len(numbers) == 2:
        return numbers[0], numbers[1]
    column = functools.reduce(lambda sum, letter: 26 * sum + ord(letter) - ord("A") + 1, word_of(written), 0)
    return column - 1, numbers[0] - 1
