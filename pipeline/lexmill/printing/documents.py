"""Print puzzles as the bytes of a file: a numbered booklet, or one puzzle alone."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from lexmill.printing.boards_and_racks import board_answer, board_card, rack_answer, rack_card
from lexmill.printing.cards import Card, CellSizes, non_empty
from lexmill.printing.graphics import LARGEST_LETTER, in_grey
from lexmill.printing.pages import UNTITLED, PageContent, PageLayout, cards_on
from lexmill.printing.printables import POINT, BoardPuzzle, Printable, PrintFormat, PrintOptions, SearchPuzzle
from lexmill.printing.svg import page_svg
from lexmill.printing.typeface import open_typeface
from lexmill.printing.word_searches import search_answer, search_card
from lexmill.support.errors import LexmillError, counted
from lexmill.wordsearch.grid import tidy

_MOST_PUZZLES = 2000
_HOW_TO_ANSWER = {
    SearchPuzzle: "Write a word's place as WORD B3 SE.",
    BoardPuzzle: "Write a play as 8G WORD across, or G8 WORD down.",
}
_LEAST_CELL = 1.5  # nobody can read a smaller one


class Printed(NamedTuple):
    content: bytes
    pages: int
    puzzles: list[Printable]  # in the order of their numbers, which start at 1
    warnings: list[str]


class _Cards(NamedTuple):
    puzzle: Printable
    card: Card
    answer: Card | None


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
    labels = options.labels and not options.book  # a book's readers send no answers in
    options = replace(options, title=tidy(options.title), author=tidy(options.author), labels=labels)
    return _as_svg(puzzles, options) if format == "svg" else _as_pdf(puzzles, options, alone)


def _as_svg(puzzles: Sequence[Printable], options: PrintOptions) -> Printed:
    layout = PageLayout(replace(options, book=False, gutter=None), open_typeface(options.font), alone=True)
    (cards,), warnings = _make_cards(puzzles, layout, bool(options.answers), is_embedded=False)
    page = layout.draw_endless(cards.answer or cards.card)
    page = page._replace(graphics=list(map(in_grey, page.graphics))) if cards.answer else page
    svg = page_svg(page, options.title or (cards.answer or cards.card).heading)
    return Printed(svg.encode(), 1, [cards.puzzle], warnings)


def _as_pdf(puzzles: Sequence[Printable], options: PrintOptions, alone: bool) -> Printed:
    from lexmill.printing.pdf import pages_pdf  # fpdf2 is slow to import

    face, kinds = open_typeface(options.font), set(map(type, puzzles)) if options.labels else ()
    for name, text in (("title", options.title), ("author", options.author)):
        if cause := face.missing_glyphs([text]):
            raise LexmillError(f"the {name}: {cause}")
    hint = " ".join(text for kind, text in _HOW_TO_ANSWER.items() if kind in kinds)
    layout = PageLayout(options, face, hint, alone)
    while True:  # More pages need a wider gutter, which may in turn make more pages.
        kept, warnings = _make_cards(puzzles, layout, options.answers is not False, is_embedded=True)
        pages = layout.arrange([each.card for each in kept], [each.answer for each in kept if each.answer])
        if (thicker := PageLayout(options, face, hint, alone, len(pages))).gutter <= layout.gutter:
            break
        layout = thicker
    title = options.title or (kept[0].card.heading if alone else UNTITLED)
    content = pages_pdf(layout.draw(pages), title, face)
    warnings += _size_warnings(pages, layout)
    return Printed(content, len(pages), [cards.puzzle for cards in kept], warnings)


def _make_cards(
    puzzles: Sequence[Printable], layout: PageLayout, answers: bool, *, is_embedded: bool
) -> tuple[list[_Cards], list[str]]:
    """Return the cards of the puzzles that can be printed, and a warning for each that is left out.

    With `is_embedded`, as in a PDF, the font must have all their letters. If none is left, raise an error.
    """
    kept: list[_Cards] = []
    failures = []
    for at, puzzle in enumerate(puzzles):
        number = None if layout.alone else len(kept) + 1
        try:
            kept.append(_cards_of(puzzle, number, layout, answers, is_embedded))
        except LexmillError as error:
            failures.append((puzzle.name or f"item {at}", str(error)))
    if not kept:
        name, cause = failures[0]
        lead = f"none of the {len(puzzles):,} puzzles can be printed; " * (len(puzzles) > 1)
        raise LexmillError(cause if layout.alone else f"{lead}{name}: {cause}")
    return kept, [f"{name} is left out: {cause}" for name, cause in failures]


def _cards_of(
    puzzle: Printable, number: int | None, layout: PageLayout, answers: bool, is_embedded: bool
) -> _Cards:
    """Make the cards of one puzzle, or raise a LexmillError that says why it cannot be printed."""
    face, options = layout.face, layout.options
    if isinstance(puzzle, SearchPuzzle):
        card, answer = search_card(puzzle, face, options.labels), search_answer(puzzle, face, options.labels)
    elif isinstance(puzzle, BoardPuzzle):
        card, answer = board_card(puzzle, face), board_answer(puzzle, face)
    else:
        card, answer = rack_card(puzzle, face), rack_answer(puzzle)
    if is_embedded and (cause := face.missing_glyphs(card.texts() + answer.texts() * answers)):
        raise LexmillError(cause)
    # A file's name is no part of its puzzle, so an odd letter in it costs only that letter.
    source = face.replace_missing(tidy(puzzle.name)) if is_embedded else tidy(puzzle.name)
    answer = answer._replace(number=number, notes=answer.notes + non_empty(options.file_names and source))
    least, cells = options.smallest_text / LARGEST_LETTER, card.figure.cells
    if options.book or options.large_print:
        cells = cells._replace(usual=cells.most)
    card = _with_cells(card._replace(number=number), cells, least)
    if not layout.alone:
        cells = answer.figure.cells._replace(most=cells.most) if options.large_print else answer.figure.cells
    answer = _with_cells(answer, cells, least)
    if is_embedded and layout.front.largest_cell(card) < _LEAST_CELL:
        raise LexmillError("it is too large for this paper")
    return _Cards(puzzle, card, answer if answers else None)


def _with_cells(card: Card, cells: CellSizes, least: float) -> Card:
    """Return the card with these sizes of cell, but none under `least`."""
    return card._replace(figure=card.figure._replace(cells=CellSizes(*(max(each, least) for each in cells))))


def _size_warnings(pages: list[PageContent], layout: PageLayout) -> Iterator[str]:
    """Warn of grids whose letters come out small, and of pages that hold fewer puzzles than asked for."""
    area, least = layout.front, layout.options.smallest_text
    placed = [(card, layout.back if page.is_answers else area) for page in pages for card in cards_on(page)]
    sizes = [(card, where.largest_cell(card) * LARGEST_LETTER) for card, where in placed if card.figure.width]
    if small := [card.number for card, size in sizes if size < least - 1e-6]:
        cause = f"the grid is so large for this paper that its letters are under {least / POINT:.0f} points"
        yield f"{name_puzzles(small)}: {cause}"
    counts = [len(cards_on(page)) for page in pages if page.rows and not page.is_answers]
    if area.per_page and any(count < area.per_page for count in counts[:-1]):
        yield f"some pages have fewer than {area.per_page} puzzles, so that they can be read"


def name_puzzles(numbers: Iterable[int | None]) -> str:
    """Name puzzles by their printed numbers, as "puzzle 3" or "puzzles 3-5, 9"."""
    ordered = sorted(set(filter(None, numbers)))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0])]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"puzzle{'s' * (len(ordered) > 1)} {spans}" if ordered else "the puzzle"
