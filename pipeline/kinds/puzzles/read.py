"""A word-search file to Puzzles."""

from pipeline import limits
from pipeline.errors import InputError, Warn, quoted
from pipeline.kinds.puzzles import counts, from_json
from pipeline.kinds.puzzles.entries import Item, read_section
from pipeline.kinds.puzzles.evidence import Occurs, evidence_of
from pipeline.kinds.puzzles.layout import survey
from pipeline.kinds.puzzles.looks import lines_of, unwrapped
from pipeline.kinds.puzzles.phrases import settle_spaces
from pipeline.text import Document
from pipeline.wordsearch.grid import WILDCARD, Entry, Puzzle, tidy, word_of
from pipeline.wordsearch.options import SearchOptions

_WARNINGS = 20  # of one code, for one file


def read_puzzles(document: Document, options: SearchOptions, warn: Warn) -> list[Puzzle]:
    """One puzzle, or several from JSON. Words in the options take the place of the file's own."""
    document, warn = unwrapped(document), _sparing(warn)
    if from_json.is_json(document):
        return [
            _puzzle(rows, items, title, options, warn) for rows, items, title in from_json.read_json(document)
        ]
    layout = survey(document, options.line_range())
    block = layout.block
    if block.fault:
        raise block.fault
    for line, message in block.doubts:
        warn(line, "layout", message)
    has_own_list = not (options.words or options.words_file)
    list_warn = warn if has_own_list else _ignore
    width, height = len(block.rows[0]), len(block.rows)
    items = settle_spaces(layout.items, layout.occurs, options.phrases, max(width, height), list_warn)
    counts.check_size(layout.above, width, height, len(items), warn)
    counts.check_word_count(layout.below, width, height, len(items), list_warn)
    for remark in layout.remarks:
        if remark.number > block.lines[-1].number or not items:
            list_warn(
                remark.number, "remark", f"passed over {quoted(remark.text)}; --words gives the list exactly"
            )
    if layout.heading and not items and has_own_list:
        raise InputError(None, "no-words", f"no words follow the heading {quoted(layout.heading)}")
    return [_puzzle(block.rows, items, layout.title, options, warn)]


def _puzzle(
    rows: list[str], items: list[Item], title: str | None, options: SearchOptions, warn: Warn
) -> Puzzle:
    if options.words or options.words_file:
        items = _given_items(options, evidence_of(rows), max(len(rows), len(rows[0])))
        warn = _without_lines(warn)
    if len(items) > limits.PUZZLE_WORDS:
        raise InputError(None, "too-large", f"the list has more than {limits.PUZZLE_WORDS:,} words")
    return Puzzle(tuple(rows), _entries(items, options, warn), tidy(title or "") or None)


def _given_items(options: SearchOptions, occurs: Occurs, side: int) -> list[Item]:
    items = [Item(0, text) for text in options.words]
    if options.words_file:
        items += read_section(lines_of(Document("", options.words_file.text)), occurs).items
    if not items:
        raise InputError(None, "no-words", "the list given with --words has no words")
    return settle_spaces(items, occurs, options.phrases, side, _ignore)


def _entries(items: list[Item], options: SearchOptions, warn: Warn) -> tuple[Entry, ...]:
    entries: dict[str, Entry] = {}
    for line, text in items:
        if text.isalpha():
            word = word_of(text)
        else:
            text = tidy(text)
            word = _word_of_phrase(line, text, options, warn)
        if not word:
            raise InputError(line or None, "bad-word", f"{quoted(text)} has no letters; expected a word")
        if word in entries:
            warn(line, "repeated-word", f"{quoted(text)} is listed twice; it counts once")
        entries.setdefault(word, Entry(text, word))
    return tuple(entries.values())


def _word_of_phrase(line: int, text: str, options: SearchOptions, warn: Warn) -> str:
    is_question = " " in text and text.find(WILDCARD) == len(text) - 1
    word = word_of(text, WILDCARD if options.wildcards and not is_question else "")
    if word and word.find(WILDCARD) == len(word) - 1 and line:
        warn(line, "wildcard", f"took the ? of {quoted(text)} for any letter; --no-wildcards drops it")
    if word and any(map(str.isdigit, text)):
        warn(line, "digits", f"a grid holds only letters, so {quoted(text)} is looked for as {word}")
    return word


def _sparing(warn: Warn) -> Warn:
    """A list of half a million repeats needs no half a million warnings."""
    given: dict[str, int] = {}

    def sparing(line: int | None, code: str, message: str) -> None:
        given[code] = given.get(code, 0) + 1
        if given[code] <= _WARNINGS:
            warn(line, code, message + (" (more like it are not shown)" if given[code] == _WARNINGS else ""))

    return sparing


def _without_lines(warn: Warn) -> Warn:
    return lambda line, code, message: warn(None, code, message)


def _ignore(line: int | None, code: str, message: str) -> None:
    pass
