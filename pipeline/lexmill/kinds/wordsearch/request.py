"""Requests for a new puzzle: `Words:`, the words, any of the generator's options, and no grid."""

import difflib
import re
from typing import Any, NamedTuple, get_args

import msgspec

from lexmill.kinds.wordsearch.entries import split_label, split_line, undecorated
from lexmill.kinds.wordsearch.lines import strip_wrapping
from lexmill.kinds.wordsearch.recognise import is_puzzle
from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import Document, is_comment
from lexmill.support.validation import suggestion
from lexmill.wordsearch.options import GenerateOptions

_HEADING = re.compile(r"^[ \t\"*]{0,9}words[ \t*]{0,9}:[ \t*]*", re.I | re.M)
_CODE = re.compile(r"[={}<>]\s*\w")
_OPTIONS = {
    one.name: one.type for one in msgspec.structs.fields(GenerateOptions) if not one.name.endswith("_file")
}
# Where the value is set, the key has no effect; so whoever sets the key must clear the value.
_OVERRULED_BY = {"difficulty": "directions", "shape": "shape_file"}
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
_LINES_ABOVE = 2
_WORDS_IN_PHRASE = 6


class PuzzleRequest(NamedTuple):
    texts: list[str]
    title: str | None
    options: dict[str, Any]  # keywords of GenerateOptions

    def override_settings(self, settings: GenerateOptions) -> GenerateOptions:
        """Return the settings, overridden by this request's options."""
        cleared = {other: None for name, other in _OVERRULED_BY.items() if name in self.options}
        changes: dict[str, Any] = cleared | self.options | {"title": self.title or settings.title}
        return msgspec.structs.replace(settings, **changes)

    def overridden_by(self, flags: dict[str, Any]) -> dict[str, Any]:
        """Return this request's options, overridden by the command's flags."""
        cleared = {other for name, other in _OVERRULED_BY.items() if name in flags}
        kept = {name: value for name, value in self.options.items() if name not in cleared}
        return kept | {"title": self.title or ""} | flags


def is_request(document: Document) -> bool:
    """Return whether a file has a `Words:` list and no grid, and is not statistics, prose or code."""
    document = strip_wrapping(document)
    if not (heading := _HEADING.search(document.head)):
        return False
    before, after = document.head[: heading.start()], document.head[heading.end() :]
    above, below = ([line for _, line in _content_lines(Document("", text))] for text in (before, after))
    names = {_label(line) for line in above + below} - {"", "words", "title"}
    if names and not any(map(_is_meant_as_option, names)):
        return False  # as in a table of statistics: Lines, Words, Characters
    above, below = ([line for line in side if _label(line) not in names] for side in (above, below))
    if len(above) > _LINES_ABOVE or (below and not split_line(below[0])):  # as in "Words: 1,200"
        return False
    pieces = [piece for line in below for piece in split_line(line)]
    is_prose = any(len(piece.split()) > _WORDS_IN_PHRASE and set(piece) & set(".!?") for piece in pieces)
    return not is_prose and not _CODE.search("\n".join(below)) and not is_puzzle(document)


def read_request(document: Document, warn: Warn) -> PuzzleRequest:
    """Read the words, title and options of a request. Without a `Words:` heading, every line is the list."""
    document = strip_wrapping(document)
    heading = _HEADING.search(document.head)
    start = document.line_at(heading.start() if heading else 0)
    title, lines, options = None, [], dict[str, Any]()
    for number, line in _content_lines(document):
        name, value = _label(line), split_label(line)[1].strip(' \t",;')
        if name == "title":
            title = value
        elif name not in ("", "words") and (heading or _is_meant_as_option(name)):
            options[name] = _parse_option(number, name, value, options)
        elif number < start:
            title = title or undecorated(line)
        elif undecorated(text := split_label(line)[1] if name == "words" else line):
            lines.append((number, text))
    if not (texts := _split_entries(lines, warn)):
        cause = "there are no words to hide; expected a list such as: Words: CAT, DOG"
        raise InputError(start, "no-words", cause)
    return PuzzleRequest(texts, title or None, options)


def _content_lines(document: Document) -> list[tuple[int, str]]:
    return [(n, line) for n, line in document.lines() if any(map(str.isalnum, line)) and not is_comment(line)]


def _label(line: str) -> str:
    """Return the lower-case label of a line such as "Size: 9", or "" if it has none."""
    label = split_label(line)[0].lower()
    return "" if label.isdigit() else label


def _is_meant_as_option(name: str) -> bool:
    return bool(difflib.get_close_matches(name, [*_OPTIONS, "level"], cutoff=0.75))


def _parse_option(number: int, name: str, text: str, given: dict[str, Any]) -> Any:
    """Parse an option's text as a value of its type that the generator accepts, or raise an InputError."""
    if name not in _OPTIONS or name in given:
        cause = "is given twice" if name in given else f"is no option; {suggestion(name, _OPTIONS)}"
        raise InputError(number, "request", f"{quoted(name)} {cause}")
    kind = _OPTIONS[name]
    choices = ["yes", "no"] if kind is bool else [one for one in get_args(kind) if isinstance(one, str)]
    cause = "expected " + (", ".join(choices) or ("a whole number" if kind is int else "another value"))
    for reading in (text, text.lower(), _SWITCHES.get(text.lower(), text), split_line(text)):
        try:
            value = msgspec.convert(reading, kind, strict=False)
            GenerateOptions(**{name: value})
        except msgspec.ValidationError:
            continue
        except ValueError as error:
            cause = str(error) if reading is text or isinstance(reading, list) else cause
        else:
            return value
    raise InputError(number, "request", f"{name} cannot be {quoted(text)}: {cause}")


def _split_entries(lines: list[tuple[int, str]], warn: Warn) -> list[str]:
    """Split the lines of a request into entries. Spaces divide words only where nothing else does."""
    texts = [text for _, line in lines for text in split_line(line)]
    words = [word for text in texts for word in text.split()]
    is_one_phrase = len(lines) == 1 and lines[0][1].rstrip('"').endswith(",")
    if len(texts) > len(lines) or is_one_phrase or (len(texts) > 1 and len(words) <= 3 * len(texts)):
        return texts
    if len(words) in (2, 3):
        cause = f"took {quoted(texts[0])} for several words; a comma after it makes one phrase"
        warn(lines[0][0], "phrase", cause)
    return words
