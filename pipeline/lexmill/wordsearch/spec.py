"""Check the words and the options of a new puzzle, and gather what it must and must not hold."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import is_comment
from lexmill.support.validation import TextFile
from lexmill.wordsearch.blocklist import blocked_words, language_code, words_of
from lexmill.wordsearch.grid import (
    CellCodes,
    Entry,
    clusters,
    tidy,
    with_dotted_i,
    word_of,
)
from lexmill.wordsearch.languages import alphabet_of, is_turkish
from lexmill.wordsearch.options import GenerateOptions


class Spec(NamedTuple):
    """What a new puzzle must hold, and what it must not. Its words have one character a cell, by `codes`."""

    listed: tuple[Entry, ...]
    secret: tuple[Entry, ...]
    forbidden: tuple[Entry, ...]
    blocked: tuple[Entry, ...]  # these, unlike the forbidden ones, may lie inside a word or the message
    message: str
    filler: str
    directions: tuple[str, ...]
    is_message_exact: bool
    is_turkish: bool
    codes: CellCodes

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.listed + self.secret


def make_spec(texts: Sequence[str], options: GenerateOptions, warn: Warn) -> Spec:
    """Check the words and the options before any word is placed, and gather them for the generator."""
    if not texts:
        raise InputError(None, "no-words", "there are no words to hide")
    if len(texts) + len(options.secret) > limits.GENERATED_WORDS:
        raise InputError(None, "too-large", f"more than {limits.GENERATED_WORDS:,} words to hide")
    if options.exact_message and not options.message:
        raise InputError(None, "no-message", "exact_message is set, but there is no message to fill the grid")
    turkish = language_code(options.language) == "tr" if options.language else is_turkish(texts)

    def spell(text: str) -> str:
        return word_of(tidy(with_dotted_i(text) if turkish else text))

    taken: dict[str, Entry] = {}
    listed, secret = (_new_entries(some, spell, taken, warn) for some in (texts, options.secret))
    forbidden = _as_entries(words_of(map(spell, _texts_given(options.forbid, options.forbid_file))))
    _check_forbidden(listed + secret, forbidden)
    message = spell(options.message)
    filler = clusters(spell(options.filler)) or alphabet_of([*taken, message])
    blocked = words_of(map(spell, _texts_given(options.block, options.block_file)))
    blocked += blocked_words("tr" if turkish else options.language, list(taken)) if options.blocklist else ()
    others = {*taken, *(word for _, word in forbidden)}
    avoided = _as_entries(word for word in blocked if word not in others)
    codes = CellCodes([*filler, *(cell for word in (*others, *blocked, message) for cell in clusters(word))])

    def encode(word: str) -> str:
        return codes.encode(clusters(word))

    listed, secret, forbidden, avoided = (
        respell(some, encode) for some in (listed, secret, forbidden, avoided)
    )
    rules = options.allowed_directions(), options.exact_message, turkish
    return Spec(listed, secret, forbidden, avoided, encode(message), codes.encode(filler), *rules, codes)


def respell(entries: Iterable[Entry], spell: Callable[[str], str]) -> tuple[Entry, ...]:
    return tuple(Entry(text, spell(word)) for text, word in entries)


def _new_entries(
    texts: Iterable[str], spell: Callable[[str], str], taken: dict[str, Entry], warn: Warn
) -> tuple[Entry, ...]:
    """Return an entry for each text whose word is not yet in `taken`, and add those entries to it."""
    entries = []
    for text in map(tidy, texts):
        word = spell(text)
        if len(clusters(word)) < 2:
            cause = f"{quoted(text)} cannot be hidden; expected 2 letters or more, to take 2 cells"
            raise InputError(None, "short-word", cause)
        if word in taken:
            cause = f"{quoted(text)} repeats {quoted(taken[word].text)}; it is hidden once"
            warn(None, "repeated-word", cause)
            continue
        if len(word) < len(text) and any(map(str.isdigit, text)):
            warn(None, "digits", f"a grid holds only letters, so {quoted(text)} is hidden as {word}")
        taken[word] = Entry(text, word)
        entries.append(taken[word])
    return tuple(entries)


def _texts_given(texts: Iterable[str], file: TextFile | None) -> list[str]:
    lines = file.text.split("\n") if file else []
    return [*texts, *(text for line in lines if not is_comment(line) for text in line.split(","))]


def _as_entries(words: Iterable[str]) -> tuple[Entry, ...]:
    return tuple(Entry(word, word) for word in dict.fromkeys(words))


def _check_forbidden(entries: Sequence[Entry], forbidden: Sequence[Entry]) -> None:
    """Raise an InputError if an entry spells a forbidden word, forwards or backwards."""
    both_ways = [f"{word} {word[::-1]}" for _, word in entries] if forbidden else []
    everything = " ".join(both_ways)
    for _, word in forbidden:
        if word in everything:
            host = next(entry for entry, text in zip(entries, both_ways, strict=True) if word in text)
            cause = f"{quoted(host.text)} cannot be hidden: it spells the forbidden {quoted(word)}"
            raise InputError(None, "forbidden", cause)
