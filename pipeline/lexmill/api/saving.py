"""Save word searches and positions as SVG or PDF, and show pictures in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lexmill.api.inputs import File
from lexmill.api.replacing import check_output
from lexmill.printing.paper import Paper
from lexmill.printing.printables import Printable, PrintOptions, print_format
from lexmill.settings.files import SettingsReader
from lexmill.support.errors import InputError, LexmillError


class Picture(str):
    """The text of an SVG image, which a notebook displays as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


class Savable(ABC):
    def save(
        self,
        output: File,
        *,
        answers: bool | None = None,
        paper: Paper = "a4",
        font: File | None = None,
        force: bool = False,
    ) -> None:
        """Save as SVG or PDF, by the extension. By default a PDF has an answer page and SVG has none."""
        save([self], output, answers=answers, paper=paper, font=font, force=force)

    @abstractmethod
    def _printable(self) -> Printable: ...


def save(
    puzzles: Iterable[Savable],
    output: File,
    *,
    item: int | None = None,
    title: str = "",
    paper: Paper = "a4",
    per_page: int | None = None,
    answers: bool | None = None,
    font: File | None = None,
    force: bool = False,
) -> None:
    """Save puzzles as SVG or PDF; several make a numbered booklet. `item` picks one of a file, from 0."""
    from lexmill.printing.documents import check_count, log_warnings, print_puzzles
    from lexmill.store.destinations import write_to

    format = print_format(Path(output))
    options = print_options(title=title, paper=paper, per_page=per_page, answers=answers, font=font)
    check_output(Path(output), force, reads=[font])
    chosen = _printables(puzzles, item)
    check_count(len(chosen), format, ", or choose one with --item N")
    printed = print_puzzles(chosen, format, options, alone=len(chosen) == 1)
    log_warnings(printed.warnings)
    write_to(Path(output), printed.content)


def print_options(**given: Any) -> PrintOptions:
    """Check the keyword arguments for printing, and return them as a record."""
    return SettingsReader().with_keywords(PrintOptions(), given)


def _printables(puzzles: Iterable[Savable], item: int | None) -> list[Printable]:
    """Return the puzzles in the form for printing: all of them, or only the one that is `item`."""
    records = [puzzles] if isinstance(puzzles, Savable) else list(puzzles)
    if not all(isinstance(record, Savable) for record in records):
        raise InputError(None, "settings", "expected word searches, or positions from solve_positions")
    every = [record._printable() for record in records]
    chosen = [puzzle for puzzle in every if item in (None, puzzle.item)]
    if every and not chosen:
        raise LexmillError(f"there is no item {item}; the items run from {every[0].item} to {every[-1].item}")
    return chosen
