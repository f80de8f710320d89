"""Boggle for lexmill: every word of each board in a `.boggle` file, and a leaderboard of the richest boards.

A board is a few lines of letters, with or without spaces. `Qu` is one cube. A blank line ends a board.
"""

import re
from collections.abc import Iterator
from itertools import groupby, product
from typing import Annotated, NamedTuple

import msgspec
import polars as pl

from lexmill.plugins import (
    Column,
    Context,
    Document,
    Field,
    InputError,
    Kind,
    QueryContext,
    Table,
    leaderboard,
)

LONGEST_SIDE = 6
POINTS = {5: 2, 6: 3, 7: 5, 8: 11}  # by length; a shorter word has 1, and a longer one 11

Cell = tuple[int, int]

WORDS = Table(
    "boggle_words",
    "One row per word of a Boggle board.",
    {
        "word": Column(pl.String, "The word", public="plain"),
        "points": Column(pl.Int32, "What it scores"),
        "path": Column(pl.String, "One way to trace it, as cubes such as `A1 B2 B1`", public="plain"),
    },
    row_noun="Boggle word",
)


class Options(msgspec.Struct, frozen=True):
    """The section `[boggle]` of the settings."""

    min_length: Annotated[int, msgspec.Meta(ge=2)] = 3


class BoggleFile(NamedTuple):
    source: str
    boards: list[dict[Cell, str]]
    prefixes: pl.DataFrame
    min_length: int


def recognises(document: Document) -> bool:
    """lexmill asks a plug-in only about files with one of its suffixes, and all of those are ours."""
    return True


def read(document: Document, context: Context) -> BoggleFile:
    # Lines that follow one another are all equally far from their place in the list of lines with text.
    runs = groupby(enumerate(document.lines()), key=lambda each: each[1][0] - each[0])
    boards = [_read_board([line for _, line in run]) for _, run in runs]
    # Asking the context records that the file depends on these two, so it is solved again if they change.
    return BoggleFile(document.name, boards, context.index("prefixes"), context.section("boggle").min_length)


def _read_board(lines: list[tuple[int, str]]) -> dict[Cell, str]:
    rows = [re.findall(r"Qu|qu|\S", text) for _, text in lines]
    for (number, _), row in zip(lines, rows, strict=True):
        if not "".join(row).isalpha():
            raise InputError(number, "boggle", "expected only letters")
        if len(row) != len(rows[0]):
            raise InputError(
                number, "boggle", f"this row has {len(row)} cubes, and the first has {len(rows[0])}"
            )
        if max(len(row), len(rows)) > LONGEST_SIDE:
            raise InputError(number, "boggle", f"a board has at most {LONGEST_SIDE} cubes a side")
    return {(x, y): cube.upper() for y, row in enumerate(rows) for x, cube in enumerate(row)}


def solve(files: list[BoggleFile]) -> Iterator[tuple[Table, pl.DataFrame]]:
    for file in files:
        for item, board in enumerate(file.boards):
            found = find_words(board, file.prefixes)
            words = sorted(word for word in found if len(word) >= file.min_length)
            columns = {
                "word": words,
                "points": [POINTS.get(min(len(word), 8), 1) for word in words],
                "path": [" ".join(f"{chr(ord('A') + x)}{y + 1}" for x, y in found[word]) for word in words],
            }
            yield WORDS, WORDS.rows(columns, source=file.source, item=item)


def find_words(board: dict[Cell, str], prefixes: pl.DataFrame) -> dict[str, list[Cell]]:
    """Return each word that can be traced through neighbouring cubes, with the first path that spells it."""
    letters = "".join(board.values())
    possible = prefixes.filter(pl.col("prefix").str.contains(f"^[{letters}]*$"))
    is_word = dict(possible.select("prefix", "is_word").iter_rows())
    found: dict[str, list[Cell]] = {}

    def extend(path: list[Cell], spelt: str) -> None:
        if spelt not in is_word:  # no word starts like this
            return
        if is_word[spelt]:
            found.setdefault(spelt, path)
        x, y = path[-1]
        for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            if cell in board and cell not in path:
                extend([*path, cell], spelt + board[cell])

    for cell, cube in board.items():
        extend([cell], cube)
    return found


@leaderboard(
    "Richest Boggle boards",
    "The boards whose words add up to the most points.",
    {
        "rank": Field("The rank by points; ties share one", "#"),
        "source": Field("The board's file", "File", "file"),
        "item": Field("Counts the boards of the file from 0"),
        "words": Field("How many words the board has", "Words"),
        "points": Field("The sum of their points", "Points"),
        "longest": Field("The longest word; of equals, the first in the alphabet", "Longest", "tiles"),
    },
)
def boggle_boards(context: QueryContext) -> pl.DataFrame:
    word = pl.col("word")
    boards = context.scan(WORDS).group_by("source", "item")
    sums = boards.agg(
        words=pl.len(),
        points=pl.col("points").sum(),
        longest=word.filter(word.str.len_chars() == word.str.len_chars().max()).min(),
    )
    ranked = sums.select(pl.col("points").rank("min", descending=True).alias("rank"), pl.all())
    return ranked.sort("rank", "source", "item").collect()


BOGGLE = Kind(
    "boggle",
    1,  # raise this when the same board would give other rows
    recognises,
    read,
    solve,
    tables=[WORDS],
    suffixes=(".boggle",),
    settings={"boggle": Options},
    leaderboards=[boggle_boards],
)
