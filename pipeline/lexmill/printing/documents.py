"""From printables to the bytes of a file: a numbered booklet, or one puzzle alone."""

import logging
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from lexmill.printing import proofs
from lexmill.printing.cards import Card
from lexmill.printing.page_marks import DARK_GREY, LEFT, PAPERS, RIGHT, Mark, Page, Text
from lexmill.printing.pagination import Room, Row, page_marks, paginate
from lexmill.printing.printables import (
    MOST_PUZZLES,
    BoardPuzzle,
    Printable,
    PrintFormat,
    PrintOptions,
    SearchPuzzle,
)
from lexmill.printing.svg import page_svg
from lexmill.printing.typeface import Typeface, open_typeface
from lexmill.support.errors import LexmillError, counted
from lexmill.wordsearch.grid import tidy

_MARGIN, _HEADER, _FOOTER = 14, 11, 4
_LARGE, _USUAL, _SMALL, _ANSWER = 3.9, 3.2, 2.7, 2.5  # sizes of text
_HOW_TO_ANSWER = {
    SearchPuzzle: "Write a word's place as WORD B3 SE.",
    BoardPuzzle: "Write a play as 8G WORD across, or G8 WORD down.",
}


class Printed(NamedTuple):
    content: bytes
    pages: int
    puzzles: list[Printable]  # in the order of their numbers, which start at 1
    warnings: list[str]


class _Section(NamedTuple):
    pages: list[list[Row]]
    room: Room
    header: str
    footer: str


def booklet_pdf(puzzles: Sequence[Printable], options: PrintOptions) -> bytes:
    """Numbered, with the answers at the back. One that cannot be printed is left out, with a warning."""
    printed = print_puzzles(puzzles, "pdf", options)
    log_warnings(printed.warnings)
    return printed.content


def log_warnings(warnings: Sequence[str]) -> None:
    for warning in warnings:
        logging.getLogger(__name__).warning("%s", warning)


def check_count(count: int, format: PrintFormat, advice: str = "") -> None:
    if not count:
        raise LexmillError("there is no puzzle to print")
    if format == "svg" and count > 1:
        raise LexmillError(f"an SVG file holds one puzzle, not {count:,}; write a PDF{advice}")
    if count > MOST_PUZZLES:
        raise LexmillError(f"{counted(count, 'puzzle')} are too many; a PDF holds {MOST_PUZZLES:,}{advice}")


def print_puzzles(
    puzzles: Sequence[Printable], format: PrintFormat, options: PrintOptions, *, alone: bool = False
) -> Printed:
    """A puzzle that is `alone`, as it is in SVG, has no number and an answer as large as itself."""
    check_count(len(puzzles), format)
    face, options = open_typeface(options.font), replace(options, title=tidy(options.title))
    return _as_svg(puzzles, options, face) if format == "svg" else _as_pdf(puzzles, options, face, alone)


def _as_svg(puzzles: Sequence[Printable], options: PrintOptions, face: Typeface) -> Printed:
    (proof,), warnings = proofs.prove(puzzles, face, bool(options.answers), is_embedded=False, numbered=False)
    card = _enlarged(proof.answer, proof.card) if proof.answer else proof.card
    svg = page_svg(_own_page(card, options, face), options.title or card.heading)
    return Printed(svg.encode(), 1, [proof.puzzle], warnings)


def _as_pdf(puzzles: Sequence[Printable], options: PrintOptions, face: Typeface, alone: bool) -> Printed:
    from lexmill.printing.pdf import pages_pdf  # fpdf2 is slow to import

    if complaint := face.complaint([options.title]):
        raise LexmillError(f"the title: {complaint}")
    answers = options.answers is not False
    kept, warnings = proofs.prove(puzzles, face, answers, is_embedded=True, numbered=not alone)
    front, back = _sections(kept, options, face, alone)
    title = options.title or (kept[0].card.heading if alone else "Puzzles")
    content = pages_pdf(_pages([front, back], options), title, face)
    warnings += proofs.size_warnings(front.pages, front.room)
    return Printed(content, len(front.pages) + len(back.pages), [proof.puzzle for proof in kept], warnings)


def _sections(
    kept: list[proofs.Proof], options: PrintOptions, face: Typeface, alone: bool
) -> tuple[_Section, _Section]:
    """The puzzles, and their answers."""
    front, back = _rooms(options, face, alone)
    answers = [_enlarged(answer, card) if alone else answer for _, card, answer in kept if answer]
    kinds = {type(proof.puzzle) for proof in kept}
    hint = " ".join(text for kind, text in _HOW_TO_ANSWER.items() if kind in kinds)
    return (
        _Section(paginate((proof.card for proof in kept), front), front, options.title, hint),
        _Section(paginate(answers, back), back, "Answer" if alone else "Answers", options.title),
    )


def _rooms(options: PrintOptions, face: Typeface, alone: bool) -> tuple[Room, Room]:
    """For puzzles, and for answers."""
    (width, height), per_page = PAPERS[options.paper], 1 if alone else options.per_page
    width, height = width - 2 * _MARGIN, height - 2 * _MARGIN - _FOOTER
    size = _LARGE if per_page == 1 else _SMALL if (per_page or 0) > 3 else _USUAL
    front = Room(width, height - _HEADER * bool(options.title), size, face, 3 if per_page else 2, per_page)
    back = Room(width, height - _HEADER, _USUAL if alone else _ANSWER, face, most_columns=3)
    return front, back


def _enlarged(answer: Card, puzzle: Card) -> Card:
    return answer._replace(figure=answer.figure._replace(cells=puzzle.figure.cells))


def _pages(sections: list[_Section], options: PrintOptions) -> Iterator[Page]:
    """One at a time, since the marks of them all would take much memory."""
    (width, height), number = PAPERS[options.paper], 0
    for pages, room, header, footer in sections:
        for rows in pages:
            number += 1
            marks = _header(header, width, room.face)
            marks += page_marks(rows, _MARGIN, _MARGIN + _HEADER * bool(header), room)
            baseline = height - _MARGIN + 2
            for line in room.face.wrapped(footer, (room.width - 12) / _ANSWER, 1):
                marks.append(Text(_MARGIN, baseline, _ANSWER, line, LEFT, DARK_GREY))
            marks.append(Text(width - _MARGIN, baseline, _USUAL, str(number), RIGHT))
            yield Page(width, height, marks)


def _own_page(card: Card, options: PrintOptions, face: Typeface) -> Page:
    """As wide as the paper, and as long as the card."""
    width, top = PAPERS[options.paper][0], _MARGIN + _HEADER * bool(options.title)
    setting = Room(width - 2 * _MARGIN, math.inf, _LARGE, face).setting(card)
    marks, height = setting.marks(_MARGIN, top, math.inf)
    return Page(width, top + height + _MARGIN, _header(options.title, width, face) + marks)


def _header(text: str, page_width: float, face: Typeface) -> list[Mark]:
    """Made smaller if it is long, and cut short if it is very long."""
    room = page_width - 2 * _MARGIN
    lines = face.wrapped(text, room / _USUAL, 1)
    return [
        Text(page_width / 2, _MARGIN + 5, min(6.5, room / max(face.width(line), 1)), line) for line in lines
    ]
