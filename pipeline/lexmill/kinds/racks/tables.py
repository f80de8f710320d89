"""The table of the words that racks make."""

from polars import Boolean, Int32, String

from lexmill.tables.table import Column, Table

RACK_WORDS = Table(
    "rack_words",
    "One row per word that a rack makes with one more letter, or that solves an anagram.",
    {
        "rack": Column(String, "The rack; `?` is a blank", "plain"),
        "word": Column(String, "The word", "plain"),
        "tiles": Column(String, "The rack's tiles that the word uses", "plain"),
        "extra": Column(String, "The one more letter; null for an anagram", "plain"),
        "score": Column(Int32, "Face value, blanks counting 0, plus any bonus for using a whole rack"),
        "rules": Column(String, "Name of the rule set used", "typed"),
        "lexicon": Column(String, "Name of the word list used", "typed"),
        "anagram": Column(
            Boolean, "It is from a file of anagrams, so it uses all the tiles and no other letter"
        ),
    },
    row_noun="rack word",
    public_rows=lambda rows, states: states.puzzle_rows(rows, "rack", "anagram", "rules", "lexicon"),
)
