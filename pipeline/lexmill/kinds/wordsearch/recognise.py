"""Tell a word search, even a broken one, from other text; and pair a grid with its list's file."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import regex

from lexmill.kinds.wordsearch import from_json
from lexmill.kinds.wordsearch.blocks import SAMPLE
from lexmill.kinds.wordsearch.entries import heading_of, split_label, split_line, words_in
from lexmill.kinds.wordsearch.layout import Layout, find_layouts
from lexmill.kinds.wordsearch.lines import FENCE, classify_lines, counts_in, strip_wrapping, without_tags
from lexmill.kinds.wordsearch.read import read_puzzles
from lexmill.support.errors import InputError, ignore_warning
from lexmill.support.text import Document, is_comment, plain_name
from lexmill.wordsearch.options import SearchOptions

_WINDOW = 1 << 15  # characters at each end of a file; enough for some rows of the widest grid
_TINY = 400  # characters; such a file may have a grid of one row
_TWO_ROWS = re.compile(
    r"(?:^[^\w\n]{0,99}+(?:\d{1,4}[^\w\n]++)?[^\W\d_]"  # the first letter of a row...
    r"(?:(?:[^\W\d_]|[.#*_-])*+(?:[^\w\n]*+|(?:[,;\t]|  ).*+)|\w?[^\w\n]++\w\b.*+)"  # ...unspaced or not
    r"\n(?:[^\w\n]*+\n){0,3}){2}|^\W{0,9}contains:",
    re.M | re.I,
)
_CODE = re.compile(r"[{}]$|\w\(.{0,200}\)[;:]?$|^\w+ = [\[(\"'{]", re.M)
_ENTRY = regex.compile(r"(?:[\p{L}\p{M} '’&?-]|\. )++")
_PROSE = re.compile(r"(?!#|(?:can you )?(?:find|circle|words)\b)(?:(?:\S++ ){2}.*|.*:)", re.I)

# The extension, and the words by which a name says that it is the grid or the list.
_ROLES = re.compile(r"\.\w*[^\W\d]\w*$|word[\W_]?(?:search|bank)|words?|list|grid|puzzle|letters|board|[\W_]")


def is_puzzle(document: Document, listed: str = "") -> bool:
    """Return whether a file holds a word search. `listed` is the text of its list, if another file has it."""
    document, words = strip_wrapping(document), words_in(listed.split("\n"))
    if from_json.is_json(document):
        return from_json.is_json_puzzle(document, words)
    return any(_has_puzzle(text, words) for text in _ends(document.text))


def is_list(document: Document) -> bool:
    """Return whether a file is nothing but words, perhaps under a heading."""
    lines = classify_lines(Document("", _ends(strip_wrapping(document).text)[0]))
    lines = [line for line in lines if not (line.is_gap or line.numbers or is_comment(line.text))]
    texts = [line.text for line in lines]
    if texts and (heading_of(texts[0]) == "list" or texts[0].endswith(":")):
        texts[0] = split_label(texts[0])[1]
    entries = [entry for text in texts for entry in split_line(text)]
    is_table = any(field.strip().isdigit() for text in texts for field in text.split(",")[1:])
    are_short = len(entries) == 1 or all(len(entry.split()) <= 4 for entry in entries)
    are_words = are_short and all(map(_ENTRY.fullmatch, entries))
    has_rows = sum(len(line.columns) > 1 for line in lines) > 1
    return bool(words_in(entries)) and are_words and not (is_table or has_rows or is_puzzle(document))


def has_list(grid: Document) -> bool:
    with suppress(InputError):
        return any(puzzle.entries for puzzle in read_puzzles(grid, SearchOptions(), ignore_warning))
    return False


def shared_name(name: str) -> str:
    """Return the part of a file's name that a grid and its list share: "pond" of pond-words.txt."""
    return _ROLES.sub("", plain_name(name.rpartition("/")[2]).casefold())


def pair_grids_with_lists(documents: Sequence[Document]) -> Iterator[tuple[Document, Document]]:
    """Pair each grid that lists no words with the first list among files that have one `shared_name`."""
    lists = list(filter(is_list, documents))
    for grid in documents:
        listed = next((each for each in lists if each is not grid), None)
        if listed and is_puzzle(grid, listed.text) and not has_list(grid):
            yield grid, listed


