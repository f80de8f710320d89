"""A puzzle, or its answers, as one SVG page."""

from html import escape

from pipeline.wordsearch.generator import Generated
from pipeline.wordsearch.options import Paper
from pipeline.wordsearch.paper import Page, Stroke, Text, lay_out


def puzzle_svg(made: Generated, paper: Paper = "a4", answers: bool = False) -> str:
    (page,) = lay_out(made, paper, answers=answers, endless=True)
    return page_svg(page, page.texts[0].text)


def page_svg(page: Page, title: str) -> str:
    width, height = f"{page.width:.1f}", f"{page.height:.1f}"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}" '
        'font-family="DejaVu Sans, Verdana, sans-serif" stroke-linecap="round">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="#ffffff"/>',
        *map(_stroke, page.strokes),
        *map(_text, page.texts),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _stroke(stroke: Stroke) -> str:
    (x1, y1), (x2, y2) = stroke.start, stroke.end
    return (
        f'<path d="M{x1:.2f} {y1:.2f}L{x2:.2f} {y2:.2f}" stroke="{stroke.colour}" '
        f'stroke-width="{stroke.width:.2f}" stroke-opacity="{stroke.opacity}"/>'
    )


def _text(text: Text) -> str:
    anchor = ' text-anchor="middle"' if text.centred else ""
    return (
        f'<text x="{text.x:.2f}" y="{text.y:.2f}" font-size="{text.size:.2f}" fill="{text.colour}"{anchor}>'
        f"{escape(text.text)}</text>"
    )
