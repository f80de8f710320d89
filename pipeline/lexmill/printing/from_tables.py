"""Rows of the tables as printables, in the order of the rows."""

import dataclasses
import functools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import polars as pl

from lexmill.printing.printables import RACK_WORDS, BoardPuzzle, RackPuzzle, ScoredWord, SearchPuzzle
from lexmill.scrabble.rules import NAMES, shipped_rules
from lexmill.tables.table import ITEM
from lexmill.wordsearch.grid import Occurrence, word_of


def board_puzzles(positions: pl.DataFrame) -> list[BoardPuzzle]:
    """From columns of `positions`. Any but `board`, `rack` and `layout` may be null or missing."""
    return [
        BoardPuzzle(**_fields(BoardPuzzle, row), values=_values(row.get("rules")))
        for row in positions.iter_rows(named=True)
    ]


def search_puzzles(puzzles: pl.DataFrame, puzzle_words: pl.DataFrame) -> list[SearchPuzzle]:
    rows = defaultdict(list)
    ordered = puzzle_words.sort("y", "x", "direction", "word", "path")
    for source, item, *row in ordered.select(*ITEM, "secret", *Occurrence._fields).iter_rows():
        rows[source, item].append(row)
    return [_search_puzzle(row, rows[row["source"], row["item"]]) for row in puzzles.iter_rows(named=True)]


def rack_puzzles(rack_words: pl.DataFrame) -> list[RackPuzzle]:
    words = pl.struct(*ScoredWord._fields).sort_by("score", "word", descending=[True, False])
    racks = rack_words.group_by(ITEM, maintain_order=True).agg(
        pl.col("rack", "rules", "lexicon").first(),
        words=words.head(RACK_WORDS),
        ties=(pl.col("score") == pl.col("score").max()).sum(),
    )
    return [
        RackPuzzle(
            **_fields(RackPuzzle, row | {"words": tuple(ScoredWord(**word) for word in row["words"])}),
            values=_values(row["rules"]),
        )
        for row in racks.iter_rows(named=True)
    ]


def _search_puzzle(row: dict[str, Any], words: list[list[Any]]) -> SearchPuzzle:
    every = [(bool(secret), Occurrence(*place)) for secret, *place in words]
    listed = _alphabetical(place.entry for is_secret, place in every if not is_secret)
    secret = _alphabetical(place.entry for is_secret, place in every if is_secret)
    places = tuple(place for _, place in every if place.direction)
    fields = _fields(SearchPuzzle, row | {"grid": tuple(row["grid"].split("\n"))})
    return SearchPuzzle(**fields, entries=listed, secret=secret, places=places)


def _alphabetical(entries: Iterable[str | None]) -> tuple[str, ...]:
    """The table does not keep the order of a list."""
    return tuple(sorted(set(filter(None, entries)), key=_accents_aside))


def _accents_aside(entry: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFD", word_of(entry))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), entry


def _fields(record: type, row: dict[str, Any]) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(record))
    return {name: row[name] for name in names if row.get(name) is not None}


@functools.cache
def _values(rules: str | None) -> dict[str, int]:
    """The tables have only the name of a rule set."""
    if rules is None or rules not in NAMES:
        return {}
    tiles = shipped_rules(rules).tiles
    return dict(zip(tiles.letters, tiles.values, strict=True))
