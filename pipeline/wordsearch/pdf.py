"""A puzzle as a PDF that embeds its font, and so prints alike on any machine."""

import datetime
import unicodedata
from pathlib import Path

from fpdf import FPDF
from fpdf.fonts import TTFFont

from pipeline.errors import LexmillError, quoted
from pipeline.wordsearch.generator import Generated
from pipeline.wordsearch.options import Paper
from pipeline.wordsearch.paper import Page, Text, lay_out

BUNDLED_FONT = Path(__file__).parent / "fonts" / "DejaVuSans.ttf"

_POINTS_PER_MM = 72 / 25.4
_NO_DATE = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)  # the same seed gives the same bytes


def puzzle_pdf(made: Generated, paper: Paper = "a4", answers: bool = True, font: Path | None = None) -> bytes:
    """The puzzle, then its answers on a page of their own."""
    pages = lay_out(made, paper, answers=False) + (lay_out(made, paper, answers=True) if answers else [])
    document = FPDF(unit="mm", format=(pages[0].width, pages[0].height))
    document.set_auto_page_break(False)
    document.set_creation_date(_NO_DATE)
    document.set_title(pages[0].texts[0].text)
    _use_font(document, font, {c for page in pages for text in page.texts for c in text.text})
    for page in pages:
        _draw(document, page)
    return bytes(document.output())


def _use_font(document: FPDF, font: Path | None, characters: set[str]) -> None:
    if font and not font.is_file():
        raise LexmillError(f"font {font}: no such file")
    try:
        document.add_font("puzzle", fname=font or BUNDLED_FONT)
    except Exception:  # the font library raises whatever a damaged file leads it to
        raise LexmillError(f"font {font}: not a TrueType or OpenType font") from None
    document.set_font("puzzle")
    known = document.current_font.cmap if isinstance(document.current_font, TTFFont) else {}
    if missing := "".join(sorted(c for c in characters if ord(c) not in known)):
        name = f"the font {font}" if font else "the bundled font"
        raise LexmillError(f"{name} cannot print {quoted(missing, 10)}; name one that can with --font FILE")


def _draw(document: FPDF, page: Page) -> None:
    document.add_page()
    for stroke in page.strokes:
        with document.local_context(
            draw_color=stroke.colour,
            line_width=stroke.width,
            stroke_cap_style="round",
            stroke_opacity=stroke.opacity,
        ):
            document.line(*stroke.start, *stroke.end)
    for text in page.texts:
        _write(document, text)


def _write(document: FPDF, text: Text) -> None:
    document.set_font_size(text.size * _POINTS_PER_MM)
    document.set_text_color(text.colour)
    # A PDF places letters from left to right, whatever their script.
    directions = set(map(unicodedata.bidirectional, text.text))
    shown = text.text[::-1] if directions & {"R", "AL"} and "L" not in directions else text.text
    document.text(text.x - document.get_string_width(shown) / 2 * text.centred, text.y, shown)
