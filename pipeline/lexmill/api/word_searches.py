"""Solve a word search, or make one, from Python."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from lexmill.api.inputs import File, OnProblem, Source, open_context, open_document, resolve_settings, single
from lexmill.api.saving import Picture, Savable, print_options
from lexmill.kinds.wordsearch.recognise import has_list
from lexmill.kinds.wordsearch.solve import LIST, SolvedPuzzle, list_attachment, read_and_solve
from lexmill.lexicon.wordlist import WordListFormat
from lexmill.printing.paper import Paper
from lexmill.printing.printables import SearchPuzzle
from lexmill.printing.svg import page_svg
from lexmill.printing.word_searches import grid_page, is_drawable
from lexmill.settings.files import SettingsReader
from lexmill.support import limits
from lexmill.support.errors import InputError, LexmillError
from lexmill.support.text import Document
from lexmill.support.validation import TextFile
from lexmill.wordsearch import export
from lexmill.wordsearch.export import Place
from lexmill.wordsearch.generator import Generated, generate
from lexmill.wordsearch.grid import Occurrence, Puzzle, cells_of
from lexmill.wordsearch.options import Format, GenerateOptions, SearchOptions

_COLOURS = (31, 32, 33, 34, 35, 36)


@dataclass(frozen=True)
class WordSearch(Savable):
    """A solved puzzle. `str()` is its grid, with `+` for the letters that no word uses."""

    title: str | None
    grid: tuple[str, ...]  # its rows; . is a hole, and tabs divide the cells if any has several characters
    words: list[str]  # as the puzzle lists them
    occurrences: list[Place]
    absent: list[str]
    leftover: str
    lexicon: str | None  # the word list that was searched for, if it lists no words
    _solved: SolvedPuzzle = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.masked()

    def masked(self, mask: str = "+", colour: bool = False) -> str:
        """Return the grid with `mask` for unused letters. `colour` adds terminal colours to the words."""
        puzzle, solution = self._solved.puzzle, self._solved.solution
        cells = export.masked_grid(puzzle, solution, mask)
        for at, found in enumerate(solution.occurrences if colour else []):
            for x, y in found.cells(solution.grid):
                cells[y][x] = f"\x1b[1;{_COLOURS[at % len(_COLOURS)]}m{cells_of(puzzle.rows[y])[x]}\x1b[0m"
        return "\n".join(" ".join(row).rstrip() for row in cells)

    def render(self, format: Literal["list", "json", "csv"] = "list") -> str:
        """Return every occurrence as text. In CSV, only a file's first puzzle has the heading."""
        _, item, puzzle, solution, *_ = self._solved
        if format == "csv":
            return export.solution_csv(item, solution).removesuffix("\n")
        text = export.solution_json(puzzle, solution) if format == "json" else export.solution_list(solution)
        return text.removesuffix("\n")

    def picture(self, answers: bool = True) -> Picture:
        return _picture(self._solved.puzzle, self._solved.solution.occurrences if answers else ())

    def _repr_svg_(self) -> str | None:
        return str(self.picture()) if is_drawable(self.grid) else None

    def _printable(self) -> SearchPuzzle:
        return SearchPuzzle(
            source=self._solved.source,
            item=self._solved.item,
            grid=self.grid,
            entries=tuple(self.words),
            places=tuple(self._solved.solution.occurrences),
            title=self.title,
            lexicon=self.lexicon,
        )


