"""Printing puzzles as the bytes of a file: a numbered booklet, or one puzzle alone."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from lexmill.printing.boards_and_racks import board_answer, board_card, rack_answer, rack_card
from lexmill.printing.cards import Card, non_empty
from lexmill.printing.graphics import DARK_GREY, LEFT, PAPERS, RIGHT, Graphic, Page, Text
from lexmill.printing.pagination import CardRow, PageArea, draw_rows, paginate
from lexmill.printing.printables import BoardPuzzle, Printable, PrintFormat, PrintOptions, SearchPuzzle
from lexmill.printing.svg import page_svg
from lexmill.printing.typeface import Typeface, open_typeface
from lexmill.printing.word_searches import search_answer, search_card
from lexmill.support.errors import LexmillError, counted
from lexmill.wordsearch.grid import tidy

_MOST_PUZZLES = 2000
_MARGIN, _HEADER, _FOOTER = 14, 11, 4
_LARGE, _USUAL, _SMALL, _ANSWER = 3.9, 3.2, 2.7, 2.5  # sizes of text
_HOW_TO_ANSWER = {
    SearchPuzzle: "Write a word's place as WORD B3 SE.",
    BoardPuzzle: "Write a play as 8G WORD across, or G8 WORD down.",
}
_TINY_CELL = 3  # the letter in a smaller cell is under 5 points


class Printed(NamedTuple):
    content: bytes
    pages: int
    puzzles: list[Printable]  # in the order of their numbers, which start at 1
    warnings: list[str]


class _Cards(NamedTuple):
    puzzle: Printable
    card: Card
    answer: Card | None


class _Section(NamedTuple):
    pages: list[list[CardRow]]
    area: PageArea
    header: str
    footer: str


def booklet_pdf(puzzles: Sequence[Printable], options: PrintOptions) -> bytes:
    """Return a numbered PDF with the answers at the back, and log the puzzles that had to be left out."""
    printed = print_puzzles(puzzles, "pdf", options)
    log_warnings(printed.warnings)
    return printed.content


def log_warnings(warnings: Sequence[str]) -> None:
    for warning in warnings:
        logging.getLogger(__name__).warning("%s", warning)


def check_count(count: int, format: PrintFormat, advice: str = "") -> None:
    """Raise an error unless the format can hold this many puzzles. `advice` ends the message."""
    if not count:
        raise LexmillError("there is no puzzle to print")
    if format == "svg" and count > 1:
        raise LexmillError(f"an SVG file holds one puzzle, not {count:,}; write a PDF{advice}")
    if count > _MOST_PUZZLES:
        raise LexmillError(f"{counted(count, 'puzzle')} are too many; a PDF holds {_MOST_PUZZLES:,}{advice}")


def print_puzzles(
    puzzles: Sequence[Printable], format: PrintFormat, options: PrintOptions, *, alone: bool = False
) -> Printed:
    """Print puzzles as SVG or PDF. One that is `alone`, as in SVG, has no number and a full-size answer."""
    check_count(len(puzzles), format)
    face, options = open_typeface(options.font), replace(options, title=tidy(options.title))
    return _as_svg(puzzles, options, face) if format == "svg" else _as_pdf(puzzles, options, face, alone)


def _as_svg(puzzles: Sequence[Printable], options: PrintOptions, face: Typeface) -> Printed:
    (cards,), warnings = _make_cards(puzzles, face, bool(options.answers), is_embedded=False, numbered=False)
    card = _enlarged(cards.answer, cards.card) if cards.answer else cards.card
    svg = page_svg(_own_page(card, options, face), options.title or card.heading)
    return Printed(svg.encode(), 1, [cards.puzzle], warnings)


def _as_pdf(puzzles: Sequence[Printable], options: PrintOptions, face: Typeface, alone: bool) -> Printed:
    from lexmill.printing.pdf import pages_pdf  # fpdf2 is slow to import

    if cause := face.missing_glyphs([options.title]):
        raise LexmillError(f"the title: {cause}")
    answers = options.answers is not False
    kept, warnings = _make_cards(puzzles, face, answers, is_embedded=True, numbered=not alone)
    front, back = _sections(kept, options, face, alone)
    title = options.title or (kept[0].card.heading if alone else "Puzzles")
    content = pages_pdf(_pages([front, back], options), title, face)
    warnings += _size_warnings(front.pages, front.area)
    return Printed(content, len(front.pages) + len(back.pages), [cards.puzzle for cards in kept], warnings)


def _make_cards(
    puzzles: Sequence[Printable], face: Typeface, answers: bool, *, is_embedded: bool, numbered: bool
) -> tuple[list[_Cards], list[str]]:
    """Return the cards of the puzzles that can be printed, and a warning for each that is left out.

    With `is_embedded`, as in a PDF, the font must have all their letters. If none is left, raise an error.
    """
    kept: list[_Cards] = []
    failures = []
    for at, puzzle in enumerate(puzzles):
        number = len(kept) + 1 if numbered else None
        try:
            kept.append(_cards_of(puzzle, number, face, answers, is_embedded))
        except LexmillError as error:
            failures.append((puzzle.name or f"item {at}", str(error)))
    if not kept:
        name, cause = failures[0]
        lead = f"none of the {len(puzzles):,} puzzles can be printed; " * (len(puzzles) > 1)
        raise LexmillError(f"{lead}{name}: {cause}" if numbered else cause)
    return kept, [f"{name} is left out: {cause}" for name, cause in failures]


def _cards_of(
    puzzle: Printable, number: int | None, face: Typeface, answers: bool, is_embedded: bool
) -> _Cards:
    """Make the cards of one puzzle, or raise a LexmillError that says why it cannot be printed."""
    if isinstance(puzzle, SearchPuzzle):
        card, answer = search_card(puzzle), search_answer(puzzle)
    elif isinstance(puzzle, BoardPuzzle):
        card, answer = board_card(puzzle, face), board_answer(puzzle, face)
    else:
        card, answer = rack_card(puzzle, face), rack_answer(puzzle)
    if is_embedded and (cause := face.missing_glyphs(card.texts() + answer.texts() * answers)):
        raise LexmillError(cause)
    # A file's name is no part of its puzzle, so an odd letter in it costs only that letter.
    source = face.replace_missing(tidy(puzzle.name)) if is_embedded else tidy(puzzle.name)
    answer = answer._replace(number=number, notes=answer.notes + non_empty(source))
    return _Cards(puzzle, card._replace(number=number), answer if answers else None)


def _size_warnings(pages: list[list[CardRow]], area: PageArea) -> Iterator[str]:
    """Warn of grids whose letters come out tiny, and of pages that hold fewer puzzles than were asked for."""
    cards = [layout.card for rows in pages for row in rows for layout in row.layouts]
    tiny = [card for card in cards if card.figure.width * _TINY_CELL > area.width]
    tiny += [card for card in cards if card.figure.height * _TINY_CELL > area.height]
    if tiny:
        which = name_puzzles(card.number for card in tiny)
        yield f"{which}: the grid is so large that its letters are hard to read"
    counts = [sum(len(row.layouts) for row in rows) for rows in pages]
    if area.per_page and any(count < area.per_page for count in counts[:-1]):
        yield f"some pages have fewer than {area.per_page} puzzles, so that they can be read"


def name_puzzles(numbers: Iterable[int | None]) -> str:
    """Name puzzles by their printed numbers, as "puzzle 3" or "puzzles 3-5, 9"."""
    ordered = sorted(set(filter(None, numbers)))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0])]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"puzzle{'s' * (len(ordered) > 1)} {spans}" if ordered else "the puzzle"


def _sections(kept: list[_Cards], options: PrintOptions, face: Typeface, alone: bool) -> list[_Section]:
    """Paginate the two sections of a PDF: the puzzles, and their answers."""
    front, back = _page_areas(options, face, alone)
    answers = [_enlarged(answer, card) if alone else answer for _, card, answer in kept if answer]
    kinds = {type(cards.puzzle) for cards in kept}
    hint = " ".join(text for kind, text in _HOW_TO_ANSWER.items() if kind in kinds)
    return [
        _Section(paginate((cards.card for cards in kept), front), front, options.title, hint),
        _Section(paginate(answers, back), back, "Answer" if alone else "Answers", options.title),
    ]


def _page_areas(options: PrintOptions, face: Typeface, alone: bool) -> tuple[PageArea, PageArea]:
    """Return the page area for the puzzles, and the one for the answers."""
    (width, height), per_page = PAPERS[options.paper], 1 if alone else options.per_page
    width, height = width - 2 * _MARGIN, height - 2 * _MARGIN - _FOOTER
    size = _LARGE if per_page == 1 else _SMALL if (per_page or 0) > 3 else _USUAL
    header = _HEADER * bool(options.title)
    front = PageArea(width, height - header, size, face, 3 if per_page else 2, per_page)
    back = PageArea(width, height - _HEADER, _USUAL if alone else _ANSWER, face, most_columns=3)
    return front, back


def _enlarged(answer: Card, puzzle: Card) -> Card:
    """Return the answer's card with cells as large as the puzzle's."""
    return answer._replace(figure=answer.figure._replace(cells=puzzle.figure.cells))


def _pages(sections: list[_Section], options: PrintOptions) -> Iterator[Page]:
    """Draw the pages one at a time, since the graphics of them all would take much memory."""
    (width, height), number = PAPERS[options.paper], 0
    for pages, area, header, footer in sections:
        for rows in pages:
            number += 1
            graphics = _header(header, width, area.face)
            graphics += draw_rows(rows, _MARGIN, _MARGIN + _HEADER * bool(header), area)
            baseline = height - _MARGIN + 2
            for line in area.face.wrap(footer, (area.width - 12) / _ANSWER, 1):
                graphics.append(Text(_MARGIN, baseline, _ANSWER, line, LEFT, DARK_GREY))
            graphics.append(Text(width - _MARGIN, baseline, _USUAL, str(number), RIGHT))
            yield Page(width, height, graphics)


def _own_page(card: Card, options: PrintOptions, face: Typeface) -> Page:
    """Draw one card on a page that is as wide as the paper and as long as the card."""
    width, top = PAPERS[options.paper][0], _MARGIN + _HEADER * bool(options.title)
    layout = PageArea(width - 2 * _MARGIN, math.inf, _LARGE, face).layout(card)
    graphics, height = layout.draw(_MARGIN, top, math.inf)
    return Page(width, top + height + _MARGIN, _header(options.title, width, face) + graphics)


def _header(text: str, page_width: float, face: Typeface) -> list[Graphic]:
    """Draw a page's title, made smaller if it is long and cut short if it is very long."""
    room = page_width - 2 * _MARGIN
    lines = face.wrap(text, room / _USUAL, 1)
    centre = page_width / 2
    return [Text(centre, _MARGIN + 5, min(6.5, room / max(face.width(line), 1)), line) for line in lines]
