"""Pages as a PDF that embeds its font, and so prints alike on any machine."""

import datetime
import functools
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import groupby

from fpdf import FPDF
from fpdf.bidi import BidiParagraph
from fpdf.drawing_primitives import color_from_hex_string
from fpdf.enums import RenderStyle

from lexmill.printing.page_marks import Box, Mark, Page, Stroke, Text
from lexmill.printing.typeface import Typeface, no_font
from lexmill.support.errors import LexmillError

_POINTS_PER_MM = 72 / 25.4
_NO_DATE = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)  # the same seed gives the same bytes
# Shaping is slow, and changes nothing that matters in Latin, Greek, Cyrillic, Armenian and punctuation.
_NEEDS_SHAPING = re.compile("[^ -\u02ff\u0370-\u0482\u048a-\u058f\u1e00-\u1fff\u2010-\u2027]")
_CELL_BASELINE = 0.8  # in font sizes: how far below its top FPDF.cell writes

_colour = functools.cache(color_from_hex_string)


def pages_pdf(pages: Iterable[Page], title: str, face: Typeface) -> bytes:
    document = _document(title, face)
    for page in pages:
        if complaint := face.complaint(mark.text for mark in page.marks if isinstance(mark, Text)):
            raise LexmillError(complaint)
        document.add_page(format=(page.width, page.height))
        with document.local_context(stroke_cap_style="round"):
            for opacity, marks in groupby(page.marks, _opacity):
                with document.local_context(stroke_opacity=opacity) if opacity < 1 else nullcontext():
                    _draw(document, marks, face)
    return bytes(document.output())


def _document(title: str, face: Typeface) -> FPDF:
    document = FPDF(unit="mm")
    document.set_auto_page_break(False)
    document.set_creation_date(_NO_DATE)
    document.set_title(title)
    document.alias_nb_pages("")  # else {nb} in a title would become the number of pages
    document.c_margin = 0
    try:
        document.add_font("puzzle", fname=face.path)
    except Exception:  # the font library raises whatever a damaged file leads it to
        raise no_font(face.path) from None
    document.set_font("puzzle")
    return document


def _opacity(mark: Mark) -> float:
    return mark.opacity if isinstance(mark, Stroke) else 1


def _style(mark: Mark) -> tuple[object, ...]:
    if isinstance(mark, Text):
        return Text, mark.colour, mark.size
    return (Box, mark.colour) if isinstance(mark, Box) else (Stroke, mark.colour, mark.width)


def _draw(document: FPDF, marks: Iterable[Mark], face: Typeface) -> None:
    """Setting a style takes longer than drawing in it, so it is set once for all the marks that share it."""
    for _, alike in groupby(marks, _style):
        first, *others = alike
        _set_style(document, first)
        for mark in (first, *others):
            _draw_mark(document, mark, face)


def _set_style(document: FPDF, mark: Mark) -> None:
    if isinstance(mark, Stroke):
        document.set_draw_color(_colour(mark.colour))
        document.set_line_width(mark.width)
    else:
        document.set_fill_color(_colour(mark.colour))
    if isinstance(mark, Text):
        document.set_text_color(_colour(mark.colour))
        document.set_font_size(mark.size * _POINTS_PER_MM)


def _draw_mark(document: FPDF, mark: Mark, face: Typeface) -> None:
    if isinstance(mark, Stroke):
        document.line(*mark.start, *mark.end)
    elif isinstance(mark, Box):
        document.rect(mark.x, mark.y, mark.width, mark.height, RenderStyle.F)
    elif len(mark.text) > 1 and _NEEDS_SHAPING.search(mark.text):
        _write_shaped(document, mark)
    else:
        document.text(mark.x - face.width(mark.text) * mark.size * mark.anchor, mark.y, mark.text)


def _write_shaped(document: FPDF, text: Text) -> None:
    runs = []
    for run, direction in _runs(text.text):
        document.set_text_shaping(direction=direction)
        runs.append((run, direction, document.get_string_width(run)))
    x = text.x - sum(width for *_, width in runs) * text.anchor
    for run, direction, width in runs:
        document.set_text_shaping(direction=direction)
        document.set_xy(x, text.y - _CELL_BASELINE * text.size)
        document.cell(text=run)  # FPDF.text does not shape
        x += width
    document.set_text_shaping(False)


def _runs(line: str) -> Iterator[tuple[str, str]]:
    """Its stretches of one direction, from left to right.

    Given a whole line that starts in Latin, fpdf2 would swap the Hebrew words on either side of a number.
    """
    characters = BidiParagraph(line, preserve_bn_chars=True).get_reordered_characters()
    for level, run in groupby(characters, lambda character: character.embedding_level):
        places = sorted(character.character_index for character in run)
        yield "".join(line[at] for at in places), "rtl" if level % 2 else "ltr"