@dataclass(frozen=True)
class NewWordSearch(Savable):
    """A generated puzzle. `str()` is its text, which `solve_word_search` reads back."""

    title: str | None
    grid: tuple[str, ...]
    words: list[str]
    answers: list[Place]  # with the secret words last
    seed: int
    _made: Generated = field(repr=False, compare=False)

    def __str__(self) -> str:
        return export.puzzle_text(self._made).removesuffix("\n")

    def render(
        self,
        format: Format = "text",
        answers: bool | None = None,
        paper: Paper = "a4",
        font: File | None = None,
    ) -> bytes:
        """Return the puzzle as the bytes of a file. By default, only JSON and PDF have the answers."""
        answers = format in ("json", "pdf") if answers is None else answers
        if format in ("pdf", "svg"):
            from lexmill.printing.documents import log_warnings, print_puzzles

            # The title heads the page, and so is not repeated above the grid.
            options = print_options(title=self.title, paper=paper, answers=answers, font=font, labels=False)
            printed = print_puzzles([replace(self._printable(), title=None)], format, options, alone=True)
            log_warnings(printed.warnings)
            return printed.content
        writers = {"text": export.puzzle_text, "json": export.puzzle_json, "csv": export.puzzle_csv}
        if format not in writers:
            cause = f"'format' is {format!r}; expected text, json, csv, svg or pdf"
            raise InputError(None, "settings", cause)
        text = writers[format](self._made, answers)
        # Without a byte-order mark, spreadsheets take accented letters for Windows-1252.
        return text.encode("utf-8-sig" if format == "csv" and not text.isascii() else "utf-8")

    def picture(self, answers: bool = False) -> Picture:
        return _picture(self._made.puzzle, self._made.answers if answers else ())

    def _repr_svg_(self) -> str | None:
        return str(self.picture()) if is_drawable(self.grid) else None

    def _printable(self) -> SearchPuzzle:
        return SearchPuzzle(
            grid=self.grid,
            entries=tuple(self.words),
            places=self._made.answers,
            secret=tuple(text for text, _ in self._made.secret),
            title=self.title,
            message=self._made.message,
        )


def solve_word_search(text: Source, wordlist: File | None = None, **options: Any) -> WordSearch:
    """Solve a text or file that holds one puzzle. It takes the keywords of `solve_word_searches`."""
    return single(solve_word_searches(text, wordlist, **options), "puzzle", "solve_word_searches")


def solve_word_searches(
    text: Source,
    wordlist: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
    **options: Any,
) -> list[WordSearch]:
    """Solve each puzzle of a text or a file. `options` are the keys of `[search]` in the settings."""
    search = SettingsReader().with_keywords(SearchOptions(), options)
    settings = resolve_settings(wordlist, wordlist_format, None, sections={"search": search})
    with open_document(text) as document:
        listed = None if isinstance(text, str) else _list_beside(Path(text), document)
        if listed and (attachment := list_attachment(settings, listed)):
            settings = settings.with_attachment(LIST, attachment)
        with open_context(settings, on_problem) as context:
            return list(map(_word_search, read_and_solve(document, context)))


def generate_word_search(
    words: Iterable[str], *, on_problem: OnProblem | None = None, **options: Any
) -> NewWordSearch:
    """Make a puzzle in which each word occurs once. `options` are the keys of the settings' `[generate]`."""
    if isinstance(words, str):
        raise InputError(None, "no-words", "expected a list of words, found one text")
    chosen = SettingsReader().with_keywords(GenerateOptions(seed=secrets.randbelow(1_000_000)), options)
    with open_context(resolve_settings(None, "auto", None), on_problem) as context:
        made = generate(list(words), chosen, context.warn)
    (rows, entries, title), answers = made.puzzle, export.places_of(made.puzzle.grid, made.answers)
    return NewWordSearch(title, rows, [text for text, _ in entries], answers, made.seed, made)


def _list_beside(path: Path, grid: Document) -> TextFile | None:
    """Return the neighbouring file that lists the words of a grid without a list, if there is one."""
    if not path.is_file() or has_list(grid):
        return None
    from lexmill.sources.pairing import list_beside  # Polars is slow to import

    return list_beside(path, grid)


def _word_search(solved: SolvedPuzzle) -> WordSearch:
    (rows, entries, title), solution = solved.puzzle, solved.solution
    words, absent = ([text for text, _ in some] for some in (entries, solution.absent))
    found = export.places_of(solution.grid, solution.occurrences)
    return WordSearch(title, rows, words, found, absent, solution.leftover(), solved.lexicon, solved)


def _picture(puzzle: Puzzle, shown: Sequence[Occurrence]) -> Picture:
    if not is_drawable(puzzle.rows):
        raise LexmillError(f"a grid with a side over {limits.PRINTED_SIDE} is too large to draw")
    return Picture(page_svg(grid_page(puzzle.rows, shown), puzzle.title or "Word search"))
