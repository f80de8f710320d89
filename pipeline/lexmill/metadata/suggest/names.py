"""Names taken apart, to see which could be short for which."""

import functools
import re
import unicodedata
from typing import NamedTuple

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
