"""Read the puzzles of a word-search file, with warnings for whatever had to be guessed."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from lexmill.kinds.wordsearch import from_json
from lexmill.kinds.wordsearch.blocks import GridLookup
from lexmill.kinds.wordsearch.entries import ListItem, read_surrounding_text, split_phrases, words_in
from lexmill.kinds.wordsearch.layout import Layout, find_layouts
from lexmill.kinds.wordsearch.lines import classify_lines, counts_in, strip_wrapping
from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, counted, ignore_warning, quoted
from lexmill.support.text import Document
from lexmill.wordsearch.grid import WILDCARD, Entry, Puzzle, tidy, word_of
from lexmill.wordsearch.options import SearchOptions

_ADVICE = "--words gives the list exactly"


def read_puzzles(
    document: Document,
    options: SearchOptions,
    warn: Warn,
    about: Callable[[int], AbstractContextManager[Any]] = nullcontext,
) -> list[Puzzle]:
    """Return the puzzles of a text or JSON file. Words in the options replace the file's own lists.

    Each puzzle is read within `about` of its item, so that its warnings can be tied to it.
    """
    document = strip_wrapping(document)
    list_warn = ignore_warning if options.words or options.words_file else warn
    if from_json.is_json(document):
        return [_puzzle(*parts, options, warn) for parts in from_json.read_json(document, list_warn)]
    listed = words_in(options.words_file.text.split("\n") if options.words_file else [])
    layouts = find_layouts(document, listed, options.line_range())
    puzzles: list[Puzzle] = []
    has_list = any(layout.around.items for layout in layouts)
    for layout in layouts:
        with about(len(puzzles)):
            puzzles.append(_read_layout(layout, len(layouts), options, warn, list_warn))
            if has_list and not layout.around.items:
                cause = "this grid has no list of its own, so the word list is searched for"
                list_warn(layout.lines[0].number, "layout", cause)
    return puzzles


def _read_layout(layout: Layout, puzzles: int, options: SearchOptions, warn: Warn, list_warn: Warn) -> Puzzle:
    block, around, first = layout.block, layout.around, layout.lines[0].number
    if block.error:
        raise block.error
    if block.warning:
        warn(first, "layout", block.warning)
    items = split_phrases(around.items, layout.grid, options.phrases, list_warn)
    _check_counts(layout, len(items), puzzles, warn, list_warn)
    for remark in sorted(around.remarks, key=lambda line: line.number):
        if not items or remark.number >= min(first, items[0].line):
            list_warn(remark.number, "remark", f"passed over {quoted(remark.text)}; {_ADVICE}")
    if around.heading and not items and not (options.words or options.words_file):
        raise InputError(None, "no-words", f"no words follow the heading {quoted(around.heading)}")
    return _puzzle(block.rows, items, next(iter(around.titles), None), options, warn)


def _check_counts(layout: Layout, entries: int, puzzles: int, warn: Warn, list_warn: Warn) -> None:
    """Check the sizes and counts that a file states. A wrong size means lost rows, so it is an error."""
    width, height = layout.block.width, len(layout.block.rows)
    every = counts_in(layout.above)
    for line in (line for line in layout.above if line.counts):
        counts, is_pair = line.counts, bool(set(line.text.lower()) & set("x×*b"))
        is_size = len(counts) == 2 and (is_pair or not {entries, height} <= set(counts))
        is_height = height not in every and counts != (entries,) and height / 3 <= counts[0] <= height * 8
        if is_size and sorted(counts) != sorted((width, height)):
            cause = f"a grid of {counts[0]}x{counts[1]}, but the grid is {width}x{height}"
            raise InputError(line.number, "grid-size", f"this line promises {cause}")
        if is_height or (counts == (width,) and every.count(width) == 2 and width not in (height, entries)):
            cause = f"a grid of {counted(counts[0], 'row')}, but the grid has {height}"
            raise InputError(line.number, "grid-size", f"this line promises {cause}")
        if odd := [count for count in counts if count not in (width, height, entries, puzzles)]:
            warn(line.number, "count", f"{odd[0]} is neither a side of the grid nor the number of words")
    for line in layout.below:
        if line.counts and entries not in line.counts and sorted(line.counts) != sorted((width, height)):
            promise = f"this line promises {counted(line.counts[0], 'word')}"
            list_warn(line.number, "count", f"{promise}, but the list has {entries}")


def _puzzle(
    rows: list[str], items: list[ListItem], title: str | None, options: SearchOptions, warn: Warn
) -> Puzzle:
    grid = GridLookup(rows)
    items = _given_items(options, grid, warn) if options.words or options.words_file else items
    if len(items) > limits.PUZZLE_WORDS:
        raise InputError(None, "too-large", f"the list has more than {limits.PUZZLE_WORDS:,} words")
    return Puzzle(tuple(rows), _entries(items, grid, options, warn), tidy(title or "") or None)


def _given_items(options: SearchOptions, grid: GridLookup, warn: Warn) -> list[ListItem]:
    """Return the list that the options give. Its items have line 0, since they are not in the puzzle file."""
    items = [ListItem(0, text) for text in options.words]
    if options.words_file:
        lines = classify_lines(strip_wrapping(Document("", options.words_file.text)))
        around = read_surrounding_text([], lines, grid)
        items += around.items
        for remark in around.remarks:
            warn(None, "remark", f"passed over {quoted(remark.text)} on line {remark.number} of the list")
    if not items:
        raise InputError(None, "no-words", "the list given with --words has no words")
    return [ListItem(0, item.text) for item in split_phrases(items, grid, options.phrases, ignore_warning)]


def _entries(
    items: list[ListItem], grid: GridLookup, options: SearchOptions, warn: Warn
) -> tuple[Entry, ...]:
    """Turn the items of a list into entries, dropping repeats with a warning."""
    entries: dict[str, Entry] = {}
    for line, text in items:
        text = text if text.isalpha() else tidy(text)
        cased = grid.in_case_of_grid(text)
        word = word_of(cased) if text.isalpha() else _word_of_phrase(line or None, cased, options, warn)
        if not word:
            raise InputError(line or None, "bad-word", f"{quoted(text)} has no letters; expected a word")
        if word in entries:
            warn(line or None, "repeated-word", f"{quoted(text)} is listed twice; it counts once")
        entries.setdefault(word, Entry(text, word))
    return tuple(entries.values())


def _word_of_phrase(line: int | None, text: str, options: SearchOptions, warn: Warn) -> str:
    """Return the word to look for, of an entry that has more than letters. Warn of digits and a final "?"."""
    is_question = " " in text and text.find(WILDCARD) == len(text) - 1
    word = word_of(text, WILDCARD if options.wildcards and not is_question else "")
    if word and word.find(WILDCARD) == len(word) - 1 and line:
        warn(line, "wildcard", f"took the ? of {quoted(text)} for any letter; --no-wildcards drops it")
    if word and any(map(str.isdigit, text)):
        warn(line, "digits", f"a grid holds only letters, so {quoted(text)} is looked for as {word}")
    return word
