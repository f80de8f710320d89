"""Work out how far each file is published on a given day. docs/publishing.md has the rules as a table."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import polars as pl
from polars import col, when

from lexmill.support.frames import is_one_of

FAULTY, REFUSED, WAITING, OPEN, RELEASED, UNSET = "faulty", "refused", "waiting", "open", "released", "unset"


def state_on(day: date) -> pl.Expr:
    """Work out the state of each row of `files`."""
    return (
        when(col("withheld_by").is_not_null())
        .then(pl.lit(FAULTY))
        .when(publish=False)
        .then(pl.lit(REFUSED))
        .when(col("opens") > day)
        .then(pl.lit(WAITING))
        .when(col("closes") < day)
        .then(pl.lit(RELEASED))
        .when(col("opens").is_not_null() | col("closes").is_not_null())
        .then(pl.lit(OPEN))
        .when(publish=True)
        .then(pl.lit(RELEASED))
        .otherwise(pl.lit(UNSET))
    )


@dataclass(frozen=True, eq=False)
class FileStates:
    """The state of every file that has results. Each table asks this which of its rows are public.

    `files` has a file's `state`, and how many `games`, `puzzles` and `answers` it holds. A file `is_shown` if
    the public site has those, though it may lack the answers to its puzzles.
    """

    files: pl.DataFrame

    @cached_property
    def open_puzzles(self) -> pl.Series:
        """List the files whose puzzles are shown without their answers."""
        return self.files.filter(col("puzzles") > 0, state=OPEN)["source"]

    @cached_property
    def hidden_games(self) -> pl.Series:
        """List the files whose games are withheld."""
        return self.files.filter(col("games") > 0, is_shown=False)["source"]

    def is_in_state(self, *states: str, column: str = "source") -> pl.Expr:
        return is_one_of(column, self.files.filter(col("state").is_in(states))["source"])

    def is_released(self) -> pl.Expr:
        return self.is_in_state(RELEASED)

    def is_shown(self) -> pl.Expr:
        return is_one_of("source", self.files.filter("is_shown")["source"])

    def is_open_puzzle(self) -> pl.Expr:
        return is_one_of("source", self.open_puzzles)

    def is_hidden_game(self, column: str = "source") -> pl.Expr:
        return is_one_of(column, self.hidden_games)

    def puzzle_rows(self, rows: pl.LazyFrame, *question: str | pl.Expr) -> pl.LazyFrame:
        """Keep the rows of released puzzles whole. Of open ones, keep only the columns of the `question`.

        Not even the number of an open puzzle's rows, or their order, may give a hint.
        """
        shown = rows.filter(self.is_open_puzzle()).select("source", "item", *question).unique().sort(pl.all())
        return pl.concat([rows.filter(self.is_released()), shown], how="diagonal")
