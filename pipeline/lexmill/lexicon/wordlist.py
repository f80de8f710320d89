"""Word lists: naming one by its content, and reading its entries however it is laid out."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

from lexmill.support.disk import checking_file, local_path, read_verified
from lexmill.support.errors import InputError, LexmillError, quoted
from lexmill.support.hashes import sha256_of
from lexmill.support.text import decode, plain_punctuation, storable

WordListFormat = Literal["auto", "words", "definitions"]

BUNDLED = Path(__file__).parent / "data" / "letterpress.txt.xz"
ENABLE = BUNDLED.with_name("enable.txt.xz")  # it stands in for the North American lists
BUNDLED_LISTS = {"letterpress": BUNDLED, "enable": ENABLE}

_COMMENT = re.compile(r"(?<!\S)(?:#|//).*")
_NUMBERING = re.compile(r"^[0-9]+[.):,; \t]+(?=\S)")
_SEPARATORS = re.compile(r"[,;|]|--")
_AROUND_WORDS = "\"'.:!?()[]{}<>*#+$-_/«»¿¡…"
_SET_OFF = re.compile(r"\S+(?:\t|:\s| [-=:] |  )|[^\sa-z]{2,} .*[a-z]")
_SAMPLE_LINES = 2000


class WrongAlphabetError(LexmillError):
    """The list is sound, but not in the language of the tiles."""


@dataclass(frozen=True)
class WordList:
    """This identifies a word list's file. `name` is what the output tables call it."""

    name: str
    path: Path
    sha256: str
    format: WordListFormat = "auto"
    letters: tuple[str, ...] = ()  # the alphabet of a KWG or DAWG that stores none, if the tiles cannot say

    def __hash__(self) -> int:
        return hash(self.sha256)


def open_wordlist(path: Path | None = None, format: WordListFormat = "auto", name: str = "") -> WordList:
    """Check and hash the word list at `path`, or a bundled one by its name, without reading its words."""
    if str(path) in BUNDLED_LISTS and not os.path.lexists(str(path)):
        path = BUNDLED_LISTS[str(path)]
    path = local_path(path or BUNDLED).absolute()
    with checking_file(path, "word list"):
        stem = re.sub(r"(\.(txt|gz|xz|csv|tsv|lst|dic|kwg|dawg))+$", "", path.name, flags=re.I)
        return WordList(name or storable(stem), path, sha256_of(path), format)


def read_entries(wordlist: WordList) -> tuple[list[str], list[str]]:
    """Return the distinct spellings in a text list, in its own order, and notes on how it was read."""
    lines = list(filter(None, map(str.strip, _without_comments(_read_text(wordlist)).split("\n"))))
    if all(map(_NUMBERING.match, lines[:_SAMPLE_LINES])):
        lines = [_NUMBERING.sub("", line) for line in lines]
    notes = []
    if wordlist.format == "auto" and _has_title(lines):
        notes.append(f"took {quoted(lines.pop(0))} for a title (--wordlist-format words keeps it)")
    if wordlist.format == "definitions" or (wordlist.format == "auto" and _has_definitions(lines)):
        heads = [tokens[0] for tokens in map(_tokens, lines) if tokens]
        if len(heads) > 5 and not _is_sorted(heads[:2], 1) and _is_sorted(heads[1:6], 1):
            notes.append(f"took {quoted(lines[0])} for a title")
            del heads[0]
        lines = heads
        if wordlist.format == "auto":
            advice = "--wordlist-format words takes every word"
            notes.append(f"read as one word a line with definitions ({advice})")
    return list(dict.fromkeys(_tokens("\n".join(lines)))), notes


def looks_like_wordlist(text: str) -> bool:
    """Say whether a text is nearly all words, or words with definitions. A grid's letters are no words."""
    lines = list(filter(None, map(str.strip, _without_comments(text).split("\n"))))[:_SAMPLE_LINES]
    tokens = _SEPARATORS.sub(" ", " ".join(_NUMBERING.sub("", line) for line in lines)).split()
    words = sum(len(token) > 1 and token.isalpha() for token in tokens)
    is_several = len(lines) > 1 or len(tokens) > 3
    return (is_several and words > 0.8 * len(tokens)) or (words > len(tokens) / 3 and _has_definitions(lines))


def _read_text(wordlist: WordList) -> str:
    with naming_errors(wordlist):
        data = read_wordlist_bytes(wordlist)
        try:
            return plain_punctuation(decode(data).replace("—", " "))
        except InputError as error:
            raise InputError(None, error.code, f"{error.cause}, a KWG or a Quackle DAWG") from None


def read_wordlist_bytes(wordlist: WordList) -> bytes:
    return read_verified(wordlist.path, wordlist.sha256, "word list")


@contextmanager
def naming_errors(wordlist: WordList) -> Iterator[None]:
    """Turn an InputError from the block into an error whose message names the word list."""
    try:
        yield
    except InputError as error:
        raise LexmillError(error.problem.located(f"word list {wordlist.path}")) from None


def _without_comments(text: str) -> str:
    return _COMMENT.sub("", text) if "#" in text or "//" in text else text


def _tokens(text: str) -> list[str]:
    if not any(mark in text for mark in ",;|" + _AROUND_WORDS):  # as in most lists
        return text.split()
    return [word for token in _SEPARATORS.sub(" ", text).split() if (word := token.strip(_AROUND_WORDS))]


def _has_title(lines: Sequence[str]) -> bool:
    """Say whether the first line is a phrase above what is otherwise a sorted list, one word a line."""
    body = lines[1:_SAMPLE_LINES]
    if len(body) < 5 or len(_tokens(lines[0])) < 2 or any(len(_tokens(line)) != 1 for line in body):
        return False
    return _is_sorted(body) and not _is_sorted([*_tokens(lines[0]), body[0]], 1)


def _has_definitions(lines: Sequence[str]) -> bool:
    """Say whether the lines' first words are sorted, and the rest of each line is not more of the list."""
    sample = lines[:_SAMPLE_LINES]
    rows = [tokens for tokens in map(_tokens, sample) if tokens]
    long_rows = [row for row in rows if len(row) > 1]
    # A few lines of prose can be in order by chance, so they need to look like entries too.
    enough = 2 if all(map(_SET_OFF.match, sample)) else 5
    if len(rows) < enough or len(long_rows) < len(rows) / 2:
        return False
    heads = [row[0] for row in rows]
    wrapped = _is_sorted([token for row in rows for token in row])
    seconds = [row[1] for row in long_rows]
    in_columns = len(set(seconds)) == len(seconds) and _is_sorted([*heads, *seconds], 1)
    titled = len(heads) > 5 and _is_sorted(heads[1:])
    is_varied = len(set(heads)) > len(heads) / 2
    return (_is_sorted(heads) or titled) and is_varied and not wrapped and not in_columns


def _is_sorted(words: Sequence[str], share: float = 0.95) -> bool:
    """Say whether words are sorted, alphabetically or by length. Nearly will do, as collations differ."""
    pairs = list(pairwise(word.upper() for word in words))
    by_letters = sum(a <= b for a, b in pairs)
    by_length = sum((len(a), a) <= (len(b), b) for a, b in pairs)
    one_slip = share < 1 and len(pairs) >= 10
    return max(by_letters, by_length) >= min(share * len(pairs), len(pairs) - one_slip)
