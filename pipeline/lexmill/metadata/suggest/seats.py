"""The records that the suggestions work on: players' names, their seats in games, and who they may be."""

import functools
import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

import polars as pl

from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot
from lexmill.support.text import name_key

_QUALIFIER = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_PLACEHOLDER = re.compile(
    r"(?:(?:new|human|computer)?player|p|opp|oppo|opponent|guest|unknown|anon|anonymous|noname|name|me|you)"
    r"(?:\d*|[ab]|one|two)"
)
_MOST_INITIALS = 3


class Name(NamedTuple):
    key: str  # as the tables join names
    words: tuple[str, ...]  # plain and in lower case, without the qualifier
    qualifier: str  # the `usa` of `Hook Bot (USA)`

    @property
    def letters(self) -> str:
        return "".join(self.words)

    @property
    def is_placeholder(self) -> bool:
        """It stands for anyone, so it is never joined beyond the games that the evidence is about."""
        return not self.words or bool(_PLACEHOLDER.fullmatch(self.letters))

    @property
    def is_full(self) -> bool:
        return (
            len(self.words) > 1
            and min(len(self.words[0]), len(self.words[-1])) > 1
            and not self.is_placeholder
        )

    @property
    def may_be_initials(self) -> bool:
        return 1 < len(self.letters) <= _MOST_INITIALS

    def short_forms(self) -> set[str]:
        """The `letters` of the ways to shorten a full name: Hook, Bot, HB, Hook B and H Bot."""
        first, last = self.words[0], self.words[-1]
        initials = "".join(word[0] for word in self.words)
        return {first, last, initials, first[0] + last[0], first + last[0], first[0] + last, first + last}


class Seat(NamedTuple):
    source: str
    item: int
    seat: int
    written: str
    nickname: str | None
    player: str  # as the tables have it now
    score: int

    @property
    def name(self) -> Name:
        return parsed(self.written)

    @property
    def is_told_apart(self) -> bool:
        """Its name is several people's, so that nothing can be said of the name."""
        return (
            self.player.endswith(")")
            and parsed(self.player).key.startswith(self.name.key + "(")
            and bool(
                self.nickname and parsed(self.nickname).key in parsed(self.player).key[len(self.name.key) :]
            )
        )


class Pairing(NamedTuple):
    """A game's seats."""

    seats: tuple[Seat, ...]
    event_id: str
    event_name: str
    original: tuple[str, int] | None  # of which it is a copy


class Finding(NamedTuple):
    """Who somebody is, and why that is thought."""

    name: str
    evidence: str
    is_general: bool = False  # it may be said of the name anywhere, if no seat disagrees


class Doubt(NamedTuple):
    written: str
    name: str
    evidence: str


Findings = dict[Seat, Finding]


@functools.lru_cache(maxsize=1 << 16)
def parsed(name: str) -> Name:
    qualifier = "".join(words_of(" ".join(_QUALIFIER.findall(name))))
    return Name(name_key(name), words_of(_QUALIFIER.sub(" ", name)), qualifier)


def words_of(text: str) -> tuple[str, ...]:
    if not text.isascii():
        # Only Latin accents go: in other scripts a mark may make another letter.
        text = unicodedata.normalize(
            "NFC", re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text))
        )
    return tuple(re.findall(r"[^\s!-/:-@\[-`{-~]+", re.sub("['’]", "", text).casefold()))


def read_pairings(snapshot: Snapshot, most: int | None = None) -> list[Pairing]:
    """With `most`, those that come last by source, which keeps the games of an event together."""
    games = snapshot.scan("games").select(*ITEM, "event_id", "event_name", "duplicate_of", "duplicate_item")
    chosen = (games.top_k(most, by=ITEM) if most else games).sort(ITEM).collect()
    rows = snapshot.scan("scores").join(chosen.lazy(), ITEM, "semi").sort("seat")
    seats: dict[tuple[str, int], list[Seat]] = defaultdict(list)
    for row in rows.select(*ITEM, "seat", "name", "nickname", "player", "score").collect().iter_rows():
        seats[row[:2]].append(Seat(*row))
    return [
        Pairing(tuple(seats[source, item]), event_id, event_name, original and (original, original_item or 0))
        for source, item, event_id, event_name, original, original_item in chosen.with_columns(
            pl.col("event_id", "event_name").fill_null("")
        ).iter_rows()
    ]
