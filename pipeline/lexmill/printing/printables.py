"""The puzzles that can be printed, the options for printing, and the format that an extension asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from lexmill.printing.paper import Paper
from lexmill.support.errors import InputError, quoted
from lexmill.wordsearch.grid import Occurrence

MOST_ENTRIES = 2000
MOST_PER_PAGE = 12
RACK_WORDS, ANAGRAM_WORDS = 6, 20  # an answer lists so many of the best words
POINT = 25.4 / 72  # in mm

PrintFormat = Literal["svg", "pdf"]
PuzzleKind = Literal["word-search", "board", "rack"]
Order = Literal["path", "difficulty"]  # of the puzzles in a booklet

# Plain text written under one of these extensions would look like a damaged file.
_PICTURES_AND_DOCUMENTS = {
    *("avif", "bmp", "emf", "eps", "gif", "heic", "ico", "jpeg", "jpg", "png", "psd", "svg", "svgz", "tif"),
    *("tiff", "webp", "wmf", "doc", "docx", "epub", "htm", "html", "odg", "odp", "ods", "odt", "pages"),
    *("pdf", "ppt", "pptx", "ps", "rtf", "xhtml", "xls", "xlsx", "xps"),
}


class PrintOptions(msgspec.Struct, frozen=True):
    title: str = ""
    paper: Paper = "a4"
    per_page: Annotated[int, msgspec.Meta(ge=1, le=MOST_PER_PAGE)] | None = None  # None: as many as fit
    answers: bool | None = None  # None: at the back of a PDF. In SVG the answer takes the puzzle's place.
    font: Path | None = None
    book: bool = False  # with a title page, contents and a gutter, and all in grey
    author: str = ""
    gutter: str | None = None  # None: as suits a book of so many pages
    large_print: bool = False
    file_names: bool = False
    labels: bool = True  # of a word search's rows and columns, by which an answer sheet names its cells

    @property
    def smallest_text(self) -> float:
        """The least size of text, in mm. Amazon KDP asks for 7 points, and for 16 in large print.

        Whoever asks for several puzzles on a loose sheet may have them smaller.
        """
        return POINT * (16 if self.large_print else 5 if self.per_page and not self.book else 7)


@dataclass(frozen=True, kw_only=True)
class _PrintableBase:
    source: str = ""
    item: int = 0
    lexicon: str | None = None  # the name of the word list that its answer comes from
    difficulty: int | None = None

    @property
    def name(self) -> str:
        """Return the name that `lexmill booklet` takes, such as a.json#2. A first puzzle has no #0."""
        return f"{self.source}#{self.item}" if self.item else self.source


@dataclass(frozen=True, kw_only=True)
class SearchPuzzle(_PrintableBase):
    """A word search. If it has a `lexicon`, it has no list and `places` are those of that lexicon's words."""

    grid: tuple[str, ...]  # tabs divide the cells if any has several characters
    entries: tuple[str, ...] = ()  # the list, without the secret entries
    places: tuple[Occurrence, ...] = ()  # including those of the secret entries
    secret: tuple[str, ...] = ()
    title: str | None = None
    message: str | None = None


@dataclass(frozen=True, kw_only=True)
class BoardPuzzle(_PrintableBase):
    """A row of `positions`. If it states an `answer`, the task is to find that and not the top score."""

    layout: str
    board: str
    rack: str
    values: Mapping[str, int] = field(default_factory=dict)  # of the tiles, if they are known
    rules: str | None = None
    scores: str | None = None
    caption: str | None = None
    origin: str | None = None  # the source of its game, if it was mined
    answer: str | None = None
    best_move: str | None = None
    best_score: int | None = None
    best_equity_move: str | None = None


class ScoredWord(NamedTuple):
    word: str
    extra: str | None
    score: int


@dataclass(frozen=True, kw_only=True)
class RackPuzzle(_PrintableBase):
    rack: str
    words: tuple[ScoredWord, ...]  # the best first
    anagram: bool = False  # the words use all the tiles, and no other letter
    ties: int = 0  # how many words have the best score, in `words` or not
    values: Mapping[str, int] = field(default_factory=dict)


Printable = SearchPuzzle | BoardPuzzle | RackPuzzle


def is_picture_or_document(path: Path) -> bool:
    return path.suffix.lower()[1:] in _PICTURES_AND_DOCUMENTS


def print_format(path: Path) -> PrintFormat:
    suffix = path.suffix.lower()
    if suffix not in (".svg", ".pdf"):
        cause = f"cannot write {quoted(path.name, 200)}; expected a .pdf or .svg file"
        raise InputError(None, "settings", cause)
    return "svg" if suffix == ".svg" else "pdf"
