"""Which players a file's name mentions, and whether it spells them out more fully than the log does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import DamerauLevenshtein

from lexmill.metadata.parsing.game_metadata import stem_of
from lexmill.metadata.suggest.seats import Finding, Findings, Name, Pairing, Seat, parsed, words_of

_NOT_NAMES = frozenset(
    "rd rnd round game gm vs v versus against and at the of in on with final finals qf sf semi playoff koth "  # noqa: SIM905
    "copy old new draft edit edited fixed annotated analysis analyzed analysed simmed notes rematch part "
    "win won loss lost tie draw".split()
)
_TOKEN = re.compile(r"[^\W\d_](?:[^\W\d_]|['-](?=[^\W\d_]))*|\d+|\s-\s|[,;()\[\]&+]")
_LONGEST_NAME = 4  # words
_COMMON = 3  # a word that follows so many first names, and is in nobody's name, is a remark
_EVIDENCE = "the file's name says so"

Hint = list[str]
"""A file name's words as written, with "" for whatever cannot be part of a name."""


class Mention(NamedTuple):
    closeness: int  # 3: the very name; 2: spelt or shortened otherwise; 1: its first word alone
    start: int
    end: int


class FileNames(NamedTuple):
    mentioned: set[Seat]
    findings: Findings
    others: dict[Seat, str]  # of a seat that is not mentioned: a known player whom the file names instead


def read_file_names(pairings: list[Pairing], known: dict[str, str]) -> FileNames:
    """`known` has the full names of the logs, by their `letters`."""
    mentioned, others = set[Seat](), dict[Seat, str]()
    spelt: dict[Seat, list[str]] = {}
    for pairing in pairings:
        hint = _hint(pairing)
        if not any(hint):
            continue
        for seat, words in _claims(pairing, hint, known):
            mentioned.add(seat)
            spelt[seat] = words
        unnamed = [seat for seat in pairing.seats if seat not in mentioned]
        if len(unnamed) == len(pairing.seats) and (other := _known_name(hint, known)):
            others |= dict.fromkeys(unnamed, other)
    return FileNames(mentioned, _findings(spelt, known), others)


def _hint(pairing: Pairing) -> Hint:
    stem = stem_of(pairing.seats[0].source)
    stem = stem if " " in stem or "_" in stem else stem.replace("-", " ")
    hint = [
        word if word[0].isalpha() and word.lower() not in _NOT_NAMES else "" for word in _TOKEN.findall(stem)
    ]
    event = [word for word in parsed(pairing.event_name).words if word.isalpha()]
    letters = [_letters(word) for word in hint]
    if event and event[0] in letters:  # once only: a town may have a player's name
        start = letters.index(event[0])
        for place, word in zip(range(start, len(hint)), event, strict=False):
            if letters[place] != word:
                break
            hint[place] = ""
    return hint


def _claims(pairing: Pairing, hint: Hint, known: dict[str, str]) -> Iterator[tuple[Seat, list[str]]]:
    """Each seat's words, which are struck from the hint. The seat that explains most chooses first."""
    waiting, claimed = [seat for seat in pairing.seats if seat.name.words], []
    while waiting and any(hint):
        letters = [_letters(word) for word in hint]
        found = [(mention, seat) for seat in waiting if (mention := _mention(seat.name, letters, known))]
        if not found:
            break
        found.sort(key=lambda each: (each[0].closeness > 1, each[0].end - each[0].start, each[0].closeness))
        mention, seat = found[-1]
        if len(found) > 1 and found[-2][0] == mention:
            return  # it fits both alike
        claimed.append((seat, mention, hint[mention.start : mention.end]))
        hint[mention.start : mention.end] = [""] * (mention.end - mention.start)
        waiting.remove(seat)
    for seat, mention, words in claimed:
        yield seat, words if len(words) > 1 else _completed(words[0], hint, mention.start, known)


def _mention(name: Name, letters: list[str], known: dict[str, str]) -> Mention | None:
    found = []
    for start, word in enumerate(letters):
        if word[:1] != name.letters[0]:
            continue
        for end in range(start + 1, min(start + _LONGEST_NAME, len(letters)) + 1):
            if not letters[end - 1]:
                break
            if closeness := _closeness(name, letters[start:end], known):
                found.append(Mention(closeness, start, end))
    return max(found, default=None)


def _closeness(name: Name, words: list[str], known: dict[str, str]) -> int:
    joined = "".join(words)
    if joined == name.letters:
        return 3
    if len(words) == len(name.words) > 1 and all(map(_is_like, name.words, words)):
        return 2
    if name.may_be_initials and name.letters == "".join(word[0] for word in words):
        return 2
    if joined in known and name.letters in parsed(known[joined]).short_forms():  # `tilebot`, for Tile
        return 2
    return int(len(joined) > 2 and words == [name.words[0]])


def _is_like(word: str, other: str) -> bool:
    slips = min(len(word), len(other)) // 3
    return other.startswith(word) or DamerauLevenshtein.distance(word, other) <= min(slips, 2)


def _completed(word: str, hint: Hint, place: int, known: dict[str, str]) -> list[str]:
    """With the words that follow it; or, if it ends a known name, with the one before."""
    following = [*hint[place + 1 : place + _LONGEST_NAME], ""]
    words = [word, *following[: following.index("")]]
    if place and hint[place - 1] and _letters(hint[place - 1] + word) in known:
        return [hint[place - 1], word]
    return next(
        (words[:end] for end in range(len(words), 0, -1) if _letters("".join(words[:end])) in known), words
    )


def _known_name(hint: Hint, known: dict[str, str]) -> str | None:
    runs = (hint[start : start + size] for size in (3, 2, 1) for start in range(len(hint)))
    return next((known[name] for run in runs if all(run) and (name := _letters("".join(run))) in known), None)


def _findings(spelt: dict[Seat, list[str]], known: dict[str, str]) -> Findings:
    remarks = _remarks(spelt, known)
    confirmed = Counter(
        seat.name.letters for seat, words in spelt.items() if _letters("".join(words)) == seat.name.letters
    )
    findings = {}
    for seat, words in spelt.items():
        name, letters = seat.name, _letters("".join(words))
        if letters not in known:
            words = _without_remarks(words, remarks)
        fuller = known.get(letters) or " ".join(
            word.capitalize() if word.islower() else word for word in words
        )
        if name.letters in known and not name.is_full:
            continue  # `hookbot`, which is Hook Bot as it stands
        is_slip = letters in known and not confirmed[name.letters]  # no other file bears the log out
        is_news = is_slip if name.is_full else parsed(fuller).is_full
        if is_news and parsed(fuller).letters != name.letters:
            findings[seat] = Finding(fuller, _EVIDENCE, name.is_full)
    return findings


def _remarks(spelt: dict[Seat, list[str]], known: dict[str, str]) -> set[str]:
    in_names = {word for name in known.values() for word in parsed(name).words}
    follows: dict[str, set[str]] = defaultdict(set)
    for first, *rest in spelt.values():
        for word in rest:
            follows[_letters(word)].add(_letters(first))
    return {word for word, firsts in follows.items() if len(firsts) >= _COMMON and word not in in_names}


def _without_remarks(words: list[str], remarks: set[str]) -> list[str]:
    """A name that starts with a capital ends with one too: `Tile van Bot`, but not `Tile blunder`."""
    words = words[: next((n for n, word in enumerate(words) if n and _letters(word) in remarks), None)]
    while words[0][0].isupper() and words[-1][0].islower():
        words = words[:-1]
    return words


def _letters(word: str) -> str:
    return word.lower() if word.isalpha() and word.isascii() else "".join(words_of(word))