def _ends(text: str) -> list[str]:
    """Return a short text whole, or the start and the end of a long one."""
    if len(text) <= 2 * _WINDOW:
        return [text]
    head, tail = text[:_WINDOW], text[-_WINDOW:]
    return [head.rpartition("\n")[0] or head, tail.partition("\n")[2]]


def _has_puzzle(text: str, listed: list[str]) -> bool:
    """Return whether the text has a convincing grid. Cheap tests first rule out code and plain prose."""
    if len(_CODE.findall(text)) > 5:
        return False
    shown = "".join(f"{part}\n" for line in text.split("\n") for part in without_tags(line))
    if not (len(text) < _TINY or listed or _TWO_ROWS.search(regex.sub(r"\p{M}", "", shown))):
        return False
    try:
        layouts = find_layouts(Document("", shown), listed)
    except InputError:
        return False
    return any(_is_convincing(layout, listed) for layout in layouts) and not _is_quoted(layouts)


def _is_quoted(layouts: list[Layout]) -> bool:
    """Return whether the grids are only quoted in prose or code that is about something else."""
    nearby = [line for layout in layouts[:SAMPLE] for line in layout.above + layout.below]
    code = sum(bool(_CODE.search(line.text)) for line in nearby)
    remarks = sum(len(layout.around.remarks) for layout in layouts)
    words = sum(layout.block.words_held for layout in layouts)
    if sum(line.text == FENCE for line in nearby) > 1:  # the page must be a puzzle and nothing else
        listed = {item.line for layout in layouts for item in layout.around.items}
        others = [line.text for line in nearby if line.number not in listed and not heading_of(line.text)]
        if not words or any(map(_PROSE.fullmatch, others)):
            return True
    return code > bool(layouts[0].around.heading) or remarks > 5 * len(layouts) + words


def _is_convincing(layout: Layout, listed: list[str]) -> bool:
    """Return whether a grid holds its words, is presented as a puzzle, or could be nothing else."""
    block, around = layout.block, layout.around
    texts = [item.text for item in around.items[:SAMPLE]]
    if _holds_list(layout, texts) or _holds_list(layout, listed):
        return True
    if not block.is_2d:
        return around.heading.lower() == "contains" and layout.grid.holds_half(texts)
    if texts and (_has_stated_size(layout) or _has_list_heading(layout)):
        return True
    height, width = len(block.rows), block.width
    is_whole = block.stands_apart or height == width > 9 or len(around.items) <= 3 * (width + height)
    is_quiet = len(around.remarks) <= 2 or block.words_held > 1
    is_the_list = around.heading and not texts and not layout.below
    is_table = not block.words_held and sum(bool(line.side_text) for line in layout.lines) > 1
    is_other_text = not block.is_spaced and (is_the_list or is_table)
    return is_whole and is_quiet and block.looks_like_grid() and not is_other_text


def _holds_list(layout: Layout, texts: list[str]) -> bool:
    """Return whether the grid holds the list. One word is enough for a list of one, or a grid set apart."""
    block = layout.block
    if not block.words_held or not layout.grid.holds_half(texts):
        return False
    if block.is_2d:
        return block.words_held > 1 or len(texts) == 1 or block.stands_apart
    is_plain = all(_ENTRY.fullmatch(text) for text in [*texts, *block.rows]) and not layout.around.remarks
    return is_plain and (block.words_held > 1 or (len(texts) == 1 and block.stands_apart))


def _has_stated_size(layout: Layout) -> bool:
    """Return whether numbers in the file state the grid's size, and its word count or its other side."""
    above, below = counts_in(layout.above), counts_in(layout.below)
    height, width = len(layout.block.rows), layout.block.width
    has_size = len(above) <= 3 and len(below) <= 1 and (height in above or width in above)
    return has_size and (len(layout.around.items) in below or (len(above) > 1 and width in above))


def _has_list_heading(layout: Layout) -> bool:
    """Return whether a heading marks the list. "Words:" alone may just head words of one length."""
    block, around, heading = layout.block, layout.around, layout.around.heading.lower()
    if block.is_spaced:
        return bool(heading) or layout.grid.holds_half([item.text for item in around.items[:SAMPLE]])
    is_ours = heading in {"contains", "word bank"} or "find" in heading
    follows = around.items[-1].line > layout.lines[-1].number
    return is_ours and follows and not around.remarks and not any(map(str.istitle, block.rows))
