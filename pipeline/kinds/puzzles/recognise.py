"""Telling a word search, even a broken one, from all the other text in an archive."""

import re

from pipeline.errors import InputError
from pipeline.kinds.puzzles import from_json
from pipeline.kinds.puzzles.entries import words_around
from pipeline.kinds.puzzles.evidence import SAMPLE
from pipeline.kinds.puzzles.layout import Layout, looks_the_part, survey
from pipeline.kinds.puzzles.looks import lines_of, unwrapped, without_markup
from pipeline.text import Document

_WINDOW = 1 << 15  # characters at each end of a file; enough for some rows of the widest grid
_TINY = 400  # characters; such a file may have a grid of one row
_ROWS = re.compile(
    r"(?:^[^\w\n]{0,99}+(?:\d{1,4}[^\w\n]++)?[^\W\d_]"  # the first letter of a row...
    r"(?:(?:[^\W\d_]|[.#*_-])*+(?:[^\w\n]*+|(?:[,;\t]|  ).*+)|\w?[^\w\n]++\w\b.*+)"  # ...then packed, or spaced
    r"\n(?:[^\w\n]*+\n){0,3}){2}|^\W{0,9}contains:",
    re.M | re.I,
)
_CODE = re.compile(r"^```|[{}]$|\w\(.{0,200}\)[;:]?$|^\w+ = [\[(\"'{]", re.M)


def is_puzzle(document: Document, listed: str = "") -> bool:
    """`listed` is the text of a list that is kept in another file."""
    document = unwrapped(document)
    if from_json.is_json(document):
        return from_json.is_json_puzzle(document, _words_in(listed))
    text = document.text
    if len(text) <= 2 * _WINDOW:
        return _has_puzzle(text, listed)
    head, tail = text[:_WINDOW], text[-_WINDOW:]
    return _has_puzzle(head.rpartition("\n")[0] or head, listed) or _has_puzzle(
        tail.partition("\n")[2], listed
    )


def _words_in(listed: str) -> list[str]:
    return words_around(lines_of(Document("", listed[:9999])), 0, 0)


def _has_puzzle(text: str, listed: str) -> bool:
    text = without_markup(text).replace("\r\n", "\n").replace("\r", "\n")
    if len(_CODE.findall(text)) > 5 or not (len(text) < _TINY or listed or _ROWS.search(text + "\n")):
        return False
    try:
        layouts = survey(Document("", text), listed=listed)
    except InputError:
        return False
    return any(_is_convincing(layout, _words_in(listed)) for layout in layouts) and not _is_quoted(layouts)


def _is_quoted(layouts: list[Layout]) -> bool:
    """In prose or code, which is about something else."""
    around = [line.text for layout in layouts[:SAMPLE] for line in layout.above + layout.below]
    code = sum(bool(_CODE.search(text)) for text in around[:999])
    remarks = sum(len(layout.listing.remarks) for layout in layouts)
    words = sum(layout.block.held for layout in layouts)
    is_fenced = sum(text.startswith("```") for text in around) > 1
    return is_fenced or code > bool(layouts[0].listing.heading) or remarks > 5 * len(layouts) + words


def _is_convincing(layout: Layout, listed: list[str]) -> bool:
    """Its words are in it, or the file says that it is a puzzle, or nothing else looks like this."""
    block, listing = layout.block, layout.listing
    texts = [item.text for item in listing.items[:SAMPLE]]
    height, width = len(block.rows), block.width
    if block.held and (layout.grid.holds_half(texts) or layout.grid.holds_half(listed)):
        is_clear = block.held > 1 or (len(texts) <= 1 and height > 1)
        if is_clear or (layout.stands_apart and (height > 1 or len(texts) == 1)):
            return True
    if height < 2 or width < 2:
        return listing.heading.lower() == "contains" and layout.grid.holds_half(texts)
    if texts and (_is_counted(layout) or _is_announced(layout)):
        return True
    is_whole = layout.stands_apart or height == width > 9 or len(listing.items) <= 3 * (width + height)
    is_heading_own = listing.heading and not texts and not block.is_spaced and not layout.below
    is_table = not block.held and sum(bool(line.aside) for line in layout.lines) > 1 and not block.is_spaced
    is_quiet = len(listing.remarks) <= 2 or block.held > 1
    return is_whole and is_quiet and not is_heading_own and not is_table and looks_the_part(block)


def _is_counted(layout: Layout) -> bool:
    above, below = (
        [count for line in side for count in line.counts] for side in (layout.above, layout.below)
    )
    height, width = len(layout.block.rows), layout.block.width
    has_size = len(above) <= 3 and len(below) <= 1 and (height in above or width in above)
    return has_size and (len(layout.listing.items) in below or (len(above) > 1 and width in above))


def _is_announced(layout: Layout) -> bool:
    """Under "Words:" and the like, lines of one length may be no more than the rest of the list."""
    block, listing, heading = layout.block, layout.listing, layout.listing.heading.lower()
    if block.is_spaced:
        return bool(heading) or layout.grid.holds_half([item.text for item in listing.items[:SAMPLE]])
    is_ours = heading in ("contains", "word bank") or "find" in heading
    follows = listing.items[-1].line > layout.lines[-1].number
    return is_ours and follows and not listing.remarks and not any(map(str.istitle, block.rows))
