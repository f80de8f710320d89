"""Rack files: the words that each rack makes with one more letter."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from lexmill.kinds.kind import Kind, Rows, Splitting
from lexmill.scrabble.notation import encode_rack, written_tiles
from lexmill.scrabble.rack_words import ShortWords, scored_words, short_words
from lexmill.scrabble.setup import Setup
from lexmill.settings.context import Context
from lexmill.store.schemas import rows_of
from lexmill.support.errors import InputError, quoted
from lexmill.support.text import Document, is_comment

SUFFIXES = (".rack", ".racks")


class RackFile(NamedTuple):
    source: str
    setup: Setup
    racks: dict[int, bytes]  # by item


def rack_lines(document: Document) -> Iterator[tuple[int, str, str | None]]:
    """Each line that should hold a rack, with its number and its tiles. A title is passed over."""
    started = document.first_item > 0
    for number, line in document.lines():
        if not is_comment(line) and line.strip(",;"):
            tiles = written_tiles(line.partition(" #")[0])
            if started := started or tiles is not None:
                yield number, line, tiles


def count_racks(text: str) -> int:
    return sum(tiles is not None for _, _, tiles in rack_lines(Document("", text)))


def read(document: Document, context: Context) -> RackFile:
    """A line that is broken costs the other lines nothing."""
    setup = context.setup("plain")
    racks, item = {}, document.first_item
    for number, line, tiles in rack_lines(document):
        try:
            if tiles is None:
                raise InputError(number, "rack", f"expected one rack a line, found {quoted(line)}")
            item += 1
            racks[item - 1] = encode_rack(tiles, setup.rules, number)
        except InputError as error:
            context.problems.append(error.problem)
    if not racks and not context.problems:
        raise InputError(document.first_line, "rack", "no rack; expected one a line, such as AEINRS?")
    return RackFile(document.name, setup, racks)


def solve(files: list[RackFile]) -> Iterator[Rows]:
    for source, setup, racks in files:
        for item, rack in racks.items():
            words = scored_words(_short_words(setup), setup.rules, rack)
            shared = {"source": source, "item": item, "rack": setup.rules.tiles.decode(rack)}
            if words.word:
                yield "rack_words", rows_of("rack_words", words._asdict(), **shared, **setup.names())


@functools.lru_cache(maxsize=2)
def _short_words(setup: Setup) -> ShortWords:
    return short_words(setup.lexicon(), setup.rules)


def is_racks(document: Document) -> bool:
    """Nothing but its name tells a rack file from a list of words."""
    return document.suffix in SUFFIXES


RACK = Kind("racks", 1, is_racks, read, solve, SUFFIXES, Splitting(1 << 13, count_racks))
