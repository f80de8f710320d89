"""Whether ICE CREAM is one entry or two. The grid decides, or else the rest of the list."""

import re

from pipeline.errors import Warn, quoted
from pipeline.kinds.puzzles.entries import Item
from pipeline.kinds.puzzles.evidence import Occurs

_GLOSS = re.compile(r" [-=] |: | ?\(")
_AND = re.compile(r"(?:^| )(?:and|or|&) ")
_SAMPLE = 200
_WORDS_IN_PHRASE = 3


def settle_spaces(
    items: list[Item], occurs: Occurs, phrases: bool | None, side: int, warn: Warn
) -> list[Item]:
    """`phrases` is the user's own choice, and `side` the longest line of the grid."""
    if phrases is not None:
        return items if phrases else [word for item in items for word in _words(item)]
    items = [entry for item in items for entry in _without_extras(item, occurs)]
    spaced = [item for item in items if " " in item.text]
    whole = {item for item in spaced[:_SAMPLE] if occurs(item.text)}
    divided = {item for item in spaced[:_SAMPLE] if item not in whole and _most_occur(_words(item), occurs)}
    # Where commas or line ends divide most entries, a space is no divider.
    has_divider = len(items) > 2 * len(spaced) or len({item.line for item in items}) < len(items)
    expect_words = len(divided) > len(whole) and not has_divider

    def is_words(item: Item) -> bool:
        is_long = len(_words(item)) > _WORDS_IN_PHRASE
        if item in divided and (is_long or not (has_divider or whole)):
            return True
        if item not in divided and (expect_words or whole or has_divider):
            return expect_words
        if item not in divided and (is_long or len(item.text) > 1.5 * side):
            return True
        warn(item.line, "phrase", f"took {quoted(item.text)} for one phrase; --no-phrases reads it as words")
        return False

    return [
        entry
        for item in items
        for entry in (_words(item) if " " in item.text and item not in whole and is_words(item) else [item])
    ]


def _without_extras(item: Item, occurs: Occurs) -> list[Item]:
    """Drop the gloss of "OTTER - it swims" or the "and" of "cat and dog", if the grid bears that out."""
    if not (_GLOSS.search(item.text) or _AND.search(item.text)) or occurs(item.text):
        return [item]
    parts = [part for part in _AND.split(_GLOSS.split(item.text)[0]) if part]
    return [Item(item.line, part) for part in parts] if parts and all(map(occurs, parts)) else [item]


def _most_occur(words: list[Item], occurs: Occurs) -> bool:
    sample = words[:20]
    return len(sample) > 1 and sum(occurs(word.text) for word in sample) > len(sample) / 2


def _words(item: Item) -> list[Item]:
    texts = item.text.split()
    return [Item(item.line, text) for text in texts if any(map(str.isalpha, text)) or "?" in text]
