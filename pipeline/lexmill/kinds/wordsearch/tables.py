"""The tables of word searches and of the words in them."""

import polars as pl
from polars import Boolean, Int32, String, col

from lexmill.tables.states import FileStates
from lexmill.tables.table import Column, Table

_QUESTION = ("width", "height", "grid", "generated", "title", "lexicon", "difficulty")


def _public_words(words: pl.LazyFrame, states: FileStates) -> pl.LazyFrame:
    is_listed = col("entry").is_not_null() & col("secret").ne_missing(True)
    return states.puzzle_rows(words.filter(is_listed | states.is_released()), "entry")


PUZZLES = Table(
    "puzzles",
    "One row per word search, read or generated.",
    {
        "width": Column(Int32, "How many columns the grid has"),
        "height": Column(Int32, "How many rows the grid has"),
        "grid": Column(
            String,
            "Upper-case rows joined by line ends; `.` is a hole; tabs divide cells such as `IJ`",
            "plain",
        ),
        "generated": Column(Boolean, "lexmill made it from a list of words"),
        "title": Column(String, "The puzzle's title, if it has one", "typed"),
        "leftover": Column(String, "The letters that no word uses, in reading order", "plain"),
        "lexicon": Column(String, "The word list searched for, if the puzzle lists no words", "typed"),
        "text": Column(String, "For a generated puzzle, the content of its file in `OUT/generated/`"),
        "difficulty": Column(Int32, "From 1 to 5; null if the grid holds none of its words"),
        "message": Column(String, "For a generated puzzle, its hidden message", "typed"),
    },
    has_row_per_item=True,
    row_noun="puzzle",
    public_rows=lambda rows, states: states.puzzle_rows(rows, *_QUESTION),
)

PUZZLE_WORDS = Table(
    "puzzle_words",
    "One row per occurrence of a word, and one with null places for a listed word that is absent.",
    {
        "word": Column(String, "The word's letters, without spaces or punctuation", "plain"),
        "entry": Column(String, "The word as the puzzle lists it; null if it is from the word list", "typed"),
        "x": Column(Int32, "Column of the first letter"),
        "y": Column(Int32, "Row of the first letter"),
        "end_x": Column(Int32, "Column of the last letter"),
        "end_y": Column(Int32, "Row of the last letter"),
        "direction": Column(String, "The first step: `E`, `SE`, `S`, `SW`, `W`, `NW`, `N` or `NE`", "plain"),
        "path": Column(String, "For a word that bends, each step's direction, joined by spaces", "plain"),
        "secret": Column(Boolean, "Placed in a generated puzzle but left off its list"),
        "list_order": Column(Int32, "The entry's place in the list as it was typed, from 0"),
    },
    items_are=None,
    public_rows=_public_words,
)
