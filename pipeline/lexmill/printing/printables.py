"""What can be printed, and how. These records need no store."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from lexmill.printing.page_marks import Paper
from lexmill.wordsearch.grid import Occurrence

MOST_PUZZLES = 2000
MOST_ENTRIES = 2000
MOST_PER_PAGE = 12
RACK_WORDS = 6  # the best, in a rack's answer

PrintFormat = Literal["svg", "pdf"]


class PrintOptions(msgspec.Struct, frozen=True):
    title: str = ""
    paper: Paper = "a4"
    per_page: Annotated[int, msgspec.Meta(ge=1, le=MOST_PER_PAGE)] | None = None  # None: as suits them
    answers: bool | None = None  # None: at the back of a PDF. In SVG the answer takes the puzzle's place.
    font: Path | None = None


@dataclass(frozen=True, kw_only=True)
class _Puzzle:
    source: str = ""
    item: int = 0
    lexicon: str | None = None  # the name of the word list that its answer comes from
    difficulty: int | None = None

    @property
    def name(self) -> str:
        """As `lexmill booklet` takes it, but for the first puzzle of a file, which is mostly the only one."""
        return f"{self.source}#{self.item}" if self.item else self.source


@dataclass(frozen=True, kw_only=True)
class SearchPuzzle(_Puzzle):
    """With a `lexicon` it has no list, and `places` are those of that word list's words."""

    grid: tuple[str, ...]
    entries: tuple[str, ...] = ()  # its list
    places: tuple[Occurrence, ...] = ()  # of the secret entries too
    secret: tuple[str, ...] = ()
    title: str | None = None
    message: str | None = None


@dataclass(frozen=True, kw_only=True)
class BoardPuzzle(_Puzzle):
    """The fields are the columns of `positions`. With an `answer`, the task is that and not the top score."""

    layout: str
    board: str
    rack: str
    values: Mapping[str, int] = field(default_factory=dict)  # of the tiles, if they are known
    rules: str | None = None
    scores: str | None = None
    caption: str | None = None
    answer: str | None = None
    best_move: str | None = None
    best_score: int | None = None
    best_equity_move: str | None = None


class ScoredWord(NamedTuple):
    word: str
    extra: str
    score: int


@dataclass(frozen=True, kw_only=True)
class RackPuzzle(_Puzzle):
    rack: str
    words: tuple[ScoredWord, ...]  # the best first
    ties: int = 0  # how many words have the best score, in `words` or not
    values: Mapping[str, int] = field(default_factory=dict)


Printable = SearchPuzzle | BoardPuzzle | RackPuzzle
