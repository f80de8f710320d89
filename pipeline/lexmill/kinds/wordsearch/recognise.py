"""Telling a word search, even a broken one, from all the other text in an archive."""

import re

from lexmill.kinds.wordsearch import from_json
from lexmill.kinds.wordsearch.entries import split_line, words_in
from lexmill.kinds.wordsearch.evidence import SAMPLE
from lexmill.kinds.wordsearch.layout import Layout, looks_the_part, survey
from lexmill.kinds.wordsearch.looks import counts_in, lines_of
from lexmill.kinds.wordsearch.markup import unwrapped, without_tags
from lexmill.kinds.wordsearch.sections import heading_of, label_of
from lexmill.support.errors import InputError
from lexmill.support.text import Document, is_comment

_WINDOW = 1 << 15  # characters at each end of a file; enough for some rows of the widest grid
_TINY = 400  # characters; such a file may have a grid of one row
_TWO_ROWS = re.compile(
    r"(?:^[^\w\n]{0,99}+(?:\d{1,4}[^\w\n]++)?[^\W\d_]"  # the first letter of a row...
    r"(?:(?:[^\W\d_]|[.#*_-])*+(?:[^\w\n]*+|(?:[,;\t]|  ).*+)|\w?[^\w\n]++\w\b.*+)"  # ...packed, or spaced
    r"\n(?:[^\w\n]*+\n){0,3}){2}|^\W{0,9}contains:",
    re.M | re.I,
)
_CODE = re.compile(r"^```|[{}]$|\w\(.{0,200}\)[;:]?$|^\w+ = [\[(\"'{]", re.M)
_ENTRY = re.compile(r"(?:[^\W\d_]|[ '’&?-]|\. )++")


def is_puzzle(document: Document, listed: str = "") -> bool:
    """`listed` is the text of a list that is kept in another file."""
    document, words = unwrapped(document), words_of_list(listed)
    if from_json.is_json(document):
        return from_json.is_json_puzzle(document, words)
    return any(_has_puzzle(text, words) for text in _ends(document.text))


def is_list(document: Document) -> bool:
    """Whether a file is nothing but words, perhaps under a heading."""
    lines = lines_of(Document("", _ends(unwrapped(document).text)[0]))
    lines = [line for line in lines if not (line.is_gap or line.numbers or is_comment(line.text))]
    texts = [line.text for line in lines]
    if texts and (heading_of(texts[0]) == "list" or texts[0].endswith(":")):
        texts[0] = label_of(texts[0])[1]
    entries = [entry for text in texts for entry in split_line(text)]
    is_table = any(field.strip().isdigit() for text in texts for field in text.split(",")[1:])
    are_words = all(
        _ENTRY.fullmatch(entry) and (len(entry.split()) <= 4 or len(entries) == 1) for entry in entries
    )
    has_rows = sum(len(line.columns) > 1 for line in lines) > 1
    return bool(words_in(entries)) and are_words and not (is_table or has_rows or is_puzzle(document))


def words_of_list(text: str) -> list[str]:
    """The first few, as evidence for a grid."""
    return words_in(line.text for line in lines_of(Document("", text[:_TINY])))


def _ends(text: str) -> list[str]:
    if len(text) <= 2 * _WINDOW:
        return [text]
    head, tail = text[:_WINDOW], text[-_WINDOW:]
    return [head.rpartition("\n")[0] or head, tail.partition("\n")[2]]


def _has_puzzle(text: str, listed: list[str]) -> bool:
    if len(_CODE.findall(text)) > 5:
        return False
    shown = "".join(f"{part}\n" for line in text.split("\n") for part in without_tags(line))
    if not (len(text) < _TINY or listed or _TWO_ROWS.search(shown)):
        return False
    try:
        layouts = survey(Document("", shown), listed)
    except InputError:
        return False
    return any(_is_convincing(layout, listed) for layout in layouts) and not _is_quoted(layouts)


def _is_quoted(layouts: list[Layout]) -> bool:
    """In prose or code, which is about something else."""
    around = [line.text for layout in layouts[:SAMPLE] for line in layout.above + layout.below]
    code = sum(bool(_CODE.search(text)) for text in around)
    remarks = sum(len(layout.listing.remarks) for layout in layouts)
    words = sum(layout.block.held for layout in layouts)
    is_fenced = sum(text.startswith("```") for text in around) > 1
    return is_fenced or code > bool(layouts[0].listing.heading) or remarks > 5 * len(layouts) + words


def _is_convincing(layout: Layout, listed: list[str]) -> bool:
    """Its words are in it, or the file says that it is a puzzle, or nothing else looks like this."""
    block, listing = layout.block, layout.listing
    texts = [item.text for item in listing.items[:SAMPLE]]
    if _holds_list(layout, texts) or _holds_list(layout, listed):
        return True
    if not block.is_tall:
        return listing.heading.lower() == "contains" and layout.grid.holds_half(texts)
    if texts and (_is_counted(layout) or _is_announced(layout)):
        return True
    height, width = len(block.rows), block.width
    is_whole = layout.stands_apart or height == width > 9 or len(listing.items) <= 3 * (width + height)
    is_quiet = len(listing.remarks) <= 2 or block.held > 1
    is_the_list = listing.heading and not texts and not layout.below
    is_table = not block.held and sum(bool(line.aside) for line in layout.lines) > 1
    return (
        is_whole and is_quiet and looks_the_part(block) and (block.is_spaced or not (is_the_list or is_table))
    )


def _holds_list(layout: Layout, texts: list[str]) -> bool:
    """One word is evidence enough for a list of one, or for a grid that stands apart."""
    block = layout.block
    if not block.held or not layout.grid.holds_half(texts):
        return False
    if block.is_tall:
        return block.held > 1 or len(texts) == 1 or layout.stands_apart
    is_plain = all(_ENTRY.fullmatch(text) for text in [*texts, *block.rows]) and not layout.listing.remarks
    return is_plain and (block.held > 1 or (len(texts) == 1 and layout.stands_apart))


def _is_counted(layout: Layout) -> bool:
    above, below = counts_in(layout.above), counts_in(layout.below)
    height, width = len(layout.block.rows), layout.block.width
    has_size = len(above) <= 3 and len(below) <= 1 and (height in above or width in above)
    return has_size and (len(layout.listing.items) in below or (len(above) > 1 and width in above))


def _is_announced(layout: Layout) -> bool:
    """Under "Words:" and the like, lines of one length may be no more than the rest of the list."""
    block, listing, heading = layout.block, layout.listing, layout.listing.heading.lower()
    if block.is_spaced:
        return bool(heading) or layout.grid.holds_half([item.text for item in listing.items[:SAMPLE]])
    is_ours = heading in {"contains", "word bank"} or "find" in heading
    follows = listing.items[-1].line > layout.lines[-1].number
    return is_ours and follows and not listing.remarks and not any(map(str.istitle, block.rows))
