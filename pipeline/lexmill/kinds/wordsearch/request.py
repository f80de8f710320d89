"""Requests for a new puzzle: `Words:`, the words, any of the generator's options, and no grid."""

import difflib
import functools
import re
from typing import Any, NamedTuple, get_args

import msgspec

from lexmill.kinds.wordsearch.entries import split_label, split_line, undecorated
from lexmill.kinds.wordsearch.lines import strip_wrapping
from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import Document, is_comment
from lexmill.support.validation import suggestion
from lexmill.wordsearch.options import GenerateOptions

_CODE = re.compile(r"[={}<>]\s*\w")
_OPTIONS = {
    one.name: one.type for one in msgspec.structs.fields(GenerateOptions) if not one.name.endswith("_file")
}
# Where the value is set, the key has no effect; so whoever sets the key must clear the value.
_OVERRULED_BY = {"difficulty": "directions", "shape": "shape_file"}
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
_LINES_ABOVE = 2
_WORDS_IN_PHRASE = 6


class RequestLine(NamedTuple):
    number: int
    label: str  # in lower case, such as "size" of "Size: 9"; empty if the line has none
    value: str  # the rest


class PuzzleRequest(NamedTuple):
    texts: list[str]
    options: dict[str, Any]  # keywords of GenerateOptions


def overrule(options: dict[str, Any], by: dict[str, Any]) -> dict[str, Any]:
    """Combine two sets of the generator's keywords, of which the second outranks the first."""
    cleared = {other for name, other in _OVERRULED_BY.items() if name in by}
    return {name: value for name, value in options.items() if name not in cleared} | by


def request_lines(document: Document) -> list[RequestLine]:
    """Split each line at its label. Without a `Words:` heading, only titles and options are labels."""
    texts = [(n, text) for n, text in strip_wrapping(document).lines() if any(map(str.isalnum, text))]
    has_heading, lines = any(split_label(text)[0].lower() == "words" for _, text in texts), []
    for number, text in (line for line in texts if not is_comment(line[1])):
        label, value = split_label(text)
        is_label = label and not label.isdigit() and (has_heading or is_meant_as_option(label.lower()))
        lines.append(RequestLine(number, *((label.lower(), value) if is_label else ("", text))))
    return lines


def is_list_to_hide(lines: list[RequestLine]) -> bool:
    """Return whether the lines have a `Words:` list, and are not statistics, prose or code."""
    labels = [line.label for line in lines]
    names = set(labels) - {"", "words", "title"}
    if "words" not in labels or (names and not any(map(is_meant_as_option, names))):
        return False  # as in a table of statistics: Lines, Words, Characters
    start = labels.index("words")
    below = [line.value for line in lines[start:] if line.label not in names and undecorated(line.value)]
    is_count = below and not split_line(below[0])  # as in "Words: 1,200"
    if is_count or labels[:start].count("") > _LINES_ABOVE:
        return False
    pieces = [piece for line in below for piece in split_line(line)]
    is_prose = any(len(piece.split()) > _WORDS_IN_PHRASE and set(piece) & set(".!?") for piece in pieces)
    return not is_prose and not _CODE.search("\n".join(below))


def read_request(lines: list[RequestLine], warn: Warn) -> PuzzleRequest:
    """Read the words, title and options of a request. Without a `Words:` heading, every line is the list."""
    start = next((line.number for line in lines if line.label == "words"), None)
    listed, options = [], {"title": title} if (title := title_of(lines)) else dict[str, Any]()
    for number, label, value in lines:
        if (name := re.sub("[ -]", "_", label)) not in ("", "words", "title"):
            options[name] = _parse_option(number, name, value.strip(' \t",;'), options)
        elif name != "title" and number >= (start or 0) and undecorated(value):
            listed.append((number, value))
    if not (texts := _split_entries(listed, warn)):
        cause = "there are no words to hide; expected a list such as: Words: CAT, DOG"
        raise InputError(start or (lines[0].number if lines else 1), "no-words", cause)
    return PuzzleRequest(texts, options)


def title_of(lines: list[RequestLine]) -> str | None:
    """Return the text of a request's `Title:`, or else its first line without a label above `Words:`."""
    start = next((at for at, line in enumerate(lines) if line.label == "words"), 0)
    titles = [line.value.strip(' \t",;') for line in lines if line.label == "title"]
    titles += [undecorated(line.value) for line in lines[:start] if not line.label]
    return next(filter(None, titles), None)


@functools.lru_cache(maxsize=1024)  # every text file is asked about, label by label
def is_meant_as_option(name: str) -> bool:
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
