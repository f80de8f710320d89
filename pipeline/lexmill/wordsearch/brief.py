"""What a new puzzle must hold, checked before any word is placed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import is_comment
from lexmill.support.validation import TextFile
from lexmill.wordsearch import bounds
from lexmill.wordsearch.alphabets import alphabet_of
from lexmill.wordsearch.blocklist import blocked_words, words_of
from lexmill.wordsearch.grid import Entry, tidy, word_of
from lexmill.wordsearch.options import GenerateOptions


class Brief(NamedTuple):
    listed: tuple[Entry, ...]
    secret: tuple[Entry, ...]
    forbidden: tuple[Entry, ...]
    blocked: tuple[Entry, ...]  # these, unlike the forbidden ones, may lie inside a word or the message
    message: str
    filler: str
    directions: tuple[str, ...]

    @property
    def entries(self) -> tuple[Entry, ...]:
        """All that is to be placed."""
        return self.listed + self.secret


def brief_of(texts: Sequence[str], options: GenerateOptions, warn: Warn) -> Brief:
    if not texts:
        raise InputError(None, "no-words", "there are no words to hide")
    if len(texts) + len(options.secret) > bounds.GENERATED_WORDS:
        raise InputError(None, "too-large", f"more than {bounds.GENERATED_WORDS:,} words to hide")
    taken: dict[str, Entry] = {}
    listed, secret = _new_entries(texts, taken, warn), _new_entries(options.secret, taken, warn)
    forbidden = _as_entries(_given(options.forbid, options.forbid_file))
    _check_forbidden(listed + secret, forbidden)
    message = word_of(tidy(options.message))
    filler = word_of(tidy(options.filler)) or alphabet_of([*taken, message])
    blocked = _given(options.block, options.block_file)
    blocked += blocked_words(options.language, list(taken)) if options.blocklist else ()
    others = {*taken, *(word for _, word in forbidden)}
    avoided = _as_entries(word for word in blocked if word not in others)
    return Brief(listed, secret, forbidden, avoided, message, filler, options.allowed_directions())


def _new_entries(texts: Iterable[str], taken: dict[str, Entry], warn: Warn) -> tuple[Entry, ...]:
    entries = []
    for text in map(tidy, texts):
        word = word_of(text)
        if len(word) < 2:
            raise InputError(
                None, "short-word", f"{quoted(text)} cannot be hidden; expected 2 letters or more"
            )
        if word in taken:
            warn(
                None, "repeated-word", f"{quoted(text)} repeats {quoted(taken[word].text)}; it is hidden once"
            )
            continue
        if len(word) < len(text) and any(map(str.isdigit, text)):
            warn(None, "digits", f"a grid holds only letters, so {quoted(text)} is hidden as {word}")
        taken[word] = Entry(text, word)
        entries.append(taken[word])
    return tuple(entries)


def _given(texts: Iterable[str], file: TextFile | None) -> list[str]:
    lines = file.text.split("\n") if file else []
    return words_of([*texts, *(text for line in lines if not is_comment(line) for text in line.split(","))])


def _as_entries(words: Iterable[str]) -> tuple[Entry, ...]:
    return tuple(Entry(word, word) for word in dict.fromkeys(words))


def _check_forbidden(entries: Sequence[Entry], forbidden: Sequence[Entry]) -> None:
    both_ways = [f"{word} {word[::-1]}" for _, word in entries] if forbidden else []
    everything = " ".join(both_ways)
    for _, word in forbidden:
        if word in everything:
            host = next(entry for entry, text in zip(entries, both_ways, strict=True) if word in text)
            raise InputError(
                None,
                "forbidden",
                f"{quoted(host.text)} cannot be hidden: it spells the forbidden {quoted(word)}",
            )
