"""The table of the words that racks make."""

from polars import Int32, String

from lexmill.tables.table import Column, Table

RACK_WORDS = Table(
    "rack_words",
    "One row per word that a rack makes with one more letter.",
    {
        "rack": Column(String, "The rack; `?` is a blank", "plain"),
        "word": Column(String, "The word", "plain"),
        "tiles": Column(String, "The rack's tiles that the word uses", "plain"),
        "extra": Column(String, "The one more letter", "plain"),
        "score": Column(Int32, "Face value, blanks counting 0, plus any bonus for using a whole rack"),
        "rules": Column(String, "Name of the rule set used", "typed"),
        "lexicon": Column(String, "Name of the word list used", "typed"),
    },
    row_noun="rack word",
    public_rows=lambda rows, stages: stages.puzzle_rows(rows, "rack", "rules", "lexicon"),
)
