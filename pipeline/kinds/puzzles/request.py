"""Requests for a new puzzle: `Words:`, then the words, and no grid."""

import re
from typing import NamedTuple

from pipeline.errors import InputError, Warn, quoted
from pipeline.kinds.puzzles.entries import bare, label_of, split_line
from pipeline.kinds.puzzles.looks import unwrapped
from pipeline.kinds.puzzles.recognise import is_puzzle
from pipeline.text import Document, is_comment

_HEADING = re.compile(r"^[ \t\"*]{0,9}words[ \t*]{0,9}:[ \t*]*", re.I | re.M)
_SETTING = re.compile(r"size|seed|shape|difficulty|level|directions|secret|forbid|message|filler", re.I)
_LINES_ABOVE = 2
_WORDS_IN_PHRASE = 6


class Request(NamedTuple):
    texts: list[str]
    title: str | None


def is_request(document: Document) -> bool:
    document = unwrapped(document)
    heading = _HEADING.search(document.head)
    if not heading:
        return False
    above = _content(document.head[: heading.start()])
    below = _content(document.head[heading.end() :])
    if len(above) > _LINES_ABOVE or any(_is_other_label(line) for line in above + below):
        return False
    pieces = [piece for line in below for piece in split_line(line)]
    if below and not split_line(below[0]):
        return False  # a count of words
    is_prose = any(len(piece.split()) > _WORDS_IN_PHRASE and re.search(r"[.!?]", piece) for piece in pieces)
    return not is_prose and not re.search(r"[={}<>]\s*\w", "\n".join(below)) and not is_puzzle(document)


def read_request(document: Document, warn: Warn) -> Request:
    """With no `Words:` heading, the whole file is the list."""
    document = unwrapped(document)
    heading = _HEADING.search(document.head)
    start = document.first_line + (document.text.count("\n", 0, heading.start()) if heading else 0)
    title, lines = None, []
    for number, line in document.lines():
        label = label_of(line)
        if is_comment(line) or not any(map(str.isalnum, line)):
            continue
        if label and _SETTING.fullmatch(label[0]):
            raise InputError(
                number,
                "request",
                f"{quoted(label[0])} is an option; it belongs in the [generate] table of lexmill.toml",
            )
        if label and label[0].lower() == "title":
            title = label[1].strip(' ",;')
        elif number < start:
            title = title or bare(line)
        else:
            lines.append((number, label[1] if label and label[0].lower() == "words" else line))
    texts = _texts([(number, line) for number, line in lines if bare(line)], warn)
    if not texts:
        raise InputError(
            start, "no-words", "there are no words to hide; expected a list such as: Words: CAT, DOG"
        )
    return Request(texts, title or None)


def _texts(lines: list[tuple[int, str]], warn: Warn) -> list[str]:
    """Spaces divide words only where nothing else does."""
    pieces = [split_line(line) for _, line in lines]
    texts = [text for line in pieces for text in line]
    is_one_phrase = len(lines) == 1 and lines[0][1].rstrip('"').endswith(",")
    if len(texts) > len(lines) or is_one_phrase:
        return texts
    counts = [len(text.split()) for text in texts]
    if len(texts) > 1 and sum(counts) <= 3 * len(texts):
        return texts
    if sum(counts) in (2, 3):
        warn(
            lines[0][0],
            "phrase",
            f"took {quoted(texts[0])} for several words; a comma after it makes one phrase",
        )
    return [word for text in texts for word in text.split()]


def _content(text: str) -> list[str]:
    lines = map(str.strip, text.split("\n"))
    return [line for line in lines if any(map(str.isalnum, line)) and not is_comment(line)]


def _is_other_label(line: str) -> bool:
    """As in a table of statistics: Lines, Words, Characters."""
    label = label_of(line)
    if not label or label[0].isdigit():
        return False
    return label[0].lower() not in ("title", "words") and not _SETTING.fullmatch(label[0])
